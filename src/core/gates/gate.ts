import type { Problem } from '../edits/result';
import type { Refusal } from '../policy/scope';
import type { Change, ShownFile } from '../session';

/** A change that waits to be judged. */
export interface Candidate {
  /** What the user asked for; empty where a reply came from elsewhere without one. */
  instruction: string;
  /** Attachments and the output of a failed check, which may ask for a change of style. */
  evidence?: string;
  /** The whole base of each file, also where the model saw only parts. */
  files: readonly ShownFile[];
  changes: readonly Change[];
}

export interface CheckResult {
  passed: boolean;
  /** How it ended, as in `the check exited with 1`. */
  summary: string;
  /** Names files relative to the root. */
  output: string;
}

/** Why a change may not go on. */
export type Finding =
  /** The change is dropped, and the model answers again. `lifting` tells the user how to let it through. */
  | { kind: 'unusable'; problems: Problem[]; lifting?: string }
  /** The attempt ends. */
  | { kind: 'refused'; refusals: Refusal[] }
  /** The change is kept, and the model builds on it. */
  | { kind: 'failed'; check: CheckResult };

export interface Judgement {
  finding?: Finding;
  /** The change, where the gate has put something right in it. */
  changes?: Change[];
  /** The change before the formatter had it. */
  unformatted?: readonly Change[];
  /** What it put right, for the user. */
  notes?: string[];
  /** The check, where it passed. */
  check?: CheckResult;
}
