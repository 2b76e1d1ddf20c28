import type { CheckResult } from '../core/check/result';
import type { Report } from '../core/evaluate/report';
import type { BranchNotes } from '../core/proposal/proposal';

export interface Formatted {
  result: CheckResult;
  /** Each file's text afterwards, as git would store it. Empty if the formatter failed. */
  texts: Map<string, string>;
}

/**
 * Runs the user's commands on a commit, with `{}` as the paths, in a throw-away checkout that later calls reuse.
 * Calls may overlap. agent.checkSetup may build the code, so it runs again for each new commit that is checked.
 * With `setUpOn` it runs only on that commit, once for each checkout, and its failure is thrown.
 */
export interface Verify {
  check(commit: string, paths?: readonly string[], setUpOn?: string): Promise<CheckResult>;
  /** Runs agent.formatter on those of the paths that are files in the commit. Its other changes are dropped. */
  format(commit: string, paths: readonly string[], setUpOn?: string): Promise<Formatted>;
  /** Stores a proposal's new result. */
  record(proposal: { branch: string; commit: string }, notes: BranchNotes, report: Report): Promise<boolean>;
}
