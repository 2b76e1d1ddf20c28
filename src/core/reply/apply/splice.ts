// Turns a placed hunk into line replacements that keep the file's endings and BOM, and applies them.
import { newSide, oldSide, type Hunk, type HunkLine } from '../edit';
import { BOM, withoutBom, type Document } from '../text';

/** Replaces the lines from `start` up to `end`. Context is never part of one, so it keeps its bytes. */
export interface Splice {
  start: number;
  end: number;
  lines: string[];
  endings: string[];
  bom?: boolean;
  finalNewline?: boolean;
}

/** A diff speaks for line endings only where its old lines show that its author could see them. */
function statesEndings(hunk: Hunk, document: Document, start: number): boolean {
  const old = oldSide(hunk);
  const agrees = old.every(({ ending }, at) => ending === '' || ending === document.endings[start + at]);
  return (
    agrees &&
    (!!hunk.fromGit || old.some(({ ending }) => !!ending) || hunk.lines.some(({ ending }) => ending === '\r\n'))
  );
}

function stateEdges(splices: Splice[], hunk: Hunk, document: Document, start: number): void {
  const [before, after] = [oldSide(hunk), newSide(hunk)];
  const [first, last] = [splices[0], splices.at(-1)];
  if (first?.start === 0) {
    const opening = first.lines[0];
    if (opening?.startsWith(BOM)) Object.assign(first, { bom: true, lines: first.lines.with(0, withoutBom(opening)) });
    else if (before[0]?.text.startsWith(BOM)) first.bom = false;
  }
  const [hadNewline, hasNewline] = [before.at(-1)?.ending !== '', after.at(-1)?.ending !== ''];
  if (last && start + before.length === document.lines.length && hadNewline !== hasNewline)
    last.finalNewline = hasNewline;
}

/** Where a diff adds lines above the one with the BOM, the mark moves down with that line. */
function withBomLineRestated({ lines }: Hunk): HunkLine[] {
  const at = lines.findIndex(({ sign }) => sign !== '+');
  const line = lines[at];
  if (at <= 0 || line?.sign !== ' ' || !line.text.startsWith(BOM)) return lines;
  return lines.toSpliced(at, 1, { ...line, sign: '-' }, { ...line, sign: '+' });
}

export function splicesFor(hunk: Hunk, document: Document, start: number): Splice[] {
  const { endings, usualEnding } = document;
  const literal = statesEndings(hunk, document, start);
  const splices: Splice[] = [];
  let at = start;
  let open: Splice | undefined;
  for (const { sign, text, ending } of start === 0 ? withBomLineRestated(hunk) : hunk.lines) {
    if (sign === ' ') open = undefined;
    else if (!open) splices.push((open = { start: at, end: at, lines: [], endings: [] }));
    if (sign !== '+') at++;
    if (!open) continue;
    open.end = at;
    if (sign !== '+') continue;
    const neighbour = endings[Math.max(0, Math.min(open.start + open.lines.length, at - 1))];
    open.lines.push(text);
    open.endings.push((literal && ending) || neighbour || usualEnding);
  }
  stateEdges(splices, hunk, document, start);
  return splices;
}

/** Many times faster than `flat`. Halving keeps the number of arguments within what a call can take. */
function concatenate(parts: string[][]): string[] {
  if (parts.length <= 1000) return ([] as string[]).concat(...parts);
  const middle = parts.length >> 1;
  return concatenate(parts.slice(0, middle)).concat(concatenate(parts.slice(middle)));
}

export function applySplices(document: Document, splices: readonly Splice[]): Document {
  const result = { ...document };
  const lines: string[][] = [];
  const endings: string[][] = [];
  let at = 0;
  for (const splice of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    lines.push(document.lines.slice(at, splice.start), splice.lines);
    endings.push(document.endings.slice(at, splice.start), splice.endings);
    at = splice.end;
    result.bom = splice.bom ?? result.bom;
    result.finalNewline = splice.finalNewline ?? result.finalNewline;
  }
  lines.push(document.lines.slice(at));
  endings.push(document.endings.slice(at));
  return { ...result, lines: concatenate(lines), endings: concatenate(endings) };
}
