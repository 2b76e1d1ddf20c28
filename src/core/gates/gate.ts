import type { Problem } from '../edits/result';
import type { Change, ShownFile } from '../session';

/** A change that waits to be judged. */
export interface Candidate {
  /** What the user asked for; empty where a reply came from elsewhere without one. */
  instruction: string;
  /** The whole base of each file, also where the model saw only parts. */
  files: readonly ShownFile[];
  changes: readonly Change[];
}

export interface Judgement {
  /** Why the change may not go on, in words for the user and the model alike. */
  findings: Problem[];
  /** The change after the gate has put something right, and what that was. */
  mended?: { changes: Change[]; notes: string[] };
}
