// A change as the versions that each file goes through, with renames, forwards or reversed.
import { byPath } from '../text/paths';
import type { Entry, EntryChange } from './tree';

/** What one file goes through in a change of one or more commits. */
export interface FileHistory extends EntryChange {
  /** The file before the first commit. It differs from `before` only in a reversed history. */
  origin: Entry | null;
  /** The versions that the user may have taken on the way, as the first steps of a follow-up; newest first. */
  intermediateVersions: (Entry | null)[];
}

/** A change to merge somewhere else. */
export interface Changeset {
  /** The commit that holds each file's `before`. */
  base: string;
  files: FileHistory[];
  /** New paths by old path. A rename counts only while both of its files are there. */
  renames: ReadonlyMap<string, string>;
}

/** Joins the changes of successive commits, file by file. */
export function fileHistoriesThrough(steps: readonly (readonly EntryChange[])[]): FileHistory[] {
  const files = new Map<string, FileHistory>();
  for (const { path, before, after } of steps.flat()) {
    const earlier = files.get(path);
    files.set(
      path,
      earlier
        ? { ...earlier, after, intermediateVersions: [earlier.after, ...earlier.intermediateVersions] }
        : { path, before, after, origin: before, intermediateVersions: [] },
    );
  }
  return [...files.values()].sort((a, b) => byPath(a.path, b.path));
}

/** Only a change that both deletes and creates files can hold a rename. */
export const mayRename = (changes: readonly EntryChange[]): boolean =>
  changes.some(({ before, after }) => before && !after) && changes.some(({ before, after }) => after && !before);

/** The changeset that undoes this one, which led to `commit`. */
export const reverseChangeset = ({ files, renames }: Changeset, commit: string): Changeset => ({
  base: commit,
  files: files.map((history) => ({
    ...history,
    before: history.after,
    after: history.before,
    intermediateVersions:
      history.intermediateVersions.length > 0 ? [history.after, ...history.intermediateVersions] : [],
  })),
  renames: new Map(Array.from(renames, ([from, to]) => [to, from])),
});

/** A history that starts at the path `from`, which is another path only for a rename. */
export interface Move extends FileHistory {
  from: string;
}

/** Joins the deletion and the creation of each rename into one move. */
export function movesOf({ files, renames }: Changeset): Move[] {
  const deleted = new Map(files.filter(({ before, after }) => before && !after).map((each) => [each.path, each]));
  const sources = new Map(Array.from(renames, ([from, to]) => [to, deleted.get(from)]));
  const joined = new Set<string>();
  const moves = files.map((history): Move => {
    const source = history.after && !history.before ? sources.get(history.path) : undefined;
    if (!source) return { ...history, from: history.path };
    joined.add(source.path);
    const intermediateVersions = [...history.intermediateVersions, ...source.intermediateVersions].filter(Boolean);
    return {
      ...history,
      from: source.path,
      before: source.before,
      origin: source.origin ?? history.origin,
      intermediateVersions,
    };
  });
  return moves.filter(({ path }) => !joined.has(path));
}
