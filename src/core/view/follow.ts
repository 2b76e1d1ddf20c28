// Finds where a range of lines stands in a later version of its file.
import { differences, type Difference } from '../text/differences';
import { indentOf, isBlank } from '../reply/text';
import { mergeRanges, splitLines, textAt, type LineRange } from '../text/lines';

// Line endings and a BOM may change without the text moving.
const linesOf = (text: string): string[] => text.replace(/^\ufeff/, '').split(/\r?\n/);

function nearestCopy(lines: readonly string[], wanted: readonly string[], near: number): number | undefined {
  const starts = lines.flatMap((_, at) => (wanted.every((line, offset) => lines[at + offset] === line) ? at : []));
  return starts.sort((a, b) => Math.abs(a - near) - Math.abs(b - near))[0];
}

/** Where the lines from `start` up to `end` are after the differences. */
function mapped(changes: readonly Difference[], start: number, end: number, grow: boolean): [number, number] {
  let [newStart, newEnd] = [start, end];
  for (const { old, fresh } of changes) {
    const shift = fresh.end - old.end;
    const isInsertion = old.start === old.end;
    if (old.end < start || (old.end === start && !(grow && isInsertion))) newStart = start + shift;
    else if (old.start < start) newStart = fresh.start;
    if (old.start < end || (old.start === end && grow && isInsertion)) newEnd = Math.max(end, old.end) + shift;
  }
  return [newStart, newEnd];
}

/** Where the lines before `end` stop, with the lines after them that are indented deeper than `header`. */
function endOfBody(lines: readonly string[], end: number, header: string): number {
  for (let at = end; at < lines.length; at++) {
    if (isBlank(lines[at] ?? '')) continue;
    if (indentOf(lines[at] ?? '').length <= indentOf(header).length) break;
    end = at + 1;
  }
  return end;
}

/**
 * Where each range's text stands in a later version of the file; undefined for one that is gone.
 * With `grow`, lines that were added at its edge join it, as what a model wrote for a part does.
 */
function followEach(
  before: string,
  after: string,
  ranges: readonly LineRange[],
  grow = false,
): (LineRange | undefined)[] {
  if (before === after) return [...ranges];
  const [old, fresh] = [linesOf(before), linesOf(after)];
  const changes = differences(old, fresh);
  return ranges.map(([first, last]) => {
    const [start, end] = mapped(changes, first - 1, last, grow);
    const text = old.slice(first - 1, last);
    // A diff sees moved text as lost, and may pair equal lines wrongly. An exact copy settles both.
    const isUnique = !grow && nearestCopy(old, text, 0) === nearestCopy(old, text, old.length);
    const copy = isUnique ? nearestCopy(fresh, text, start) : undefined;
    const [from, to] = copy === undefined ? [start, end] : [copy, copy + text.length];
    // A part that ended with its definition's body takes in the lines that the body has gained at its end.
    const header = text.find((line) => !isBlank(line)) ?? '';
    const endedWithBody = endOfBody(old, last, header) === last;
    return from < to ? [from + 1, endedWithBody ? endOfBody(fresh, to, header) : to] : undefined;
  });
}

export const followRanges = (before: string, after: string, ranges: readonly LineRange[], grow = false): LineRange[] =>
  mergeRanges(followEach(before, after, ranges, grow).filter((range) => range !== undefined));

/** As `followEach`, for one range above which the text has changed. Counting from the end mostly finds it. */
export function followDown(before: string, after: string, range: LineRange): LineRange | undefined {
  const [old, fresh] = [splitLines(before), splitLines(after)];
  const shift = fresh.length - old.length;
  const guess: LineRange = [range[0] + shift, range[1] + shift];
  return guess[0] > 0 && textAt(fresh, guess) === textAt(old, range) ? guess : followEach(before, after, [range])[0];
}
