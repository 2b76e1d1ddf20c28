// The effect that writes commits and branches.
import type { Report } from '../core/evaluate/report';
import type { BranchNotes } from '../core/proposal/proposal';
import type { TreeChange } from '../core/merge/tree';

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
  /** Keeps a commit that no branch holds from `git gc`, until the command ends. */
  hold(commit: string): Promise<void>;
  /** Creates the branch, or moves it from exactly `from`. */
  point(branch: string, commit: string, from?: string): Promise<void>;
  /** Warns and gives false where git's config stays locked. */
  annotate(branch: string, notes: BranchNotes): Promise<boolean>;
  /** Warns where it cannot be stored. */
  keepReport(commit: string, report: Report): void;
  /** Deletes the branches, unless one has moved. */
  remove(branches: readonly { branch: string; commit: string }[]): Promise<void>;
}
