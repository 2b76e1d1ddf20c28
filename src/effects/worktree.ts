import type { AllowedPath } from '../core/policy/writing';
import type { Bytes, Entry, Range, Version } from '../core/merge/tree';

export interface WriteObstacle {
  obstacle: string;
}

export type WorkingFile = (Bytes & { untracked: boolean }) | WriteObstacle | null;

export interface Rewrite {
  path: AllowedPath;
  /** The file as it was looked at. */
  before: Bytes | null;
  after: Bytes | null;
}

export interface Staged {
  path: AllowedPath;
  after: Version | null;
}

/** The user's working files, index and current branch. Only `take` has this. */
export interface Worktree {
  /** Keeps other `take`s out, from `look` to `write`. */
  exclusively<T>(step: () => Promise<T>): Promise<T>;
  look(paths: readonly AllowedPath[]): Promise<WorkingFile[]>;
  /** Writes or deletes all of the files, or none. Gives the path of one that has changed since it was looked at. */
  write(files: readonly Rewrite[]): Promise<string | undefined>;
  /** What the index holds for these paths. */
  staged(paths: readonly string[]): Promise<Map<string, Entry>>;
  stage(changes: readonly Staged[]): Promise<void>;
  /** Enters each file's base, ours and theirs in the index, as a merge does. */
  markUnmerged(conflicts: readonly { path: AllowedPath; stages: readonly (Version | null)[] }[]): Promise<void>;
  /** Why no ordinary commit can be made now, as during a merge. */
  obstacleToCommit(): Promise<string | undefined>;
  /** Runs `git commit` on HEAD with just these changes, and gives the commit. If it fails, the `written` files are put back. */
  commit(
    changes: readonly Staged[],
    message: string,
    written: readonly Rewrite[],
  ): Promise<{ commit: string; on: string }>;
  /** Lets the user pick among the hunks of these files. Gives a commit on the base with those that were picked. */
  pickHunks(range: Range, paths: readonly string[]): Promise<string>;
}
