// The repository as name resolution sees it: synchronous, so that the rules are pure, and loaded only on demand.
import type { SourceFile } from '../evaluate/gate';
import { folderOf } from '../text/paths';
import { familyOf, type Dialect } from './dialects';
import type { Binding, FileFacts } from './facts';
import { escapeRegExp, wordPattern } from './words';

/**
 * Thrown by a project for what it has not loaded yet. The caller loads what was asked for and runs the rule again, so
 * that the needs of many rules share one `git grep` and one read.
 */
export const PENDING = new Error('not loaded yet');

/** Like `map`, but every item asks for what it needs before `PENDING` is thrown. */
export function mapTogether<T, R>(items: readonly T[], rule: (item: T) => R): R[] {
  const results = items.flatMap((item) => {
    try {
      return [rule(item)];
    } catch (error) {
      if (error !== PENDING) throw error;
      return [];
    }
  });
  if (results.length < items.length) throw PENDING;
  return results;
}

/** Every method may throw `PENDING`. */
export interface Project {
  paths(): ReadonlySet<string>;
  /** The paths that have this last part. */
  named(baseName: string): string[];
  /** The paths directly in a folder. */
  inFolder(folder: string): string[];
  /** Every folder that directly holds a file. */
  folders(): string[];
  /** Both leave out what is missing or cannot be read. */
  files(paths: readonly string[]): SourceFile[];
  facts(paths: readonly string[]): FileFacts[];
  /** The files that hold a whole word. */
  holders(word: string): string[];
}

/** Up to this many files are read sooner than the repository is searched. */
const MOST_READ = 100;
const MOST_PARSED_FOR_A_NAME = 4;

/** Nearest first, by the folders that they share with `origin`. */
export function byNearness(paths: readonly string[], origin: string): string[] {
  const home = `${folderOf(origin)}/`;
  const shared = (path: string): number => {
    let length = 0;
    while (length < home.length && path[length] === home[length]) length++;
    return home.lastIndexOf('/', length - 1) + (folderOf(path) === folderOf(origin) ? 2 : 0);
  };
  return paths
    .map((path) => ({ path, rank: shared(path) }))
    .sort((a, b) => b.rank - a.rank)
    .map(({ path }) => path);
}

/** Matches most definitions of `name` and few uses, to tell which files are worth parsing. */
function definitionPattern(name: string): RegExp {
  const word = `${escapeRegExp(name)}(?!\\w)`;
  const keyword =
    '\\b(def|class|module|func|fn|fun|function|struct|union|enum|trait|type|interface|record|object|define|const|let|var|val)';
  const typed = `^[ \\t]*(?!return|await|new|throw|else|yield|if|while|go |defer)[\\w<>[\\],.*&:? ]*[\\w>\\]*&?][ *&]+(\\w+::)*${word}\\s*[(<=;{]`;
  const method = `^[ \\t]*${word}\\s*(\\(.*\\)\\s*[{:]|[:=,]|$)|^[ \\t]*(\\w+, )*${word} +[\\w*[=]|^${word}|^func \\(.*\\) ${word}|[.:]${word} = |\\} ?${word};`;
  return new RegExp(`${keyword}\\s+([\\w.]+[.:])?${word}|attr_.*:${word}|${typed}|${method}`, 'm');
}

export interface DefinitionQuery {
  origin: string;
  family: Dialect['family'];
  /** Limits the search to these files. */
  among?: readonly string[];
  accepts(binding: Binding, facts: FileFacts): boolean;
}

/** Definitions of `name` anywhere. It is not complete where too many files hold the word to parse them all. */
export function findDefinitions(
  project: Project,
  name: string,
  search: DefinitionQuery,
): { bindings: Binding[]; isComplete: boolean } {
  const { among, origin, family } = search;
  const listed =
    among && among.length <= MOST_READ ? among : project.holders(name).filter((path) => among?.includes(path) ?? true);
  const paths = byNearness(listed, origin).filter((path) => path === origin || familyOf(path) === family);
  const [word, definition] = [wordPattern(name), definitionPattern(name)];
  const line = new RegExp(`^.{0,200}${escapeRegExp(name)}.{0,200}$`, 'gm');
  const files = project.files(paths.slice(0, MOST_READ)).filter(({ text }) => text.includes(name) && word.test(text));
  const likely = files.filter(({ text }) => text.match(line)?.some((one) => definition.test(one)));
  const read = (some: readonly SourceFile[]): Binding[] =>
    project
      .facts(some.slice(0, MOST_PARSED_FOR_A_NAME).map(({ path }) => path))
      .flatMap((facts) => facts.bindings.filter((binding) => binding.name === name && search.accepts(binding, facts)));
  const bindings = read(likely);
  const isWhole = paths.length <= MOST_READ && likely.length <= MOST_PARSED_FOR_A_NAME;
  if (bindings.length > 0) return { bindings, isComplete: isWhole };
  return { bindings: read(files.filter((file) => !likely.includes(file))), isComplete: isWhole };
}
