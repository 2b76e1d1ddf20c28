// Finds the hunks that git has marked in a conflicted file, in the merge, diff3 and zdiff3 styles and at any marker size.
import type { Span } from '../text/differences';

/** Here and in all of `resolve`, lines have no endings. */
export type ConflictLines = readonly string[];

/** The three versions of a file, or of a part of it. */
export type ConflictSides<T = ConflictLines> = Record<'ours' | 'base' | 'theirs', T>;

export interface MarkedHunk {
  /** From the opening marker to the closing one. */
  span: Span;
  ours: ConflictLines;
  theirs: ConflictLines;
}

export const toLines = (text: string): string[] =>
  text === ''
    ? []
    : text
        .replace(/\r?\n$/, '')
        .split(/\r?\n/)
        .map((line) => line.replace(/^\ufeff/, ''));

export const toText = (lines: ConflictLines): string => lines.map((line) => `${line}\n`).join('');

/** Whether `part` stands in `whole` as consecutive lines. */
export const holdsLines = (whole: ConflictLines, part: ConflictLines): boolean =>
  `\n${toText(whole)}`.includes(`\n${toText(part)}`);

const isMarker = (line: string, mark: string, size: number): boolean =>
  line.startsWith(mark.repeat(size)) && (line.length === size || (mark !== '=' && line[size] === ' '));

/** A line that opens or closes a hunk, or starts its base. A row of `=` alone may be a heading's underline. */
const looksLikeMarker = (line: string): boolean => /^(?:<{7,}|>{7,}|\|{7,})(?: |$)/.test(line);

/** A side may hold a row of `=` of its own. Then the index tells which row is the separator. */
function splitSides(body: ConflictLines, size: number, file: ConflictSides): Omit<MarkedHunk, 'span'> | undefined {
  const baseAt = body.findIndex((line) => isMarker(line, '|', size));
  const readings = body.flatMap((line, at) =>
    at > baseAt && isMarker(line, '=', size)
      ? { ours: body.slice(0, baseAt < 0 ? at : baseAt), theirs: body.slice(at + 1), base: body.slice(baseAt + 1, at) }
      : [],
  );
  const fitting = readings.filter(
    ({ ours, base, theirs }) =>
      readings.length === 1 ||
      (holdsLines(file.ours, ours) && holdsLines(file.theirs, theirs) && (baseAt < 0 || holdsLines(file.base, base))),
  );
  return fitting.length === 1 ? fitting[0] : undefined;
}

/** `strays` are the markers, by index, that belong to no readable hunk. What a side has committed is content. */
export function findHunks(lines: ConflictLines, file: ConflictSides): { hunks: MarkedHunk[]; strays: number[] } {
  const hunks: MarkedHunk[] = [];
  const strays: number[] = [];
  const isCommitted = (part: ConflictLines): boolean => holdsLines(file.ours, part) || holdsLines(file.theirs, part);
  for (let start = 0; start < lines.length; start += 1) {
    const line = lines[start] ?? '';
    const size = /^<+(?= |$)/.exec(line)?.[0].length;
    const last = size
      ? lines.findIndex((later, at) => at > start && (isMarker(later, '>', size) || isMarker(later, '<', size)))
      : -1;
    const isClosed = size && lines[last]?.startsWith('>') && !isCommitted(lines.slice(start, last + 1));
    const sides = isClosed && splitSides(lines.slice(start + 1, last), size, file);
    if (sides) {
      hunks.push({ span: { start, end: last + 1 }, ours: sides.ours, theirs: sides.theirs });
      start = last;
    } else if (looksLikeMarker(line) && !isCommitted([line])) {
      strays.push(start);
      if (isClosed) start = last;
    }
  }
  return { hunks, strays };
}
