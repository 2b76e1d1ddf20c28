// Finds the one place in a file that a hunk means.
import { oldSide, refusal, textsOf, type BadBlock, type Hunk } from '../edit';
import { MASK } from '../mask';
import { seek } from '../read/cursor';
import { indentOf, isBlank, withoutBom } from '../text';
import { EXACT, firstWhere, IGNORING_INDENT, type Matcher, type Matches } from './match';
import { excerpt } from './nearest';

export interface Placement {
  kind: 'placed';
  /** Less any blank edges that had to be left out to find it. */
  hunk: Hunk;
  start: number;
  step: number;
  /** The text alone did not decide. */
  byNumber: boolean;
}

interface Span {
  start: number;
  end: number;
}

export const NOT_FOUND = 'the lines to change are not in the file; copy them exactly as they stand, as whole lines';

export const wantedBy = (hunk: Hunk): string[] =>
  textsOf(oldSide(hunk)).map((text, at) => (at === 0 ? withoutBom(text) : text));

/** The lines an anchor heads: its indented body, or else its paragraph. */
function scopeOf(lines: readonly string[], anchor: number): Span {
  const depth = indentOf(lines[anchor] ?? '').length;
  const bodyEnd = seek(
    lines,
    anchor + 1,
    (line) => !isBlank(line) && indentOf(line).length <= depth && line.trim() !== '{',
  );
  const hasBody = !lines.slice(anchor + 1, bodyEnd).every(isBlank);
  return { start: anchor, end: hasBody ? bodyEnd : seek(lines, anchor + 1, isBlank) };
}

/** Those inside the span if there are any, or else those after it. */
function narrow(starts: number[], { start, end }: Span): number[] {
  const [from, to] = [firstWhere(starts, (at) => at >= start), firstWhere(starts, (at) => at >= end)];
  return starts.slice(from, to > from ? to : undefined);
}

/** The lines the innermost anchor may mean. An anchor may be just a part of its line. */
function findAnchors(matcher: Matcher, anchors: readonly string[]): number[] {
  const { lines } = matcher;
  let found: number[] = [];
  for (const anchor of anchors) {
    const all = matcher.find([anchor], IGNORING_INDENT)?.starts ?? matcher.linesWith(anchor.trim());
    const [outer] = found;
    if (outer === undefined) found = all;
    else found = narrow(all, { start: outer + 1, end: found.length === 1 ? scopeOf(lines, outer).end : lines.length });
    if (found.length === 0) break;
  }
  return found;
}

function withoutBlankEdges(hunk: Hunk): Hunk {
  const isSolid = (line: Hunk['lines'][number]): boolean => line.sign !== ' ' || !isBlank(line.text);
  const first = Math.max(0, hunk.lines.findIndex(isSolid));
  const lines = hunk.lines.slice(first, hunk.lines.findLastIndex(isSolid) + 1);
  return { ...hunk, lines, claimedStart: hunk.claimedStart === undefined ? undefined : hunk.claimedStart + first };
}

function placeInsertion(hunk: Hunk, lines: readonly string[], anchors: number[]): Placement | BadBlock {
  const placed = (start: number, byNumber = false): Placement => ({
    kind: 'placed',
    hunk,
    start,
    step: EXACT,
    byNumber,
  });
  const { claimedStart = 0 } = hunk;
  const lineCount = lines.length;
  const isVisible = (at: number): boolean => lines.slice(Math.max(0, at - 1), at + 1).some((line) => !MASK.test(line));
  if (lineCount === 0 || (hunk.atEnd && isVisible(lineCount))) return placed(lineCount);
  if (anchors.length === 1) return placed((anchors[0] ?? 0) + 1);
  // Models also write `-0,0` over a whole new version of the file.
  if (hunk.soundHeader && claimedStart <= lineCount && isVisible(claimedStart) && (claimedStart > 0 || hunk.fromGit))
    return placed(claimedStart, true);
  return refusal('nothing says where the added lines go; include the lines around them');
}

function choose(
  hunk: Hunk,
  { starts, step }: Matches,
  lines: readonly string[],
  anchors: number[],
): Placement | BadBlock {
  const length = oldSide(hunk).length;
  const [anchor] = anchors;
  let left = starts;
  if (anchor !== undefined)
    left = narrow(left, anchors.length === 1 ? scopeOf(lines, anchor) : { start: anchor, end: lines.length });
  const endsFile = hunk.atEnd || hunk.lines.some((line) => line.ending === '');
  if (endsFile && left.includes(lines.length - length)) left = [lines.length - length];
  const byNumber = left.length > 1;
  const start = byNumber ? left.find((at) => at === hunk.claimedStart) : left[0];
  if (start !== undefined) return { kind: 'placed', hunk, start, step, byNumber };
  if (!byNumber) return refusal('the lines to change do not come after their @@ line');
  const where =
    left
      .slice(0, 5)
      .map((at) => at + 1)
      .join(', ') + (left.length > 5 ? ', ...' : '');
  const reason = `the lines to change occur ${left.length} times (at lines ${where}); include more of the lines around them`;
  return {
    ...refusal(reason),
    nearest: left
      .slice(0, 2)
      .map((at) => excerpt(lines, at, length))
      .join('\n[...]\n'),
  };
}

/** The one place in a text that a hunk means, or why there is not exactly one. */
export function place(hunk: Hunk, matcher: Matcher): Placement | BadBlock {
  const anchors = findAnchors(matcher, hunk.anchors ?? []);
  if (hunk.anchors?.length && anchors.length === 0) {
    return refusal(`the @@ line ${JSON.stringify(hunk.anchors.join(' / ').slice(0, 80))} is not in the file`);
  }
  if (oldSide(hunk).length === 0) return placeInsertion(hunk, matcher.lines, anchors);
  const trimmed = hunk.tail?.endsMidLine ? hunk : withoutBlankEdges(hunk);
  const attempts = trimmed.lines.length < hunk.lines.length ? [hunk, trimmed] : [hunk];
  for (const attempt of attempts) {
    const matches = matcher.find(wantedBy(attempt));
    if (!matches) continue;
    const headed = matches.starts.length > 1 && hunk.heading ? findAnchors(matcher, [hunk.heading]) : [];
    return choose(attempt, matches, matcher.lines, headed.length === 1 ? headed : anchors);
  }
  return refusal(NOT_FOUND);
}
