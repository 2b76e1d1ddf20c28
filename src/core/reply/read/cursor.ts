// The position and state that the format parsers share while a reply is scanned.
import type { Block } from '../edit';
import type { Shown } from '../shown';
import { isBlank, withoutBom, withoutCr } from '../text';

export interface ReplyLines {
  lines: string[];
  /** Which lines ended in CR LF in a reply that otherwise does not: a diff of a CRLF file. */
  hadCr: boolean[];
  endsMidLine: boolean;
}

export interface Name {
  path: string;
  /** Taken from a sentence, not from a line of its own. */
  guessed: boolean;
}

export interface Fence {
  indent: string;
  marks: string;
  info: string;
}

/** What a format's parser is given: a line of the reply, and what the lines before it established. */
export interface Cursor extends ReplyLines {
  at: number;
  shown: Shown;
  name: Name | undefined;
  /** The fence around this line, where it holds edits and not a file. */
  fence: Fence | undefined;
  /** The last line of prose since the previous block. */
  introduction: string;
  /** Some hunk so far had other counts than its header gave. */
  countsHaveErred: boolean;
}

export interface Parsed {
  blocks: Block[];
  /** The first line after them. */
  end: number;
}

/** Answers undefined where its format does not start at the cursor. */
export type Parser = (cursor: Cursor) => Parsed | undefined;

export function splitReply(text: string): ReplyLines {
  const raw = withoutBom(text).split('\n');
  if (raw.at(-1) === '') raw.pop();
  const savedAsCrlf = raw.every((line, index) => line.endsWith('\r') || line === '' || index === raw.length - 1);
  const own = savedAsCrlf ? raw.map(withoutCr) : raw;
  return {
    lines: own.map(withoutCr),
    hadCr: own.map((line) => line.endsWith('\r')),
    endsMidLine: !text.endsWith('\n'),
  };
}

/** The first line at or after `from` that passes, or the number of lines. */
export function seek(lines: readonly string[], from: number, passes: (line: string, at: number) => boolean): number {
  let at = from;
  while (at < lines.length && !passes(lines[at] ?? '', at)) at++;
  return at;
}

export const skipBlanks = (lines: readonly string[], from: number): number =>
  seek(lines, from, (line) => !isBlank(line));
