// Looks up what an instruction names, so that operations on it can be offered to the model.
import { isTestFile } from '../../core/locate/roles';
import { looksLikeName, mentionedFiles, newFilePaths, instructionWords } from '../../core/operations/mentions';
import { ALL_KINDS, hintedKinds, offerOperations, type Offer } from '../../core/operations/offer';
import { allDefinitions, ownName, topLevel } from '../../core/syntax/definitions';
import { languageOf } from '../../core/syntax/languages';
import { pathsOf } from '../../core/task/changes';
import type { View } from '../../core/task/files';
import type { Task } from '../../core/task/task';
import type { Can } from '../../effects';
import { codebaseWith } from '../evaluate/codebase';

const MOST_HOLDERS = 100;
const MOST_PARSED = 8;

/** `isAmple` is for a model that reads fast, and is offered every operation. */
export async function offerFor(
  fx: Can<'read' | 'syntax'>,
  { instruction, finds, commit, fix }: Task,
  view: View,
  isAmple: boolean,
): Promise<Offer | undefined> {
  const kinds = (isAmple ? ALL_KINDS : hintedKinds(instruction)).filter((kind) => finds || kind !== 'moveFile');
  const shown = view.files.filter(({ readOnly }) => !readOnly).toReversed();
  // Within one file, an edit does as well.
  if (kinds.length === 0 || fix || (!finds && shown.length < 2)) return undefined;
  const words = instructionWords(instruction);
  const codebase = codebaseWith(fx, [], view.onto?.commit ?? commit);
  const names = words.filter(looksLikeName);
  const [paths, holders] = await Promise.all([codebase.paths(), finds ? codebase.filesHolding(names, true) : []]);

  // Parsing is slow, so only files with a line that starts like a definition of a name are read closely.
  const defines = new RegExp(
    `^[ \\t]*(?:(?!import|from|return|new)\\w+ +)*(?:${names.join('|').replaceAll('$', '\\$')})\\b *[(=:<{]`,
    'm',
  );
  const code = holders.filter((path) => languageOf(path) && !isTestFile(path)).slice(0, MOST_HOLDERS);
  const definers = (await codebase.load(code)).filter(({ text, sendable }) => sendable && defines.test(text));

  const symbols = new Map<string, string[]>();
  const readSymbols = async (
    files: readonly { path: string; text: string }[],
    isNamed: (name: string) => boolean,
  ): Promise<void> => {
    for (const { path, text } of files) {
      const outline = await fx.syntax.outline(path, text);
      const own = outline ? allDefinitions(outline).filter(({ name }) => isNamed(name)) : [];
      if (own.length > 0 && !symbols.has(path)) symbols.set(path, [...new Set(own.map(({ name }) => name))]);
    }
  };
  await readSymbols([...shown, ...definers.slice(0, MOST_PARSED)], (name) => names.includes(ownName(name)));
  // Only where nothing is spelt as code may a plain word be a name, or several: "select proxy" for select_proxy.
  const isSpoken = (name: string): boolean =>
    (name.includes('.') ? instruction.includes(name) : words.includes(name)) ||
    (name.includes('_') && instruction.includes(name.replaceAll('_', ' ')));
  if (symbols.size === 0) await readSymbols(shown, isSpoken);

  const near = symbols.size > 0 ? [...symbols.keys()] : pathsOf(shown);
  const files = new Map<string, string[]>();
  for (const { path, text, sendable } of await codebase.load(
    mentionedFiles(instruction, finds ? paths : pathsOf(shown), near),
  )) {
    const outline = sendable ? await fx.syntax.outline(path, text) : undefined;
    if (outline) files.set(path, [...new Set(topLevel(outline).map(({ name }) => name))]);
  }
  const source = [...symbols.keys(), ...files.keys(), ...near][0];
  const newFiles = source === undefined ? [] : newFilePaths(instruction, paths, source);
  return offerOperations(kinds, { symbols, files, newFiles, words });
}
