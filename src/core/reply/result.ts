// What a reply comes to: changed files, no change, or problems to send back to the model.
import type { Refactoring } from '../refactor/refactoring';

export type FileMode = '100644' | '100755';

/** One file's state after a reply. A rename is a deletion and a creation. */
export interface FileChange {
  /** As the reply meant it; the file policy has not seen it yet. */
  path: string;
  /** The whole new content, or null to delete the file. */
  text: string | null;
  /** Only where the reply sets one. */
  mode?: FileMode;
  /** On the new half of a rename, so that the mode carries over. */
  renamedFrom?: string;
}

export interface Problem {
  path?: string;
  /** Which block of the reply, from 1. */
  block?: number;
  reason: string;
  /** The real lines closest to what the block looked for. */
  nearest?: string;
}

export type ReplyResult =
  /** `remarks` are the sentences that the model wrote beside its edits. */
  | { kind: 'changes'; changes: FileChange[]; remarks?: string[]; refactorings?: Refactoring[] }
  /** The reply says NO CHANGES, or it has `echoed` the text: its edits change nothing. */
  | { kind: 'unchanged'; echoed?: boolean; remarks?: string[] }
  | { kind: 'unusable'; problems: Problem[] };
