// Aligns a file's marked hunks with the merge base, and writes resolutions back into the file.
//
// Git moves the lines that both sides share out of a hunk, such as the closing brace of two new functions, and may cut
// one disagreement into several hunks. So a conflict here runs between two lines that neither side has changed.
import { sharedLines, type Span } from '../text/differences';
import { splitLines } from '../text/lines';
import { findHunks, holdsLines, toLines, type ConflictLines, type MarkedHunk, type ConflictSides } from './markers';

export interface Conflict extends ConflictSides {
  /** Its lines in the marked file. */
  span: Span;
  hunks: MarkedHunk[];
  /** The user has written in it, so its sides are not the committed ones. */
  isEdited: boolean;
}

export interface MarkedFile {
  path: string;
  text: string;
  lines: ConflictLines;
  conflicts: Conflict[];
  /** The markers, by index, that belong to no readable hunk. */
  strays: number[];
  endsInNewline: boolean;
  hasBom: boolean;
}

function replaceSpans(lines: ConflictLines, replacements: readonly (readonly [Span, ConflictLines])[]): string[] {
  const parts = replacements.flatMap(([{ start }, fresh], index) => [
    lines.slice(replacements[index - 1]?.[0].end ?? 0, start),
    fresh,
  ]);
  return [...parts, lines.slice(replacements.at(-1)?.[0].end ?? 0)].flat();
}

/** The file with one side of every hunk. For each line outside the hunks: where it is there, and where in the base. */
function alignSide(
  lines: ConflictLines,
  hunks: readonly MarkedHunk[],
  side: 'ours' | 'theirs',
  base: ConflictLines,
): { text: ConflictLines; places: Map<number, { at: number; inBase: number }> } {
  const text = replaceSpans(
    lines,
    hunks.map((hunk) => [hunk.span, hunk[side]]),
  );
  const origins = replaceSpans(
    lines.map((_, at) => String(at)),
    hunks.map((hunk) => [hunk.span, hunk[side].map(() => '-1')]),
  );
  const places = new Map(sharedLines(base, text).map(([inBase, at]) => [Number(origins[at]), { at, inBase }]));
  places.set(-1, { at: -1, inBase: -1 }).set(lines.length, { at: text.length, inBase: base.length });
  return { text, places };
}

function groupHunks(lines: ConflictLines, hunks: readonly MarkedHunk[], file: ConflictSides): Conflict[] {
  const [ours, theirs] = [alignSide(lines, hunks, 'ours', file.base), alignSide(lines, hunks, 'theirs', file.base)];
  const isAnchor = (at: number): boolean =>
    ours.places.has(at) && ours.places.get(at)?.inBase === theirs.places.get(at)?.inBase;
  const conflicts: Conflict[] = [];
  for (const hunk of hunks) {
    const previous = conflicts.at(-1);
    if (previous && hunk.span.start < previous.span.end) {
      previous.hunks.push(hunk);
      continue;
    }
    let [above, below] = [hunk.span.start - 1, hunk.span.end];
    while (!isAnchor(above)) above -= 1;
    while (!isAnchor(below)) below += 1;
    const cut = (text: ConflictLines, { places }: typeof ours, key: 'at' | 'inBase'): ConflictLines =>
      text.slice((places.get(above)?.[key] ?? 0) + 1, places.get(below)?.[key]);
    const sides = { ours: cut(ours.text, ours, 'at'), theirs: cut(theirs.text, theirs, 'at') };
    conflicts.push({
      ...sides,
      base: cut(file.base, ours, 'inBase'),
      span: { start: above + 1, end: below },
      hunks: [hunk],
      isEdited: !holdsLines(file.ours, sides.ours) || !holdsLines(file.theirs, sides.theirs),
    });
  }
  return conflicts;
}

/** `stages` are the index's versions. Where both sides added the file, what they share serves as the base. */
export function readMarkedFile(
  path: string,
  text: string,
  stages: { ours: string; base: string | undefined; theirs: string },
): MarkedFile {
  const [lines, ours, theirs] = [toLines(text), toLines(stages.ours), toLines(stages.theirs)];
  const base = toLines(stages.base ?? '');
  const { hunks, strays } = findHunks(lines, { ours, base, theirs });
  // A bracket or a blank line that both have may belong to different things.
  const listShared = (): ConflictLines =>
    sharedLines(ours, theirs).flatMap(([at]) => ours[at]?.match(/^.*\p{L}.*$/u) ?? []);
  const shared = stages.base === undefined ? listShared() : base;
  const merge = (has: (version: string) => boolean): boolean =>
    has(stages.ours) === has(stages.base ?? stages.ours) ? has(stages.theirs) : has(stages.ours);
  return {
    path,
    text,
    lines,
    strays,
    conflicts: groupHunks(lines, hunks, { ours, base: shared, theirs }),
    // Git ends each side with a newline, and puts a BOM after the first marker.
    endsInNewline: merge((version) => version === '' || version.endsWith('\n')),
    hasBom: merge((version) => version.startsWith('\ufeff')),
  };
}

/** The file's lines with `resolution` for one conflict, and `side` for each of the others. */
export const linesWith = (
  file: MarkedFile,
  conflict: Conflict,
  resolution: ConflictLines,
  side: 'ours' | 'theirs' = 'ours',
): ConflictLines =>
  replaceSpans(
    file.lines,
    file.conflicts.map((other) => [other.span, other === conflict ? resolution : other[side]]),
  );

/** The file's text with these conflicts resolved. Every other byte stays, and a kept line keeps its ending. */
export function writeResolutions(
  file: MarkedFile,
  resolutions: ReadonlyMap<Conflict, { lines: ConflictLines }>,
): string {
  const raw = splitLines(file.text);
  const replacements = file.conflicts.flatMap((conflict) => {
    const { span, hunks } = conflict;
    const lines = resolutions.get(conflict)?.lines;
    if (!lines) return [];
    const endingAt = (at: number): string => (raw[at]?.endsWith('\r\n') ? '\r\n' : '\n');
    const endings = new Map(
      file.lines.slice(span.start, span.end).map((line, at) => [line, endingAt(span.start + at)]),
    );
    let text = lines.map((line) => line + (endings.get(line) ?? endingAt(hunks[0]?.span.start ?? 0))).join('');
    if (span.end === raw.length && !file.endsInNewline) text = text.replace(/\r?\n$/, '');
    return [[span, [span.start === 0 && file.hasBom ? `\ufeff${text}` : text]] as const];
  });
  return replaceSpans(raw, replacements).join('');
}

/** Where a conflict starts, from 1, once the resolutions are written. */
export const lineAfter = (
  file: MarkedFile,
  resolutions: ReadonlyMap<Conflict, { lines: ConflictLines }>,
  index: number,
): number =>
  file.conflicts.reduce((line, conflict) => {
    const { start, end } = conflict.span;
    const lines = resolutions.get(conflict)?.lines;
    return lines && end <= index ? line + lines.length - (end - start) : line;
  }, index + 1);
