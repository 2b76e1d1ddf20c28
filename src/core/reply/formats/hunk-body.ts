// Reads the lines under a hunk's header, and finds where they end.
import type { HunkLine } from '../edit';
import { seek, skipBlanks, type Cursor } from '../read/cursor';
import { closes, fenceOn } from '../read/fence';
import { isDirective, isFileHeader, isHunkHeader, isSearchMarker } from '../read/markers';
import { pathOnLine } from '../read/names';
import { isBlank } from '../text';

export interface HunkCounts {
  old: number;
  new: number;
}

/** Models drop the space before a context line. That is safe to forgive, since context must match the file. */
export function toHunkLine(line: string): HunkLine {
  const sign = line[0];
  return sign === '+' || sign === '-' || sign === ' ' ? { sign, text: line.slice(1) } : { sign: ' ', text: line };
}

export function anchorIn(header: string): string[] {
  const text = header.replace(/^@@(?: ?(?:-\d[\d,]* \+\d[\d,]*|\.{3}) ?@@)?/, '').replace(/@@$/, '');
  return isBlank(text) || text.trim() === '...' ? [] : [text.replace(/^ /, '')];
}

export const withoutTrailingEmpties = (lines: readonly string[]): string[] =>
  lines.slice(0, lines.findLastIndex((line) => line !== '') + 1);

const isBodyLine = (line: string): boolean => line === '' || /^(?:[ +-]|\\ )/.test(line);
const isChange = (line: string): boolean => /^[+-](?! \S|--$)/.test(line);

function endsHunk({ lines, fence, shown }: Cursor, at: number): boolean {
  const line = lines[at];
  if (line === undefined || isHunkHeader(line) || /^diff -/.test(line) || isDirective(line)) return true;
  if (isFileHeader(lines, at)) return isHunkHeader(lines[at + 2] ?? '@@');
  if (isBodyLine(line)) return false;
  if (fence ? closes(fence, line) : fenceOn(line)) return true;
  const next = lines[at + 1] ?? '';
  const namesNextFile = (isHunkHeader(next) || isFileHeader(lines, at + 1)) && pathOnLine(line, shown) !== undefined;
  return isSearchMarker(line) || line.startsWith('Index: ') || namesNextFile;
}

/** Whether a change follows in the same paragraph, so that the text at `from` is not yet the prose after a diff. */
function nextChange(cursor: Cursor, from: number): number | undefined {
  const { lines } = cursor;
  const at = seek(lines, from, (line, index) => line === '' || isChange(line) || endsHunk(cursor, index));
  return isChange(lines[at] ?? '') && !endsHunk(cursor, at) ? at : undefined;
}

/** Where the header's counts end the hunk, if what follows agrees with them. */
function countedEnd(cursor: Cursor, from: number, counts: HunkCounts): number | undefined {
  const { lines } = cursor;
  const left = { ...counts };
  let at = from;
  for (; left.old > 0 || left.new > 0 || lines[at]?.startsWith('\\ '); at++) {
    const line = lines[at];
    if (line === undefined || !isBodyLine(line)) return undefined;
    if (line[0] !== '+' && line[0] !== '\\') left.old--;
    if (line[0] !== '-' && line[0] !== '\\') left.new--;
  }
  if (left.old < 0 || left.new < 0) return undefined;
  // HunkCounts that are two too high would swallow the next file's header.
  if (at - from >= 2 && isFileHeader(lines, at - 2) && /^\+\+\+ (?:"?b\/|\/dev\/null)/.test(lines[at - 1] ?? ''))
    return undefined;
  const next = skipBlanks(lines, at);
  if (endsHunk(cursor, next) || (lines[at] === '-- ' && /^\d/.test(lines[at + 1] ?? ''))) return at;
  if (cursor.fence || (next === at && isBodyLine(lines[at] ?? '')) || /^[ +]/.test(lines[next] ?? '')) return undefined;
  return nextChange(cursor, next) === undefined ? at : undefined;
}

/** Where a bare hunk ends if its last paragraph is a list of remarks, which no file holds, and not removed lines. */
function endBeforeList({ lines, shown }: Cursor, from: number, end: number): number {
  let at = end;
  while (at > from && /^- (?:[A-Z][a-z]+|\*\*.+\*\*:?|`.+`) \S/.test(lines[at - 1]?.slice(0, 200) ?? '')) at--;
  if (at === end || at === from || lines[at - 1] !== '') return end;
  const isHeld = (line: string): boolean => shown.paths.some((path) => shown.holdsLine(path, line.slice(1)));
  return isHunkHeader(lines[skipBlanks(lines, end)] ?? '') || lines.slice(at, end).some(isHeld) ? end : at - 1;
}

function endByShape(cursor: Cursor, from: number): number {
  const { lines } = cursor;
  let at = from;
  while (!endsHunk(cursor, at)) {
    const line = lines[at] ?? '';
    const next = cursor.fence || isBodyLine(line) ? at + 1 : nextChange(cursor, at);
    if (next === undefined) break;
    at = next;
  }
  while (at > from && lines[at - 1] === '') at--;
  return cursor.fence ? at : endBeforeList(cursor, from, at);
}

/** Reads the lines under a hunk header, trusting its counts only where the text bears them out. */
export function readHunkBody(
  cursor: Cursor,
  from: number,
  counts: HunkCounts | undefined,
): { lines: HunkLine[]; end: number } {
  const end = (counts && countedEnd(cursor, from, counts)) ?? endByShape(cursor, from);
  const lines: HunkLine[] = [];
  for (let at = from; at < end; at++) {
    const line = cursor.lines[at] ?? '';
    const previous = lines.at(-1);
    if (!line.startsWith('\\ ')) lines.push({ ...toHunkLine(line), ending: cursor.hadCr[at] ? '\r\n' : '\n' });
    else if (previous)
      Object.assign(previous, { ending: '', text: previous.text + (previous.ending === '\r\n' ? '\r' : '') });
  }
  return { lines, end };
}
