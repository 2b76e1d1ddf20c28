// A file's text as the parsers see it, without BOM or CR, and edits to it that leave all other bytes alone.
import { applyReplacements } from '../lsp/positions';
import { withLineEndingOf } from '../text/lines';
import { withoutBom } from '../reply/text';
import { familyOf } from '../names/dialects';
import { escapeRegExp } from '../names/words';

/** Offsets in `Source.text`. */
export interface OffsetRange {
  start: number;
  end: number;
}

export interface TextEdit extends OffsetRange {
  text: string;
}

export const insertAt = (offset: number, text: string): TextEdit => ({ start: offset, end: offset, text });

export const replaceExtent = ({ start, end }: OffsetRange, text = ''): TextEdit => ({ start, end, text });

export const covers = ({ start, end }: OffsetRange, offset: number): boolean => start <= offset && offset < end;

const listLineStarts = (text: string, first = 0): number[] => [
  first,
  ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1),
];

function findLine(starts: readonly number[], offset: number): number {
  let [low, high] = [0, starts.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((starts[middle] ?? 0) <= offset) low = middle;
    else high = middle;
  }
  return low;
}

function convertOffset(offset: number, from: readonly number[], to: readonly number[]): number {
  const line = findLine(from, offset);
  return (to[line] ?? 0) + offset - (from[line] ?? 0);
}

export class ParsedSource {
  readonly text: string;
  private readonly starts: number[];
  private readonly storedStarts: number[];

  constructor(
    readonly path: string,
    readonly stored: string,
  ) {
    const body = withoutBom(stored);
    this.text = body.replaceAll('\r\n', '\n');
    this.starts = listLineStarts(this.text);
    this.storedStarts = this.text === stored ? this.starts : listLineStarts(stored, stored.length - body.length);
  }

  /** Lines and columns count from 1. */
  offsetOf({ line, column }: { line: number; column: number }): number {
    return (this.starts[line - 1] ?? this.text.length) + column - 1;
  }

  placeOf(offset: number): { path: string; line: number; column: number } {
    const line = findLine(this.starts, offset);
    return { path: this.path, line: line + 1, column: offset - (this.starts[line] ?? 0) + 1 };
  }

  toStored(offset: number): number {
    return convertOffset(offset, this.starts, this.storedStarts);
  }

  fromStored(offset: number): number {
    return convertOffset(offset, this.storedStarts, this.starts);
  }

  slice({ start, end }: OffsetRange): string {
    return this.text.slice(start, end);
  }

  lineStart(offset: number): number {
    return this.starts[findLine(this.starts, offset)] ?? 0;
  }

  /** The offset after the line's break, or the end of the text. */
  nextLine(offset: number): number {
    return this.starts[findLine(this.starts, offset) + 1] ?? this.text.length;
  }

  /** The part of a line that lies before `offset`. */
  before(offset: number): string {
    return this.text.slice(this.lineStart(offset), offset);
  }

  /** The rest of the line, without its break. */
  after(offset: number): string {
    return this.text.slice(offset, this.nextLine(offset)).replace(/\n$/, '');
  }

  indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.after(this.lineStart(offset)))?.[0] ?? '';
  }

  /** Where `word` stands whole. */
  findWord(word: string): number[] {
    const letter = `[\\p{L}\\p{N}_${/^(js|jvm)$/.test(familyOf(this.path) ?? '') ? '$' : ''}]`;
    const isLetter = new RegExp(letter, 'u');
    return Array.from(this.text.matchAll(new RegExp(escapeRegExp(word), 'g')), ({ index }) => index).filter(
      (index) => !isLetter.test(this.text.charAt(index - 1) + this.text.charAt(index + word.length)),
    );
  }

  /** A range of `text`, after those of the edits that start in it. */
  excerpt(range: OffsetRange, edits: readonly TextEdit[]): string {
    const own = edits
      .filter((edit) => covers(range, edit.start))
      .map((edit) => ({ ...edit, start: edit.start - range.start, end: edit.end - range.start }));
    return new ParsedSource(this.path, this.slice(range)).apply(own);
  }

  /** The stored text after the edits. One that starts inside another is dropped. */
  apply(edits: readonly TextEdit[]): string {
    const kept: TextEdit[] = [];
    for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end))
      if (edit.start >= (kept.at(-1)?.end ?? 0)) kept.push(edit);
    return applyReplacements(
      this.stored,
      kept.map(({ start, end, text }) => ({
        path: this.path,
        start: this.toStored(start),
        end: this.toStored(end),
        text: withLineEndingOf(this.stored, text),
      })),
    );
  }
}

/** Where whole lines go, the blank lines above and below them become one gap, or none at an end of the file. */
export function closeGaps({ text }: ParsedSource, edits: readonly TextEdit[]): TextEdit[] {
  const isBetweenLines = (offset: number): boolean =>
    offset === 0 || offset === text.length || text[offset - 1] === '\n';
  const takesLines = (edit: TextEdit): boolean =>
    edit.text === '' && edit.start < edit.end && isBetweenLines(edit.start) && isBetweenLines(edit.end);
  const runs: OffsetRange[] = [];
  for (const { start, end } of edits.filter(takesLines).sort((a, b) => a.start - b.start)) {
    const last = runs.at(-1);
    if (last && text.slice(last.end, start).trim() === '') last.end = Math.max(end, last.end);
    else runs.push({ start, end });
  }
  const closed = runs.map(({ start, end }) => {
    const above = Math.max(0, (/\n*$/.exec(text.slice(Math.max(0, start - 9), start))?.[0].length ?? 0) - 1);
    const below = /^\n*/.exec(text.slice(end, end + 9))?.[0].length ?? 0;
    if (end + below >= text.length) return { start: start - above, end: end + below, text: '' };
    return { start, end: end + (start === 0 ? below : Math.min(above, below)), text: '' };
  });
  return [...edits.filter((edit) => !takesLines(edit)), ...closed];
}
