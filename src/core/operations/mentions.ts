// Finds the files, old and new, that an instruction names by a path, a file name or a module name.
import { isTestFile } from '../locate/roles';
import { languageOf } from '../syntax/languages';
import { baseName, folderOf } from '../text/paths';
import { codeWordsIn } from '../text/patterns';

const MOST_FILES = 4;
const FILE_NAME = /(?<![\w./-])\/?(?:[\w.-]+\/)*[\w-]+\.[a-z]{1,4}\b/g;

export const instructionWords = (instruction: string): string[] => [...new Set(codeWordsIn(instruction))];

/** Written as code is, and not as a word of prose. */
export const looksLikeName = (word: string): boolean => /_|\p{Ll}\p{Lu}/u.test(word);

const stemOf = (path: string): string => baseName(path).replace(/\.[^.]*$/, '');

/** `near` are the files that are known to matter. Of several files of one name, the one whose folders fit best wins. */
export function mentionedFiles(instruction: string, paths: readonly string[], near: readonly string[]): string[] {
  const words = new Set(instructionWords(instruction));
  const nearFolders = new Set(near.map(folderOf));
  const best = new Map<string, { path: string; score: number }>();
  for (const path of paths) {
    const stem = stemOf(path);
    if (!words.has(stem) || !languageOf(path)) continue;
    const folders = path.split('/').slice(0, -1);
    const isSpelt = instruction.includes(`${folders.at(-1) ?? ''}/${stem}`);
    const fit =
      folders.filter((name) => words.has(name)).length + (isSpelt ? 3 : 0) + (nearFolders.has(folderOf(path)) ? 2 : 0);
    const isName = instruction.includes(baseName(path)) || looksLikeName(stem);
    const score = fit + (isName ? 1 : 0) - (isTestFile(path) ? 2 : 0) - folders.length / 100;
    // A plain word that happens to be some far file's name does not mean that file.
    if ((isName || fit >= 2) && score > (best.get(stem)?.score ?? -Infinity)) best.set(stem, { path, score });
  }
  return [...best.values()]
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_FILES)
    .map(({ path }) => path);
}

/** Where each file name of the instruction could be created: as it is spelt, beside `source`, or in a named folder. */
export function newFilePaths(instruction: string, paths: readonly string[], source: string): string[] {
  const existing = new Set(paths);
  const words = new Set(instructionWords(instruction));
  const home = folderOf(source);
  const above = home.split('/').map((_, depth, names) => names.slice(0, depth + 1).join('/'));
  const folders = [...new Set([home, ...above.filter((folder) => words.has(baseName(folder))).slice(-1)])];
  const names = (instruction.match(FILE_NAME) ?? [])
    .map((name) => name.replace(/^\.?\//, ''))
    .filter((name) => languageOf(name));
  const places = names.flatMap((name) => {
    if (!name.includes('/')) return folders.map((folder) => (folder === '.' ? name : `${folder}/${name}`));
    return paths.some((path) => path.endsWith(`/${name}`)) ? [] : [name];
  });
  return [...new Set(places)].filter((path) => !existing.has(path) && baseName(path) !== baseName(source));
}
