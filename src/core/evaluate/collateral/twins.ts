// Finds a new file that holds what was meant for a shown one, under a slip of its path.
import leven from 'leven';
import { wordsIn } from '../../locate/words';
import { languageOf } from '../../syntax/languages';
import type { ShownFile } from '../../task/files';
import { baseName } from '../../text/paths';
import { showPath } from '../../text/quoting';
import type { GateAnnotation } from '../gate';
import { spellsOut } from '../instruction/mentions';
import type { Comparison } from './comparison';
import { normalizeLine } from './spelling';

const EQUIVALENT_EXTENSIONS = ['yaml yml', 'js mjs cjs jsx', 'ts mts cts tsx', 'html htm', 'md markdown', 'json jsonc']
  .concat('cpp cc cxx', 'hpp hh hxx h', 'sh bash', 'ini cfg conf')
  .map((group) => group.split(' '));

const extensionOf = (path: string): string => /(?<=[^/])\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? '';

/** Without its extension, case and punctuation. */
const foldPath = (path: string): string =>
  path
    .toLowerCase()
    .replaceAll('\\', '/')
    .replace(/(?<=[^/])\.\w+$/, '')
    .replace(/[^\p{L}\p{N}/]/gu, '');

function isSameName(path: string, other: string): boolean {
  const [own, theirs] = [extensionOf(path), extensionOf(other)];
  const isEquivalent = EQUIVALENT_EXTENSIONS.some((group) => group.includes(own) && group.includes(theirs));
  return foldPath(path) === foldPath(other) && (own === theirs || isEquivalent);
}

/** Another root, extension or spelling. Numbered files are a series. */
function isSimilarName(path: string, other: string): boolean {
  const [own, theirs] = [foldPath(path), foldPath(other)];
  if (baseName(own).replace(/\D/g, '') !== baseName(theirs).replace(/\D/g, '')) return false;
  return baseName(own) === baseName(theirs) || leven(own, theirs) <= Math.min(2, baseName(theirs).length / 3);
}

function isVersionOf(oldText: string, text: string): boolean {
  const [old = [], fresh = []] = [oldText, text].map((one) =>
    one.split('\n').flatMap((line) => (/[\p{L}\p{N}]/u.test(line) ? normalizeLine(line) : [])),
  );
  // A tiny file may have no line left as it was, but keeps most of its words.
  const isTiny = old.length <= 2 && fresh.length <= 3;
  const [units, present] = isTiny ? [wordsIn(oldText), new Set(wordsIn(text))] : [old, new Set(fresh)];
  const shared = units.filter((unit) => present.has(unit)).length;
  if (isTiny) return shared > 0 && shared * 4 >= units.length * 3;
  return shared * 2 >= old.length ? shared * 3 >= present.size && shared > 0 : shared > 2 && shared * 2 >= present.size;
}

/** True if the instruction has the new path, or all that sets it apart: a folder, an extension or its language. */
function isAskedFor(instruction: string, path: string, twin: string): boolean {
  const [own, theirs] = [path, twin].map((one) => /([a-z]+)\.wasm$/.exec(languageOf(one)?.grammar ?? '')?.[1]);
  const ownWords = wordsIn(path).filter((word) => !wordsIn(twin).includes(word));
  if (spellsOut(instruction, baseName(path)) && baseName(path) !== baseName(twin)) return true;
  if (spellsOut(instruction.replaceAll(twin, ' '), path) || (path.endsWith(twin) && spellsOut(instruction, path))) return true;
  if (own && own !== theirs && spellsOut(instruction, own)) return true;
  return ownWords.length > 0 && ownWords.every((word) => wordsIn(instruction).includes(word));
}

export function findTwins(files: readonly Comparison[], shown: readonly ShownFile[], instruction: string): GateAnnotation[] {
  const untouched = shown.filter(({ path }) => !files.some((file) => file.path === path));
  return files.flatMap(({ path, isNew, after }) => {
    const isTwin = (other: ShownFile): boolean =>
      isSameName(path, other.path) || (isSimilarName(path, other.path) && isVersionOf(other.text, after.text));
    const twin = isNew ? untouched.find(isTwin) : undefined;
    if (!twin || isAskedFor(instruction, path, twin.path)) return [];
    return { path, line: 1, message: `it would be a second copy of ${showPath(twin.path)}; write to that path instead` };
  });
}
