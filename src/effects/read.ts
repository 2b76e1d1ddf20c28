import type { Scope } from '../core/policy/scope';
import type { Inspected, TextFile } from '../core/policy/sending';
import type { Surroundings } from '../core/policy/writing';
import type { BranchNotes, BranchTip } from '../core/proposal';
import type { Entry, EntryChange, Range } from '../core/tree';

export type LoadedFile = TextFile & { text: string };

/** The working tree. Paths are relative to the root unless they are called typed. */
export interface Files {
  readonly root: string;
  /** HEAD's commit when the command started; null before the first commit. */
  readonly head: string | null;
  scope(): Promise<Scope>;
  /** A path as typed where the user stands, from the root; undefined if it leaves the repository. */
  locate(typed: string): string | undefined;
  kindOf(path: string): 'file' | 'folder' | undefined;
  /** Tracked and untracked, unignored files in these folders. */
  filesIn(folders: readonly string[], wanted?: (path: string) => boolean): Promise<string[]>;
  /** The same, for typed git pathspecs. */
  filesMatching(pathspecs: readonly string[]): Promise<string[]>;
  filesHolding(pattern: string): Promise<Set<string>>;
  /** Whether each of these listed files may be sent. */
  screen(paths: readonly string[]): Promise<Inspected[]>;
  /** As `screen`, for any paths, and compared with HEAD. */
  inspect(paths: readonly string[]): Promise<Inspected<TextFile>[]>;
  /** As `inspect`, with the text; refuses more than a pile may hold. */
  load(paths: readonly string[]): Promise<Inspected<LoadedFile>[]>;
  surroundings(commit: string | null, paths: readonly string[]): Promise<Surroundings>;
}

export interface Merged {
  bytes: Uint8Array;
  conflict: boolean;
}

export interface Commit {
  commit: string;
  parents: string[];
  message: string;
}

/** Branches and commits. */
export interface History {
  /** Whom a commit would name; fails where git has no identity. */
  committer(): Promise<string>;
  branches(): Promise<{ tips: BranchTip[]; notes: Map<string, BranchNotes> }>;
  /** The tips of the branches that HEAD contains. */
  mergedTips(): Promise<Set<string>>;
  /** Those of these local branches whose tip the user made, by an amend or a rebase. */
  rewritten(branches: readonly { branch: string; commit: string }[]): Promise<Set<string>>;
  /** The commits of a range, oldest first. */
  log(range: Range): Promise<Commit[]>;
  commit(oid: string): Promise<Commit | undefined>;
  /** What each range changes; undefined for one whose base this clone lacks. */
  changes(ranges: readonly Range[]): Promise<(EntryChange[] | undefined)[]>;
  lineCounts(ranges: readonly Range[]): Promise<{ added: number; removed: number }[]>;
  entries(commit: string | null, paths: readonly string[]): Promise<Map<string, Entry>>;
  blobs(oids: readonly string[]): Promise<Uint8Array[]>;
  /** A blob as a checkout would write it at `path`. */
  checkedOut(oid: string, path: string): Promise<Uint8Array>;
  /** As `load`, from a commit. */
  loadFrom(commit: string, paths: readonly string[]): Promise<Inspected<LoadedFile>[]>;
  merge(ours: Uint8Array, base: Uint8Array, theirs: Uint8Array, label: string): Promise<Merged>;
  patch(range: Range, flags: readonly string[]): Promise<string>;
  /** Hands stdout to `git diff`, and gives its exit code. */
  showDiff(range: Range, flags: readonly string[]): Promise<number>;
}

export type Read = Files & History;
