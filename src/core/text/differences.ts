// Compares two lists of lines in near-linear time.
import { diffArrays } from 'diff';
import { mergeRanges, splitLines, type LineRange } from './lines';

/** Lines from `start` up to `end`, counted from 0. */
export interface Span {
  start: number;
  end: number;
}

/** One stretch in which two texts differ. Either side may be empty. */
export interface Difference {
  old: Span;
  fresh: Span;
}

/** A diff costs the square of its length, so a longer one is first cut at lines that occur once on each side. */
const MOST_DIFFERENCES = 400;

function uniquePositions(lines: readonly string[], { start, end }: Span): Map<string, number> {
  const positions = new Map<string, number>();
  for (let at = start; at < end; at++) positions.set(lines[at] ?? '', positions.has(lines[at] ?? '') ? -1 : at);
  return positions;
}

/** The middle one of the lines that each side has once. */
function anchorIn(before: readonly string[], after: readonly string[], both: Difference): [number, number] | undefined {
  const inAfter = uniquePositions(after, both.fresh);
  const shared = [...uniquePositions(before, both.old)]
    .map(([line, at]): [number, number] => [at, inAfter.get(line) ?? -1])
    .filter((pair) => !pair.includes(-1));
  return shared[shared.length >> 1];
}

function within(before: readonly string[], after: readonly string[], whole: Difference): Difference[] {
  const [old, fresh] = [{ ...whole.old }, { ...whole.fresh }];
  const bothLeft = (): boolean => old.start < old.end && fresh.start < fresh.end;
  while (bothLeft() && before[old.start] === after[fresh.start])
    [old.start, fresh.start] = [old.start + 1, fresh.start + 1];
  while (bothLeft() && before[old.end - 1] === after[fresh.end - 1])
    [old.end, fresh.end] = [old.end - 1, fresh.end - 1];
  if (!bothLeft()) return old.start === old.end && fresh.start === fresh.end ? [] : [{ old, fresh }];

  const parts = diffArrays(before.slice(old.start, old.end), after.slice(fresh.start, fresh.end), {
    maxEditLength: MOST_DIFFERENCES,
  });
  if (!parts) {
    const anchor = anchorIn(before, after, { old, fresh });
    if (!anchor) return [{ old, fresh }];
    return [
      ...within(before, after, { old: { ...old, end: anchor[0] }, fresh: { ...fresh, end: anchor[1] } }),
      ...within(before, after, { old: { ...old, start: anchor[0] }, fresh: { ...fresh, start: anchor[1] } }),
    ];
  }
  const found: Difference[] = [];
  let [oldAt, freshAt] = [old.start, fresh.start];
  let open: Difference | undefined;
  for (const { added, removed, count } of parts) {
    if (!added && !removed) open = undefined;
    else if (!open) found.push((open = { old: { start: oldAt, end: oldAt }, fresh: { start: freshAt, end: freshAt } }));
    if (!added) oldAt += count;
    if (!removed) freshAt += count;
    if (open) [open.old.end, open.fresh.end] = [oldAt, freshAt];
  }
  return found;
}

/** Where two lists of lines differ, in order. */
export const differences = (before: readonly string[], after: readonly string[]): Difference[] =>
  within(before, after, { old: { start: 0, end: before.length }, fresh: { start: 0, end: after.length } });

/** For each line that both lists keep, its position in each. */
export function sharedLines(before: readonly string[], after: readonly string[]): [old: number, fresh: number][] {
  const pairs: [number, number][] = [];
  let [oldAt, freshAt] = [0, 0];
  const ending = { old: { start: before.length, end: 0 }, fresh: { start: after.length, end: 0 } };
  for (const { old, fresh } of [...differences(before, after), ending]) {
    while (oldAt < old.start) pairs.push([oldAt++, freshAt++]);
    [oldAt, freshAt] = [old.end, fresh.end];
  }
  return pairs;
}

/** The lines of `before` that a change alters. An insertion counts for the line above it. */
export function touchedRanges(before: string, after: string): LineRange[] {
  const lines = splitLines(before);
  const spans = lines.length === 0 ? [] : differences(lines, splitLines(after)).map(({ old }) => old);
  return mergeRanges(spans.map(({ start, end }) => [Math.max(1, Math.min(start + 1, end)), Math.max(1, end)]));
}
