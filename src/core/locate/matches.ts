// Finds the lines of a file that hold a text, and the few lines to show around each.
import type { Lines } from '../syntax/pieces';
import type { LineRange } from '../text/lines';
import { literalPattern } from '../text/patterns';

const LINES_AROUND = 2;
const LONGEST_CALL = 12;

/** A word ends where `git grep -w` ends it. */
export function linesHolding(lines: Lines, text: string, asWord: boolean): number[] {
  const literal = literalPattern(text);
  const pattern = new RegExp(asWord ? String.raw`(?<!\w)${literal}(?!\w)` : literal);
  return Array.from({ length: lines.count }, (_, at) => at + 1).filter((line) => pattern.test(lines.at(line)));
}

/** The line with its neighbours, and with the rest of a call that it opens. */
export function rangeAround(lines: Lines, line: number): LineRange {
  const opened = (text: string): number => text.split('(').length - text.split(')').length;
  let last = line;
  for (let open = opened(lines.at(line)); open > 0 && last < line + LONGEST_CALL;) open += opened(lines.at(++last));
  const range: LineRange = [
    Math.max(1, line - LINES_AROUND),
    Math.min(lines.count, Math.max(last, line + LINES_AROUND)),
  ];
  return lines.trimmed(range)[0] ?? range;
}

/** The start of a range, as far as it fits; undefined if not even one line does. */
export function headOf(lines: Lines, [first, last]: LineRange, chars: number): LineRange | undefined {
  let end = first - 1;
  while (end < last && lines.size([first, end + 1]) <= chars) end++;
  return end >= first ? [first, end] : undefined;
}
