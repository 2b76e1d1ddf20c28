import type { AllowedPath } from '../core/policy/writing';
import type { BranchNotes } from '../core/proposal';
import type { Bytes, TreeChange } from '../core/tree';

export interface CommitPlan {
  message: string;
  changes: readonly TreeChange[];
}

/** `proposal` is signed and passes the commit-msg hook as configured, `snapshot` is only signed, `trial` neither. */
export type CommitPurpose = 'proposal' | 'snapshot' | 'trial';

export interface Save {
  /** Fails unless git has an identity and could make this branch; says where the branch points now. */
  prepare(branch: string): Promise<string | undefined>;
  /** Writes a chain of commits that no branch holds yet, and gives the last. */
  commits(
    parent: string | null,
    plans: Iterable<CommitPlan> | AsyncIterable<CommitPlan>,
    purpose: CommitPurpose,
  ): Promise<string>;
  /** Creates the branch, or moves it from exactly `from`. */
  point(branch: string, commit: string, from?: string): Promise<void>;
  /** Warns and gives false where git's config stays locked. */
  annotate(branch: string, notes: BranchNotes): Promise<boolean>;
  /** Deletes the branches, unless one has moved. */
  remove(branches: readonly { branch: string; commit: string }[]): Promise<void>;
}

export type WorkingFile = (Bytes & { tracked: boolean }) | { obstacle: string } | null;

export interface Worktree {
  /** Keeps other `take`s out, from `look` to `write`. */
  exclusively<T>(step: () => Promise<T>): Promise<T>;
  look(paths: readonly AllowedPath[]): Promise<WorkingFile[]>;
  /** Writes or deletes all of the files, or none. */
  write(files: readonly { path: AllowedPath; after: Bytes | null }[]): Promise<void>;
}
