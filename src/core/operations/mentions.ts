// Finds the files, old and new, that an instruction names by a path, a file name or a module name.
import { isTestFile } from '../locate/roles';
import { languageOf } from '../syntax/languages';
import { baseName, folderOf, isWithin } from '../text/paths';
import { codeWordsIn, literalPattern } from '../text/patterns';
import { nearestWords } from '../text/wording';

const MOST_FILES = 4;
const FILE_NAME = /(?<![\w./-])\/?(?:[\w.-]+\/)*[\w-]+\.[a-z]{1,4}\b/g;
/** Words with which an instruction speaks of code. */
const ABOUT_CODE = /^(files?|functions?|class(es)?|modules?|imports?|references?|repo(sitory)?|update|new|all)$/;
const BARE_FILE_NAME = /\b(?:file|module) (?:called|named|(?:\S+ )?to(?= \w+_)) ['"`]?([\w-]+)(?![\w/-]|\.\w)/g;

export const instructionWords = (instruction: string): string[] => [...new Set(codeWordsIn(instruction))];

/** The instruction without the names of source files, whose words name no definition. */
export const withoutFileNames = (instruction: string): string =>
  instruction.replace(FILE_NAME, (name) => (languageOf(name) ? '' : name));

/** Written as code is, and not as a word of prose. */
export const looksLikeName = (word: string): boolean => /_|\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}{2}/u.test(word);

/** What words of prose may stand for: "select proxy" for select_proxy, and "unique" in "the unique function". */
export function spokenNames(instruction: string): string[] {
  const words = codeWordsIn(instruction);
  const isKind = (word = ''): boolean => /^(function|method|class|rename)$/i.test(word);
  return words.flatMap((word, at) => [
    ...(isKind(words[at - 1]) || isKind(words[at + 1]) ? [word] : []),
    ...[2, 3, 4].filter((count) => at + count <= words.length).map((count) => words.slice(at, at + count).join('_')),
  ]);
}

const stemOf = (path: string): string => baseName(path).replace(/\.[^.]*$/, '');

const tailOf = (path: string): string => path.split('/').slice(-2).join('/');

/** How many folders two paths share, from the root. */
function nearness(one: string, other: string): number {
  const [first, second] = [one.split('/'), other.split('/')];
  const parting = first.findIndex((name, at) => name !== second[at]);
  return parting < 0 ? first.length : parting;
}

const callsNew = (instruction: string, name: string): boolean =>
  new RegExp(`\\b(?:new|create an?) (?:\\S+ ){0,3}${literalPattern(name)}`, 'i').test(instruction);

/** Whether the text holds this file name, path or dotted path, and not just the end of a longer name. */
const spells = (text: string, name: string): boolean =>
  new RegExp(`(?<![\\w-])${literalPattern(name)}(?![\\w/-])`).test(text);

/** Whether the instruction has the file's name right after "to" or "into". */
export const isCalledDestination = (instruction: string, path: string): boolean =>
  new RegExp(`\\b(?:in)?to (?:the )?(?:${literalPattern(stemOf(path))}\\b(?![/_-]))`, 'i').test(instruction);

/** The instruction with each misspelt name of an old source file put right, where one file alone is that near. */
export function withFileNamesCorrected(instruction: string, paths: readonly string[]): string {
  const names = [...new Set(paths.map(baseName))];
  return instruction.replace(/(?<=\b(?:rename|move|from|in) )[\w-]{6,}\.\w+/gi, (typed) => {
    const [near, other] = names.includes(typed) || !languageOf(typed) ? [] : nearestWords(typed, names, 1);
    return near && !other ? near : typed;
  });
}

/** `near` are the files that are known to matter. Of several files of one name, the one whose folders fit best wins. */
export function mentionedFiles(instruction: string, paths: readonly string[], near: readonly string[]): string[] {
  const words = new Set(instructionWords(instruction));
  const nearFolders = new Set(near.map(folderOf));
  const candidates = paths
    .filter((path) => words.has(stemOf(path)) && languageOf(path))
    .map((path) => {
      const [stem, folders] = [stemOf(path), path.split('/').slice(0, -1)];
      const parent = folders.at(-1) ?? '';
      const isSpelt = ['/', '.'].some((mark) => spells(instruction, `${parent}${mark}${stem}`));
      const isPlaced = isSpelt || words.has(parent) || nearFolders.has(folderOf(path));
      const hasName = spells(instruction, baseName(path));
      const fit = folders.filter((name) => words.has(name)).length + (isSpelt ? 3 : 0) + (hasName ? 1 : 0);
      const score = fit + (nearFolders.has(folderOf(path)) ? 2 : 0) - (isTestFile(path) ? 2 : 0) - folders.length / 100;
      return { path, stem, isSpelt, isPlaced, hasName, score };
    })
    // A plain word that happens to be the name of a test, or of some far file, does not mean that file.
    .filter(({ path, stem, isSpelt, isPlaced, hasName }) => {
      if (isSpelt || (hasName && isPlaced)) return true;
      return hasName
        ? !callsNew(instruction, baseName(path))
        : !isTestFile(path) && !ABOUT_CODE.test(stem) && (isPlaced || looksLikeName(stem));
    })
    .sort((a, b) => b.score - a.score);
  const chosen: typeof candidates = [];
  for (const file of candidates) {
    // Each word is used once: for a folder of a file that fits better, or for that file's name.
    const isUsed = chosen.some(
      ({ path, stem }) => stem === file.stem || (!file.hasName && path.split('/').includes(file.stem)),
    );
    if (!isUsed || (file.isSpelt && !chosen.some(({ path }) => tailOf(path) === tailOf(file.path)))) chosen.push(file);
  }
  return chosen.slice(0, MOST_FILES).map(({ path }) => path);
}

/**
 * Where each file name of the instruction could be created: as it is spelt, beside `source`, or in a named folder.
 * `known` are the files that the instruction is taken to name.
 */
export function newFilePaths(
  instruction: string,
  paths: readonly string[],
  source: string,
  known: readonly string[] = [],
): string[] {
  const existing = new Set(paths);
  const words = new Set(instructionWords(instruction));
  const home = folderOf(source);
  const folders = [...new Set(paths.map(folderOf))]
    .filter((folder) => isTestFile(`${folder}/`) === isTestFile(`${home}/`))
    .sort((a, b) => nearness(b, home) - nearness(a, home) || a.length - b.length);
  const named = folders.find(
    (folder) => words.has(baseName(folder)) && folder.includes('/') && isWithin(folderOf(folder), home),
  );
  const extension = /\.\w+$/.exec(source)?.[0] ?? '';
  const names = [
    ...(instruction.match(FILE_NAME) ?? []).map((name) => name.replace(/^\.?\//, '')),
    ...Array.from(instruction.matchAll(BARE_FILE_NAME), ([, name]) => `${name}${extension}`),
  ].filter((name) => languageOf(name));
  // A file that the instruction places, by its folder or beside the source, is an old one.
  const isPlaced = (name: string): boolean =>
    known.some((path) => baseName(path) === name && [home, named].includes(folderOf(path)));
  const places = names.flatMap((name) => {
    if (!name.includes('/'))
      return isPlaced(name) ? [] : [home, named ?? home].map((folder) => (folder === '.' ? name : `${folder}/${name}`));
    if (paths.some((path) => `/${path}`.endsWith(`/${name}`))) return [];
    const folder = folders.find((one) => `/${one}`.endsWith(`/${folderOf(name)}`));
    return folder ? `${folder}/${baseName(name)}` : name;
  });
  return [...new Set(places)].filter((path) => !existing.has(path));
}
