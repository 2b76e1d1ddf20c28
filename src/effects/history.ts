// The effects that read branches and commits.
import type { Report } from '../core/evaluate/report';
import type { Inspected } from '../core/policy/sending';
import type { BranchNotes, BranchTip } from '../core/proposal/proposal';
import type { Entry, EntryChange, Range } from '../core/merge/tree';
import type { LoadedFile } from './read';

export interface Merged {
  bytes: Uint8Array;
  conflict: boolean;
}

export type Sides = readonly [ours: Uint8Array, base: Uint8Array, theirs: Uint8Array];

export interface Commit {
  commit: string;
  /** In seconds. */
  authorDate: number;
  parents: string[];
  message: string;
}

export type GitOperation = 'merge' | 'rebase' | 'am' | 'cherry-pick' | 'revert';

/** A conflicted path with its versions in the index. One is absent where that side lacks the file. */
export type Unmerged = { path: string } & Partial<Record<'base' | 'ours' | 'theirs', Entry>>;

/** A merge or the like that has stopped at conflicts. */
export interface Conflicts {
  /** Undefined also after a stash pop, which leaves no mark. */
  operation(): GitOperation | undefined;
  /** All of them, or those that these typed pathspecs match. */
  unmerged(pathspecs?: readonly string[]): Promise<Unmerged[]>;
  /** Whether its `merge` attribute is unset or names a driver. */
  isMergedWhole(path: string): Promise<boolean>;
  /** How the index differs from HEAD, apart from the unmerged paths. */
  mergedCleanly(): Promise<Pick<EntryChange, 'path' | 'after'>[]>;
  /** The messages of each side's latest commits to a conflicted file, newest first. */
  sideMessages(path: string): Promise<Record<'ours' | 'theirs', string[]>>;
}

/** Branches and commits. */
export interface History extends Conflicts {
  /** Whom a commit would name; fails where git has no identity. */
  committer(): Promise<string>;
  branches(): Promise<{ tips: BranchTip[]; notes: Map<string, BranchNotes> }>;
  /** The tips of the branches that HEAD contains. */
  mergedTips(): Promise<Set<string>>;
  /** For each of these local branches, the commit that git agent last put it on, where that is still known. */
  madeAs(branches: readonly string[]): Promise<Map<string, string>>;
  /** The commits of a range, oldest first. */
  log(range: Range): Promise<Commit[]>;
  /** The change of a typed commit, or of `A..B` since their merge base. The base of a root commit is the empty tree. */
  rangeOf(typed: string): Promise<Range>;
  /** From HEAD to a tree that holds the index. */
  stagedRange(): Promise<Range>;
  commit(oid: string): Promise<Commit | undefined>;
  /** The messages of HEAD's latest commits, newest first and without merges; none before the first commit. */
  recentMessages(count: number): Promise<string[]>;
  /** What each range changes; undefined for one whose base this clone lacks. */
  changes(ranges: readonly Range[]): Promise<(EntryChange[] | undefined)[]>;
  lineCounts(ranges: readonly Range[]): Promise<{ added: number; removed: number }[]>;
  entries(commit: string | null, paths: readonly string[]): Promise<Map<string, Entry>>;
  filesAt(commit: string): Promise<string[]>;
  /** The report that this clone stored for a proposal's last commit. */
  report(commit: string): Report | undefined;
  blobs(oids: readonly string[]): Promise<Uint8Array[]>;
  /** A blob as a checkout would write it at `path`. */
  checkedOut(oid: string, path: string): Promise<Uint8Array>;
  /** As `load`, from a commit. */
  loadFrom(commit: string, paths: readonly string[]): Promise<Inspected<LoadedFile>[]>;
  /** A `label` names their side in the markers of a conflict. The `path` chooses the merge attribute. */
  merge(file: { sides: Sides; label?: string; path?: string }): Promise<Merged>;
  /** New paths by old path. */
  renames(range: Range): Promise<Map<string, string>>;
  /** The changed files that these typed pathspecs match. */
  changedMatching(range: Range, pathspecs: readonly string[]): Promise<string[]>;
  /** What `git apply` takes, for just these files. */
  patchFor(range: Range, paths: readonly string[]): Promise<string>;
}

/** Runs `git diff` with the user's own flags, some of which write files. So it is no part of `read`. */
export interface Diff {
  /** What `git apply` takes. */
  patch(range: Range, flags: readonly string[]): Promise<string>;
  /** Hands stdout to `git diff`, and gives its exit code. */
  show(range: Range, flags: readonly string[]): Promise<number>;
}
