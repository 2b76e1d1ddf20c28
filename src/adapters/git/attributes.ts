// Asks git which paths are filtered, converted or ignored.
import type { Repository } from './repository';
import { joinNul, orNone, splitNul } from './run';

/** The paths that git passes through a filter, and those that it transcodes. */
export async function conversions(
  { git }: Repository,
  paths: readonly string[],
): Promise<{ filtered: Set<string>; transcoded: Set<string> }> {
  const found = { filtered: new Set<string>(), transcoded: new Set<string>() };
  if (paths.length === 0) return found;
  // Asked for by name, the two would be listed for every path, set or not.
  const { text } = await git(['check-attr', '-z', '--stdin', '--all'], { input: joinNul(paths) });
  for (const [, path = '', name, value = ''] of text.matchAll(/([^\0]*)\0([^\0]*)\0([^\0]*)\0/g)) {
    if (name === 'filter' && value !== 'unset') found.filtered.add(path);
    if (name === 'working-tree-encoding' && !/^(unset|utf-?8)$/i.test(value)) found.transcoded.add(path);
  }
  return found;
}

export async function ignoredAmong({ git }: Repository, paths: readonly string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  // check-ignore reads a leading colon as pathspec magic.
  const input = joinNul(paths.map((path) => `./${path}`));
  const { text } = await git(['check-ignore', '-z', '--stdin'], { ...orNone, input });
  return new Set(splitNul(text).map((path) => path.slice(2)));
}
