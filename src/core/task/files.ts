// The files of a task: what the model is shown, and what a change makes of them.
import type { LineRange } from '../text/lines';

export interface Content {
  text: string;
  mode: '100644' | '100755';
}

/** A file's whole new state. `after` is null for a deletion. */
export interface Change {
  path: string;
  after: Content | null;
}

/** Line ranges of a file, with the text that they refer to, so that they can follow their lines when it changes. */
export interface Parts {
  text: string;
  ranges: LineRange[];
  readOnlyRanges?: LineRange[];
}

export interface ShownFile extends Content {
  path: string;
  readOnly: boolean;
  /** It differs from HEAD, so it belongs in the snapshot. */
  dirty: boolean;
  /** The parts that the model sees, in order; absent where it sees the whole text. */
  ranges?: LineRange[];
  /** Further parts of a writable file, which are only context. */
  readOnlyRanges?: LineRange[];
}

/** The files as the model sees them. */
export interface View {
  head: string | null;
  /** The proposal that a follow-up builds on. */
  onto?: { commit: string; base: string; instructions: string[] };
  files: ShownFile[];
}
