import type { BranchNotes } from '../core/proposal';

export interface CheckResult {
  passed: boolean;
  /** How it ended, as in `the check exited with 1`. */
  summary: string;
  output: string;
}

export interface Verify {
  /** Runs the set-up and the check on a commit, in a checkout of its own. */
  check(commit: string): Promise<CheckResult>;
  /** Checks one file's commit on `base`, with `{}` as its path, in a checkout that later calls reuse. */
  checkFile(base: string, commit: string, path: string): Promise<CheckResult>;
  record(branch: string, notes: BranchNotes): Promise<boolean>;
}
