// Lists the paths that `git status` reports.
import { byPath } from '../../core/text/paths';
import type { Repository } from './repository';
import { splitNul } from './run';

const STATUS = ['status', '--porcelain=v2', '-z', '--untracked-files=all', '--ignore-submodules=all', '--no-renames'];

// What precedes the path of a changed (1), unmerged (u) or untracked (?) file. A submodule has S in place of N.
const FIELDS = /^(?:1 .. N\S+(?: \S+){5}|u .. N\S+(?: \S+){7}|\?) /;

/** The repository's git runs without optional locks, so `status` leaves the index as it is. */
export async function uncommittedPaths({ git }: Repository): Promise<string[]> {
  const paths = splitNul((await git(STATUS)).text)
    // An untracked repository inside ours is listed with a slash at its end.
    .filter((record) => FIELDS.test(record) && !record.endsWith('/'))
    .map((record) => record.replace(FIELDS, ''));
  return [...new Set(paths)].sort(byPath);
}
