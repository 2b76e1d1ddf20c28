// The effect through which `take` changes the user's files, index and branch.
import type { AllowedPath } from '../core/policy/writing';
import type { Bytes, Entry, EntryChange, Range, Version } from '../core/merge/tree';

export interface WriteObstacle {
  obstacle: string;
  /** How to clear it, where moving or restoring the file will not. */
  remedy?: string;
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

/** A file that the pre-commit hook staged. `before` is the version that was to be committed. */
export interface HookEdit extends EntryChange {
  /** The working file before the hook ran; only for the files of the change. */
  working?: Entry;
}

export interface CommitRequest {
  changes: readonly Staged[];
  message: string;
  /** The working files to put back unless the commit is made. */
  written: readonly Rewrite[];
  /** Gives the entries to commit in place of those that the hook staged. */
  correctHookEdits: (edits: HookEdit[]) => Promise<Staged[]>;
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
  /** Commits just these changes on HEAD, through the hooks that precede a commit. It leaves the index alone. */
  commit(request: CommitRequest): Promise<{ commit: string; hookEdits: EntryChange[] }>;
  /** Runs the post-commit hook, and gives HEAD and its branch after it. */
  finishCommit(): Promise<{ commit: string; on: string }>;
  /** The stamp of the last command in this working tree that set out to make a proposal; empty if none did. */
  lastAttempt(): string;
  /** Lets the user pick among the hunks of these files. Gives a commit on the base with those that were picked. */
  pickHunks(range: Range, paths: readonly string[]): Promise<string>;
}
