// Paths from the repository's root, always with forward slashes.
import picomatch from 'picomatch';

export const CONTROL = /[\x00-\x1f\x7f-\x9f]/;

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** Takes `.d.ts` as one extension. */
export const withoutExtension = (path: string): string => path.replace(/(\.d)?\.\w+$/, '');

/** The folder that holds `path`; `.` is the root. */
export const folderOf = (path: string): string => (path.includes('/') ? path.slice(0, path.lastIndexOf('/')) : '.');

/** `a/b/c` gives `a`, `a/b` and `a/b/c`. */
export function lineage(path: string): string[] {
  const places: string[] = [];
  for (let end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1)) places.push(path.slice(0, end));
  return [...places, path];
}

export const isWithin = (folder: string, path: string): boolean =>
  folder === '.' || path === folder || path.startsWith(`${folder}/`);

/** Independent of the locale, so that every machine orders and shards alike. */
export const byPath = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

export const isGlob = (text: string): boolean => /[*?]/.test(text);

/** A glob with no slash matches base names. */
export function globMatcher(glob: string): (path: string) => boolean {
  const matches = picomatch(glob.replace(/[()|]/g, '\\$&'), { dot: true, nonegate: true, noextglob: true });
  return glob.includes('/') ? (path) => matches(path) : (path) => matches(baseName(path));
}

/** `list`'s filter: a smart-case substring, or a glob from the root or from `here`. */
export function filterMatcher(filter: string, fromHere: string | undefined): (path: string) => boolean {
  const explicitlyRelative = /^\.{0,2}(\/|$)/.test(filter) && filter !== '';
  if (isGlob(filter)) {
    const globs = filter.includes('/') && fromHere ? [filter, `./${fromHere}`] : [filter];
    const matchers = globs.map(globMatcher);
    return (path) => matchers.some((matches) => matches(path));
  }
  if (explicitlyRelative && fromHere !== undefined) return (path) => isWithin(fromHere, path);
  return filter === filter.toLowerCase()
    ? (path) => path.toLowerCase().includes(filter)
    : (path) => path.includes(filter);
}
