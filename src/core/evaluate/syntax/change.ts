// One changed file as the syntax gate sees it: its lines, its hunks, and which parse errors are new.
import type { SyntaxFault } from '../../syntax/outline';
import { differences, type Difference } from '../../text/differences';
import { overlaps, splitLines, type LineRange } from '../../text/lines';
import type { GateAnnotation } from '../gate';
import { quoted } from '../quote';

export interface TextChange {
  path: string;
  /** Both texts are without a BOM, and with LF for CRLF. `before` is empty for a new file. */
  before: string;
  after: string;
  /** Of `after`, without their endings. */
  lines: string[];
  hunks: Difference[];
}

/** A fault in the text after the change. Lines count from 1. */
export interface LineFault {
  line: number;
  cause?: string;
}

const normalize = (text: string): string => text.replace(/^\ufeff/, '').replaceAll('\r\n', '\n');
const linesOf = (text: string): string[] => splitLines(text).map((line) => line.replace(/\n$/, ''));

export function compareTexts(path: string, oldText: string, newText: string): TextChange {
  const [before, after] = [normalize(oldText), normalize(newText)];
  const lines = linesOf(after);
  return { path, before, after, lines, hunks: differences(linesOf(before), lines) };
}

export const addedLineNumbers = ({ hunks }: TextChange): number[] =>
  hunks.flatMap(({ fresh: { start, end } }) => Array.from({ length: end - start }, (_, index) => start + index + 1));

/** A hunk's new lines and one more on each side, since a parser notices a missing token at the next one. */
export const rangeAroundHunk = ({ fresh }: Difference): LineRange => [fresh.start, fresh.end + 1];

/** Where old lines are now. A replaced line stands for the whole of its hunk. */
function moveRange([first, last]: LineRange, hunks: readonly Difference[]): LineRange {
  const move = (line: number, isFirst: boolean): number => {
    const hunk = hunks.findLast(({ old }) => old.start < line);
    if (!hunk) return line;
    if (line > hunk.old.end) return line - hunk.old.end + hunk.fresh.end;
    return isFirst ? hunk.fresh.start + 1 : hunk.fresh.end;
  };
  return [move(first, true), move(last, false)];
}

/** The faults that the change brought. Where there were some before, only those at a hunk count. */
export function selectNewFaults(
  { hunks }: TextChange,
  old: readonly SyntaxFault[],
  now: readonly SyntaxFault[],
): SyntaxFault[] {
  if (old.length === 0) return [...now];
  const moved = old.map(({ range }) => moveRange(range, hunks));
  return now.filter(
    ({ range }) =>
      hunks.some((hunk) => overlaps(rangeAroundHunk(hunk), range)) && !moved.some((known) => overlaps(known, range)),
  );
}

/** A parser may give up far from the cause, so within the fault's range a changed line is likeliest. */
export function locateSyntaxFault({ hunks }: TextChange, { range: [first, last], cause }: SyntaxFault): LineFault {
  const hunk = hunks.find(({ fresh }) => fresh.end >= first && fresh.start < last);
  return { line: Math.max(first, hunk ? hunk.fresh.start + 1 : first), cause };
}

export function annotateFault({ path, lines }: TextChange, summary: string, fault: LineFault): GateAnnotation {
  const line = Math.max(1, Math.min(fault.line, lines.length));
  const cause = fault.cause ? ` (${fault.cause})` : '';
  return { path, line, message: `${summary}, near line ${line}: ${quoted(lines[line - 1] ?? '')}${cause}` };
}
