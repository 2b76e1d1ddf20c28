// Divides a long text into pieces, at definitions, headings and blank lines.
import { splitLines, textAt, type LineRange } from '../text/lines';
import { topLevel, type DefinitionEntry } from './definitions';
import type { Outline } from './outline';

export interface Piece {
  range: LineRange;
  /** Of the definitions that it holds, or of the one that it is a part of. */
  names: string[];
}

/** Definitions up to this many characters share a request with their small neighbours. */
const SMALL = 400;
const HEADING = /^(#{1,6} |={1,6} |\[.+\]\s*$|\\(chapter|(sub)*section)\b)/;
const UNDERLINE = /^([=~^-])\1{2,}\s*$/;
const FENCE = /^\s*(```|~~~)/;
const CLOSER = /^\s*([)\]}]|<\/|(end|fi|done|esac|else|elif|elsif)\b)/;

/** A text's lines, with the size of any range of them at hand. */
export class Lines {
  private readonly lines: string[];
  private readonly offsets = [0];
  private readonly fenced: boolean[] = [];

  constructor(text: string) {
    this.lines = splitLines(text);
    let offset = 0;
    let inFence = false;
    for (const line of this.lines) {
      this.offsets.push((offset += line.length));
      this.fenced.push(inFence);
      if (FENCE.test(line)) inFence = !inFence;
    }
  }

  get count(): number {
    return this.lines.length;
  }

  at(line: number): string {
    return this.lines[line - 1] ?? '';
  }

  text(range: LineRange): string {
    return textAt(this.lines, range);
  }

  size([first, last]: LineRange): number {
    return (this.offsets[last] ?? 0) - (this.offsets[first - 1] ?? 0);
  }

  isBlank(line: number): boolean {
    return this.at(line).trim() === '';
  }

  isFenced(line: number): boolean {
    return this.fenced[line - 1] ?? false;
  }

  /** Without blank lines at either end: one range, or none. */
  trimmed([first, last]: LineRange): LineRange[] {
    while (first <= last && this.isBlank(first)) first++;
    while (first <= last && this.isBlank(last)) last--;
    return first <= last ? [[first, last]] : [];
  }
}

/** How much it harms to begin a piece at this line: least at a heading, then after a blank line, the less indented the better. */
function costOfCut(lines: Lines, line: number): number {
  const text = lines.at(line);
  if (lines.isBlank(line)) return Infinity;
  const indent = Math.min(text.search(/\S/), 99);
  if (lines.isFenced(line) || CLOSER.test(text) || UNDERLINE.test(text)) return 300 + indent;
  if (!lines.isBlank(line - 1)) return 200 + indent;
  if (HEADING.test(text) || UNDERLINE.test(lines.at(line + 1))) return /^#*/.exec(text)?.[0].length ?? 0;
  return 100 + indent;
}

/** Joins each piece to the one before it where `belong` allows. */
function joined(pieces: readonly Piece[], belong: (before: Piece, next: Piece) => boolean): Piece[] {
  const result: Piece[] = [];
  for (const next of pieces) {
    const before = result.at(-1);
    if (before && belong(before, next)) {
      before.range = [before.range[0], Math.max(before.range[1], next.range[1])];
      before.names = [...new Set([...before.names, ...next.names])];
    } else result.push({ ...next });
  }
  return result;
}

/** Cuts at all of the best lines, and again in whatever is still too long. One line is never cut. */
function cutText(lines: Lines, range: LineRange, names: string[], maxChars: number): Piece[] {
  return lines.trimmed(range).flatMap(([first, last]) => {
    if (first === last || lines.size([first, last]) <= maxChars) return [{ range: [first, last], names }];
    const costs = Array.from({ length: last - first }, (_, index) => costOfCut(lines, first + 1 + index));
    const least = costs.reduce((a, b) => Math.min(a, b));
    const starts = [first, ...costs.flatMap((cost, index) => (cost === least ? first + 1 + index : []))];
    const pieces = starts.flatMap((start, index) =>
      cutText(lines, [start, (starts[index + 1] ?? last + 1) - 1], names, maxChars),
    );
    return joined(pieces, (before, next) => lines.size([before.range[0], next.range[1]]) <= maxChars);
  });
}

function cutAtDefinitions(
  lines: Lines,
  [first, last]: LineRange,
  entries: readonly DefinitionEntry[],
  around: string[],
  maxChars: number,
): Piece[] {
  const pieces: Piece[][] = [];
  let next = first;
  for (const { name, range, members } of entries) {
    // Definitions can share a line, which then goes to the first of them.
    const own: LineRange = [Math.max(range[0], next), Math.min(range[1], last)];
    if (own[0] > own[1]) continue;
    pieces.push(cutText(lines, [next, own[0] - 1], around, maxChars));
    const fits = lines.size(own) <= maxChars;
    pieces.push(cutAtDefinitions(lines, own, fits ? [] : members, [name], maxChars));
    next = own[1] + 1;
  }
  return [...pieces.flat(), ...cutText(lines, [next, last], around, maxChars)];
}

/** Every definition that fits `maxChars` by itself, the members of those that do not, and the text between. */
export const singlePieces = (lines: Lines, outline: Outline | undefined, maxChars: number): Piece[] =>
  cutAtDefinitions(lines, [1, lines.count], outline ? topLevel(outline) : [], [], maxChars);

/**
 * Divides a text into pieces of at most `maxChars`, unless one line is longer. They do not overlap, neither start nor
 * end with a blank line, and hold every line that is not blank.
 */
export function piecesOf(text: string, outline: Outline | undefined, maxChars: number): Piece[] {
  const lines = new Lines(text);
  const isOnlyClosers = ({ range }: Piece): boolean => range[0] === range[1] && CLOSER.test(lines.at(range[0]));
  return joined(singlePieces(lines, outline, maxChars), (before, next) => {
    const size = lines.size([before.range[0], next.range[1]]);
    const areSmall = lines.size(before.range) <= SMALL && lines.size(next.range) <= SMALL;
    return size <= maxChars && (areSmall || isOnlyClosers(next));
  });
}
