// Which changes may be written. It alone makes an `AllowedPath`.
import { baseName, folderOf, lineage } from '../text/paths';
import { pathWord, shellWord, showPath } from '../text/quoting';
import { clashKey, newNameFault, spellingFault } from './names';
import { policyError, rulesRefusal, scopeRefusal, type Refusal, type Scope } from './scope';

declare const allowed: unique symbol;

/** A path that has passed the file policy: the only kind that can be written. */
export type AllowedPath = string & { readonly [allowed]: true };

export interface Neighbour {
  name: string;
  kind: 'file' | 'folder' | 'symlink' | 'submodule';
  /** A folder of the commit that a sparse checkout leaves out, whose attributes git cannot see. */
  sparse?: boolean;
}

/** What stands around the paths that a reply would create. */
export interface Surroundings {
  /** The entries of each folder on the way, from the commit and from the working tree. */
  folders: ReadonlyMap<string, readonly Neighbour[]>;
  /** Paths for which git would run a filter or change the encoding. */
  converted: ReadonlySet<string>;
}

export interface Target {
  path: string;
  /** How the model saw the file; absent if it did not. */
  shown?: 'writable' | 'read-only';
  deleted: boolean;
}

const pileHint = (path: string, flags = ''): string =>
  `to let the model change it, name it to run, or send again after: git agent pile add ${flags}${pathWord(path)}`;

/** Finds clashes among existing names and the new ones that it has admitted so far. */
function placer({ folders }: Surroundings): (path: string) => Refusal | undefined {
  const indexes = new Map<string, Map<string, Neighbour[]>>();
  const namesakes = (place: string): Neighbour[] => {
    const folder = folderOf(place);
    let index = indexes.get(folder);
    if (!index) {
      indexes.set(folder, (index = new Map()));
      for (const entry of folders.get(folder) ?? []) {
        index.set(clashKey(entry.name), [...(index.get(clashKey(entry.name)) ?? []), entry]);
      }
    }
    const key = clashKey(baseName(place));
    if (!index.has(key)) index.set(key, []);
    return index.get(key) ?? [];
  };

  return (path) => {
    for (const place of lineage(path)) {
      const name = baseName(place);
      const kind = place === path ? 'file' : 'folder';
      const known = namesakes(place);
      const same = known.filter((entry) => entry.name === name);
      const other = same.find((entry) => entry.kind !== kind);
      const twin = same.length === 0 ? known[0] : undefined;
      if (twin)
        return { path, reason: `clashes with ${showPath(twin.name)}, which differs only in case or Unicode form` };
      if (other) return { path, reason: `clashes with the ${other.kind} ${showPath(place)}` };
      if (same.some((entry) => entry.sparse)) {
        return {
          path,
          reason: 'is outside the sparse checkout',
          hint: `git sparse-checkout add ${shellWord(folderOf(path))}`,
        };
      }
      if (same.length > 0 && kind === 'file')
        return { path, reason: 'exists, and is not in the pile', hint: pileHint(path) };
      const fault = same.length === 0 && newNameFault(name);
      if (fault) return { path, reason: fault };
      if (same.length === 0) known.push({ name, kind });
    }
    return undefined;
  };
}

export function writeRefusals(scope: Scope, targets: readonly Target[], surroundings: Surroundings): Refusal[] {
  const place = placer(surroundings);
  // Under narrower settings the file would join as read-only again.
  const dirFlags = scope.dirs.map((dir) => `--dir ${shellWord(dir)} `).join('');
  const refusalOf = ({ path, shown, deleted }: Target): Refusal | undefined => {
    if (path !== (scope.onlyPath ?? path)) return { path, reason: 'is not the file that this request may write' };
    const outside = scopeRefusal(scope, path);
    if (outside || shown === 'writable') return outside;
    if (shown) return { path, reason: 'is read-only in the pile', hint: pileHint(path, dirFlags) };
    if (scope.isRules(path)) return rulesRefusal(path);
    if (scope.isProtected?.(path))
      return { path, reason: 'belongs to the check, so fix writes it only when it exists and you name it' };
    if (deleted) return { path, reason: 'is not in the pile, so it cannot be deleted', hint: pileHint(path) };
    if (surroundings.converted.has(path))
      return { path, reason: 'has a git filter or working-tree-encoding attribute' };
    return place(path);
  };
  return targets.flatMap((target) => refusalOf(target) ?? []);
}

function allowAll<T extends { path: string }>(
  changes: readonly T[],
  refusals: readonly Refusal[],
): (T & { path: AllowedPath })[] {
  if (refusals.length > 0) throw policyError(refusals);
  return changes as (T & { path: AllowedPath })[];
}

/** Passes a reply's changes whole, or refuses them whole. */
export const allowChanges = <T extends Target>(
  scope: Scope,
  targets: readonly T[],
  surroundings: Surroundings,
): (T & { path: AllowedPath })[] => allowAll(targets, writeRefusals(scope, targets, surroundings));

/** For paths that no model is choosing now, those of a snapshot or a proposal: only the absolute bans apply. */
export const allowRecorded = <T extends { path: string }>(changes: readonly T[]): (T & { path: AllowedPath })[] =>
  allowAll(
    changes,
    changes.flatMap(({ path }) => {
      const reason = spellingFault(path);
      return reason ? [{ path, reason }] : [];
    }),
  );
