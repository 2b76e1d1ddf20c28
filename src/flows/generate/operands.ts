// Looks up what an instruction names, so that operations on it can be offered to the model.
import type { Named } from '../../core/generate/tags';
import { isTestFile } from '../../core/locate/roles';
import {
  looksLikeName,
  mentionedFiles,
  newFilePaths,
  instructionWords,
  spokenNames,
  withFileNamesCorrected,
  withoutFileNames,
} from '../../core/operations/mentions';
import type { Operands, OperationKind, TopName } from '../../core/operations/operands';
import { isIndexFile } from '../../core/refactor/specifiers';
import { allDefinitions, ownName, topLevel } from '../../core/syntax/definitions';
import { languageOf } from '../../core/syntax/languages';
import { pathsOf } from '../../core/task/changes';
import type { View } from '../../core/task/files';
import type { Task } from '../../core/task/task';
import { baseName } from '../../core/text/paths';
import { literalPattern } from '../../core/text/patterns';
import type { Can } from '../../effects';
import { codebaseWith } from '../evaluate/codebase';

const MOST_HOLDERS = 100;
const MOST_PARSED = 8;

const kindIn = (text: string, name: string): TopName['kind'] => {
  const keyword = new RegExp(`\\b(def|function|class) ${literalPattern(name)}\\b`).exec(text)?.[1];
  return keyword === 'class' ? 'class' : keyword ? 'function' : 'other';
};

export interface FoundOperands extends Operands {
  /** The words that are spelt as code, and that nothing in the repository has yet. Each takes a search. */
  findNewNames(): Promise<string[]>;
}

export async function findOperands(
  fx: Can<'read' | 'syntax'>,
  { finds, commit, ...task }: Task,
  view: View,
  kinds: readonly OperationKind[],
): Promise<FoundOperands> {
  const shown = view.files.filter(({ readOnly }) => !readOnly).toReversed();
  const codebase = codebaseWith(fx, [], view.onto?.commit ?? commit);
  const paths = await codebase.paths();
  const instruction = withFileNamesCorrected(task.instruction, paths);
  const words = instructionWords(withoutFileNames(instruction));
  const symbols = new Map<string, string[]>();
  const holders: string[] = [];
  const annotated = new Set<string>();

  async function readSymbols(files: readonly Named[], isNamed: (name: string) => boolean): Promise<void> {
    for (const { path, text } of files) {
      const outline = await fx.syntax.outline(path, text);
      const own = (outline ? allDefinitions(outline) : []).map(({ name }) => name).filter(isNamed);
      if (path.endsWith('.py') && /\) *->/.test(text)) annotated.add(path);
      if (own.length > 0) symbols.set(path, [...new Set([...(symbols.get(path) ?? []), ...own])]);
    }
  }

  async function findSymbols(names: readonly string[]): Promise<void> {
    const found = finds ? await codebase.filesHolding(names, true) : [];
    holders.push(...found);
    // Parsing is slow, so only files with a line that starts like a definition of a name are read closely.
    const defines = new RegExp(
      `^[ \\t]*(?:(?!import|from|return|new)\\w+ +)*(?:${names.map(literalPattern).join('|')})\\b *[(=:<{]`,
      'm',
    );
    const code = found.filter((path) => languageOf(path) && !isTestFile(path)).slice(0, MOST_HOLDERS);
    const definers = (await codebase.load(code)).filter(({ text, sendable }) => sendable && defines.test(text));
    const isStated = ({ text }: Named): number => Number(names.some((name) => kindIn(text, name) !== 'other'));
    const likeliest = definers.toSorted((a, b) => isStated(b) - isStated(a)).slice(0, MOST_PARSED);
    await readSymbols([...shown, ...likeliest], (name) => names.includes(ownName(name)));
  }

  await findSymbols(words.filter(looksLikeName));
  const near = symbols.size > 0 ? [...symbols.keys()] : pathsOf(shown.slice(0, 1));
  const defined = [...symbols.values()].flat().map(ownName);
  const mentioned = mentionedFiles(instruction, finds ? paths : pathsOf(shown), near).filter(
    (path) => instruction.includes(baseName(path)) || !defined.some((name) => baseName(path).startsWith(`${name}.`)),
  );
  const named = (await codebase.load(mentioned)).filter(({ sendable }) => sendable);
  // A plain word may be a name too. Beside one that is spelt as code, it counts only in that name's file.
  const spoken = spokenNames(withoutFileNames(instruction));
  await readSymbols(
    named.filter(({ path }) => symbols.size === 0 || symbols.has(path)),
    (name) => words.includes(name) || spoken.includes(ownName(name)),
  );
  if (symbols.size === 0 && (named.length === 0 || !kinds.some((kind) => kind.startsWith('move'))))
    await findSymbols(spoken);

  const files = new Map<string, TopName[]>();
  for (const { path, text } of named) {
    const outline = await fx.syntax.outline(path, text);
    const names = new Set(outline && topLevel(outline).map(({ name }) => name));
    if (outline)
      files.set(
        path,
        Array.from(names, (name) => ({ name, kind: kindIn(text, name) })),
      );
  }
  const source = [...symbols.keys(), ...files.keys(), ...near][0];
  const newFiles = source === undefined ? [] : newFilePaths(instruction, paths, source, [...files.keys()]);

  async function findNewNames(): Promise<string[]> {
    const unknown = words.filter((word) => looksLikeName(word) && !paths.some((path) => path.includes(word)));
    const held = await Promise.all(unknown.map((word) => codebase.filesHolding([word], true)));
    return unknown.filter((_, at) => held[at]?.length === 0);
  }

  return {
    instruction,
    symbols,
    files,
    newFiles,
    words,
    findNewNames,
    annotated,
    isExported: holders.some(isIndexFile),
  };
}
