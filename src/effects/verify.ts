// The effect that runs the user's check and formatter.
import type { CheckResult, TestCase } from '../core/check/result';
import type { Report } from '../core/evaluate/report';
import type { Bytes } from '../core/merge/tree';
import type { BranchNotes } from '../core/proposal/proposal';
import type { Content } from '../core/task/files';

/** A file's whole new state in the checkout. `after` is null for a deletion. */
export interface CheckedChange {
  path: string;
  after: Content | Bytes | null;
}

/** Under `probes`, this text in a changed file becomes the absolute path of a file that the command may append to. */
export const PROBE_FILE = '@git-agent-probe-file@';

export interface CheckOptions {
  /** What `{}` stands for. */
  paths?: readonly string[];
  /** Runs the command once for each of the paths, until one fails. */
  pathByPath?: boolean;
  /** Runs only these tests of an earlier result, where the command allows it. The result's `narrowed` says if so. */
  only?: readonly TestCase[];
  /** A time limit in place of agent.checkTimeout. */
  seconds?: number;
  /** Fills in PROBE_FILE, and gives that file's text as the result's `probes`. */
  probes?: boolean;
  /**
   * agent.checkSetup may build the code, so by default it runs after each change. With this it runs once, without the
   * change, and its failure is thrown.
   */
  setUpOnce?: boolean;
}

export interface Formatted {
  result: CheckResult;
  /** Each changed file's text afterwards. Empty if the formatter failed. */
  texts: Map<string, string>;
}

/**
 * Runs the user's commands in a throw-away copy of the working tree. Each call sees that copy with its own changes
 * alone, and with the ignored files, such as build caches, that earlier calls left. Calls that overlap get a copy each.
 */
export interface Verify {
  /** Makes the copy, and throws a usage error if the check or the formatter cannot start there. */
  prepare(): Promise<void>;
  /** These files as the copy has them, before any change. Null for whatever is not a regular file. */
  look(paths: readonly string[]): Promise<(Bytes | null)[]>;
  check(changes: readonly CheckedChange[], options?: CheckOptions): Promise<CheckResult>;
  /** Runs agent.formatter on the changed files. With `asStored`, the texts have the line endings that git would store. */
  format(changes: readonly CheckedChange[], options?: { setUpOnce?: boolean; asStored?: boolean }): Promise<Formatted>;
  /** Stores a proposal's new result. */
  record(proposal: { branch: string; commit: string }, notes: BranchNotes, report: Report): Promise<boolean>;
}
