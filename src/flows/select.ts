import { pathsOf } from '../core/changes';
import { AgentError } from '../core/errors';
import { isGlob } from '../core/paths';
import { choiceRefusal, isWritable, policyError, type Scope } from '../core/policy/scope';
import { reasonToKeep, type Inspected } from '../core/policy/sending';
import { cUnquote, pathWord, showPath } from '../core/quoting';
import type { Parts, PileEntry } from '../core/session';
import { somePaths } from '../core/wording';
import type { Can } from '../effects';
import type { Read } from '../effects/read';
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

/** The name of a file means that file, whatever characters it holds. */
async function expand(read: Read, typed: readonly string[]): Promise<Omit<Chosen, 'parts'>> {
  const named = new Set<string>();
  const pathspecs = typed.flatMap((text) => {
    const path = locate(read, text);
    const kind = read.kindOf(path);
    if (kind === 'file') named.add(path);
    if (kind) return [`:(top,literal)${path === '.' ? '' : path}`];
    if (text.startsWith(':')) return [text];
    if (!/[*?[]/.test(text)) throw new AgentError('usage', `${showPath(text)} does not exist`);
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

/** The error for files that the user asked for and that may not be sent. */
export function cannotSend(files: readonly Inspected[], remedy?: (path: string) => string): AgentError {
  const error = policyError(
    files.map((file) => ({
      path: file.path,
      reason: reasonToKeep(file) ?? '',
      hint: file.fault
        ? remedy?.(file.path)
        : `send takes it, read-only, after: git agent pile add --force ${pathWord(file.path)}`,
    })),
  );
  const unreadable = files.every(({ fault }) => fault === 'missing' || fault === 'unreadable');
  return unreadable ? new AgentError('usage', error.message, error.hints) : error;
}

export function reportSkipped({ ui }: Can<never>, skipped: readonly { path: string; reason?: string }[]): void {
  const groups = new Map<string | undefined, string[]>();
  for (const { path, reason } of skipped)
    groups
      .set(reason, groups.get(reason) ?? [])
      .get(reason)
      ?.push(path);
  for (const [reason, paths] of groups)
    ui.warn(`skipped ${somePaths(paths)}: ${paths.length > 1 ? 'each' : 'it'} ${reason}`);
}

/** The files that may be sent; it refuses the named ones that may not, and reports the rest. */
export function sendable<T extends Inspected>(
  fx: Can<never>,
  files: readonly T[],
  named: ReadonlySet<string>,
  force = false,
): Exclude<T, { fault: string }>[] {
  const mayGo = (file: Inspected): boolean => !file.fault && (force || !file.withheld);
  const kept = files.filter((file) => !mayGo(file));
  const refused = kept.filter(({ path }) => named.has(path));
  if (refused.length > 0) throw cannotSend(refused);
  // Git also lists tracked files that are deleted or outside a sparse checkout, and names that are not UTF-8.
  const worthSaying = kept.filter(({ path, fault }) => fault !== 'missing' || path.includes('\ufffd'));
  reportSkipped(
    fx,
    worthSaying.map((file) => ({
      path: file.path,
      reason: file.fault === 'missing' ? 'has a name that is not UTF-8' : reasonToKeep(file),
    })),
  );
  return files.filter((file): file is Exclude<T, { fault: string }> => mayGo(file));
}

export const pileEntry = (
  scope: Scope,
  file: { path: string; withheld?: string },
  { readOnly = false, isNamed = false } = {},
): PileEntry => ({
  path: file.path,
  readOnly: readOnly || file.withheld !== undefined || !isWritable(scope, file.path, isNamed),
  forced: file.withheld !== undefined,
});

/** For `run` and `each`, which know before any request that a named file may not be written. */
export function refuseUnwritable(scope: Scope, paths: Iterable<string>, named: ReadonlySet<string>): void {
  const refusals = [...paths].flatMap((path) => choiceRefusal(scope, path, named.has(path)) ?? []);
  if (refusals.length === 0) return;
  const { message, hints } = policyError(refusals);
  throw new AgentError('policy', message, [...hints, 'to send a file as read-only context, use --with']);
}

export const noMatch = (typed: readonly string[], hints: readonly string[] = []): AgentError =>
  new AgentError('nothing', `no file that can be sent matches ${typed.map(showPath).join(', ')}`, hints);
