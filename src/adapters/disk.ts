// Looks at and reads files without following symlinks.
import { isUtf8 } from 'node:buffer';
import { constants, existsSync, lstatSync, readFileSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../core/errors';
import { lineage } from '../core/text/paths';
import type { Neighbour } from '../core/policy/writing';
import type { Unsendable } from '../core/policy/sending';

/** lstat, where a file in place of a folder also means that nothing is there. */
export function statAt(file: string): Stats | undefined {
  try {
    return lstatSync(file, { throwIfNoEntry: false });
  } catch (error) {
    if (['ENOTDIR', 'ENAMETOOLONG'].includes(codeOf(error) ?? '')) return undefined;
    throw error;
  }
}

export function kindAt(file: string): Neighbour['kind'] | undefined {
  const stats = statAt(file);
  if (!stats) return undefined;
  if (stats.isSymbolicLink()) return 'symlink';
  if (!stats.isDirectory()) return 'file';
  return existsSync(join(file, '.git')) ? 'submodule' : 'folder';
}

export interface Obstacle {
  place: string;
  kind: Exclude<Neighbour['kind'], 'folder'>;
}

/** Finds what stands where a path needs a folder, looking at each folder once. */
export function obstacleFinder(root: string): (path: string) => Obstacle | undefined {
  const kinds = new Map<string, Neighbour['kind'] | undefined>();
  return (path) => {
    for (const place of lineage(path).slice(0, -1)) {
      if (!kinds.has(place)) kinds.set(place, kindAt(join(root, place)));
      const kind = kinds.get(place);
      if (kind !== 'folder') return kind && { place, kind };
    }
    return undefined;
  };
}

// Node takes open(2)'s flags here, though its types allow only their names.
const flag = (constants.O_RDONLY | constants.O_NOFOLLOW) as unknown as string;

export const readWithoutFollowing = (file: string): Buffer => readFileSync(file, { flag });

export const readTextWithoutFollowing = (file: string): string => readFileSync(file, { flag, encoding: 'utf8' });

export function textFault(bytes: Buffer): Unsendable | undefined {
  if (bytes.includes(0)) return 'binary';
  return isUtf8(bytes) ? undefined : 'encoding';
}

export const modeOf = (stats: Stats): '100644' | '100755' => (stats.mode & 0o100 ? '100755' : '100644');
