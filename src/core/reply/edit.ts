// The blocks that the format parsers return: edits, refusals, and code with no file name.
import type { Operation } from './operations';
import type { FileMode } from './result';

/** Root-relative path to the exact text the model was shown. */
export type ShownTexts = ReadonlyMap<string, string>;

export interface HunkLine {
  sign: ' ' | '-' | '+';
  text: string;
  /** Only in a unified diff, the one format that can speak about line endings. */
  ending?: '\n' | '\r\n' | '';
}

/** One change to one place in a file. Every format that edits in place comes down to this. */
export interface Hunk {
  lines: HunkLine[];
  /** Where a diff says the old lines start, from 0. */
  claimedStart?: number;
  /** The header's numbers agree with the body and with the hunks before it. */
  soundHeader?: boolean;
  /** The diff has git's `index` line. */
  fromGit?: boolean;
  /** Lines to find first, outermost first. */
  anchors?: string[];
  /** What a diff wrote after `@@` in place of numbers: an anchor, if the file has such a line. */
  heading?: string;
  atEnd?: boolean;
  /** Only on a hunk that the reply ends in, with no fence or marker to show that it is complete. */
  tail?: Tail;
}

export interface Tail {
  /** How many more lines the header promised, where it has counts. */
  missing: { old: number; new: number } | undefined;
  otherCountsWrong: boolean;
  /** The last line has no newline, and is not one that matching would show to be incomplete. */
  endsMidLine: boolean;
}

/** A code block: a whole file, a part, or some definitions. */
export interface Whole {
  kind: 'whole';
  path: string;
  lines: string[];
  /** The prose gives reason to doubt that it is the whole file: it is named in passing, or announced as a part. */
  guessed?: boolean;
  /** The syntax tree has shown it to be the whole file. */
  isWhole?: boolean;
}

export type Edit =
  | Whole
  | { kind: 'create'; path: string; hunk: Hunk }
  | { kind: 'hunk'; path: string; hunk: Hunk }
  | { kind: 'delete'; path: string; hunk?: Hunk }
  | { kind: 'rename' | 'copy'; path: string; to: string }
  | { kind: 'mode'; path: string; mode: FileMode };

export interface BadBlock {
  kind: 'refusal';
  path?: string;
  reason: string;
  nearest?: string;
}

/** A code block with no file name: an edit, advice or a quotation, depending on the rest of the reply. */
export interface Unnamed {
  kind: 'unnamed';
  lines: string[];
  language: string;
  introduction: string;
}

export type Block = Edit | Operation | BadBlock | Unnamed;
export type Numbered<T> = T & { block: number };

export const refusal = (reason: string, path?: string): BadBlock => ({
  kind: 'refusal',
  reason,
  ...(path === undefined ? {} : { path }),
});

export const cutOff = (what: string, path?: string): BadBlock => refusal(`the reply is cut off: ${what}`, path);

export const oldSide = (hunk: Hunk): HunkLine[] => hunk.lines.filter((line) => line.sign !== '+');
export const newSide = (hunk: Hunk): HunkLine[] => hunk.lines.filter((line) => line.sign !== '-');
export const textsOf = (lines: readonly HunkLine[]): string[] => lines.map((line) => line.text);
export const signed = (sign: HunkLine['sign'], texts: readonly string[]): HunkLine[] =>
  texts.map((text) => ({ sign, text }));
