// Expands the paths, patterns and parts that the user typed.
import { pathsOf } from '../../core/task/changes';
import { AgentError } from '../../core/errors';
import { isGlob } from '../../core/text/paths';
import { cUnquote, shellWord, showPath } from '../../core/text/quoting';
import type { Parts } from '../../core/task/files';
import { somePaths } from '../../core/text/wording';
import type { Can } from '../../effects';
import type { Read } from '../../effects/read';
import { partTyped, resolveParts } from './parts';

/** Files that the user chose. One that is `named` outright is refused where the others are skipped. */
export interface Chosen {
  paths: string[];
  named: ReadonlySet<string>;
  /** For the named files of which only parts are wanted. */
  parts: ReadonlyMap<string, Parts>;
}

const EXCLUDING = /^:(\/?[!^]|\([^)]*\bexclude\b)/;

export function locate(read: Read, typed: string): string {
  if (typed === '') throw new AgentError('usage', 'an empty string is not a path');
  const path = read.locate(typed.startsWith(':/') ? read.root + typed.slice(1) : typed);
  if (path === undefined) throw new AgentError('usage', `${showPath(typed)} is outside the repository`);
  return path;
}

function likelyCause(read: Read, typed: string): string {
  const [, file = '', name] = /^(.+):([^:\d][^:]*)$/.exec(typed) ?? [];
  const path = file && read.locate(file);
  if (path && read.kindOf(path)) return `a definition takes two colons: ${shellWord(`${file}::${name}`)}`;
  return /\s|^[^./]*$/.test(typed)
    ? 'an instruction comes first, in quotes: git agent run "TEXT" PATH...'
    : 'a path starts from the current folder; git agent find TEXT looks for a file';
}

/** The name of a file means that file, whatever characters it holds. */
async function expand(read: Read, typed: readonly string[]): Promise<Omit<Chosen, 'parts'>> {
  const named = new Set<string>();
  const pathspecs = typed.flatMap((text) => {
    const path = locate(read, text);
    const kind = read.kindOf(path);
    if (kind === 'file') named.add(path);
    if (kind) return [`:(top,literal)${path === '.' ? '' : path}`];
    if (text.startsWith(':')) return [text];
    if (!/[*?[]/.test(text))
      throw new AgentError('usage', `${showPath(text)} does not exist`, [likelyCause(read, text)]);
    return isGlob(text) && !text.includes('/') ? [`:(glob)**/${text}`] : [text];
  });
  const onlyFiles = typed.every((text) => named.has(locate(read, text)));
  const matched = onlyFiles ? [] : await read.filesMatching(pathspecs);
  if (pathspecs.some((pathspec) => EXCLUDING.test(pathspec)))
    return { paths: matched, named: new Set(matched.filter((path) => named.has(path))) };
  return { paths: [...new Set([...named, ...matched])], named };
}

/** Expands typed git pathspecs and parts. */
export async function choose(fx: Can<'read' | 'syntax'>, typed: readonly string[]): Promise<Chosen> {
  const specs = typed.map((text) => partTyped(fx.read, text));
  const whole = await expand(
    fx.read,
    typed.filter((_, index) => !specs[index]),
  );
  const wanted = specs.filter((spec) => spec !== undefined);
  const parts = await resolveParts(fx, wanted);
  for (const path of whole.named) parts.delete(path);
  const named = new Set([...whole.named, ...pathsOf(wanted)]);
  return { paths: [...new Set([...whole.paths, ...named])], named, parts };
}

/** Paths by line or NUL, each from where the user stands or from the root. Parts come back as `choose` takes them. */
export async function chooseListed(
  { read, ui }: Can<'read'>,
  list: string,
): Promise<{ paths: string[]; parts: string[] }> {
  const items = list.includes('\0') ? list.split('\0') : list.split(/\r\n?|\n/).map(cUnquote);
  const [absent, parts]: [string[], string[]] = [[], []];
  const paths = items
    .filter((item) => item.trim() !== '')
    .flatMap((item) => {
      const readings = (text: string): string[] =>
        [read.locate(text), read.locate(`${read.root}/${text}`)].flatMap((path) =>
          path && read.kindOf(path) ? path : [],
        );
      const exact = readings(item);
      const [path, other] = new Set(exact.length > 0 ? exact : readings(item.trim()));
      if (path && other && [path, other].some((reading) => read.kindOf(reading) === 'file')) {
        throw new AgentError('usage', `${showPath(item)} fits two files, ${showPath(path)} and ${showPath(other)}`, [
          'run the command from the repository root, or give absolute paths',
        ]);
      }
      const part = path ? undefined : [item.trim(), `:/${item.trim()}`].find((text) => partTyped(read, text));
      if (part) parts.push(part);
      else if (!path) absent.push(item);
      return path ?? [];
    });
  // `git diff --name-only` also lists deleted files.
  const deleted = await read.entries(
    read.head,
    absent.filter((item) => !/^\/|(^|\/)\.\.(\/|$)/.test(item)),
  );
  const unknown = absent.filter((item) => !deleted.has(item));
  if (unknown.length > 0) throw new AgentError('usage', `no such file in the repository: ${somePaths(unknown)}`);
  if (absent.length > 0) ui.warn(`skipped what has been deleted: ${somePaths(absent)}`);
  return { paths: [...new Set(paths)], parts };
}
