// Says which lines of a file are shown and writable, and joins two such choices.
import { mergeRanges, splitLines, subtractRanges, textAt, type LineRange } from '../text/lines';
import { followRanges } from './follow';

/** How much of a file the model sees, and may write. */
export interface Extent {
  /** The whole file, to which the ranges refer. */
  text: string;
  readOnly: boolean;
  /** The parts, in order; absent for the whole text. */
  ranges?: LineRange[];
  /** Further parts of a writable file, which are only context. */
  readOnlyRanges?: LineRange[];
  /** The import statements of `text`, where it is shown in parts and has been parsed. */
  imports?: LineRange[];
}

const rangesOf = ({ text, ranges }: Extent): LineRange[] => ranges ?? [[1, splitLines(text).length]];

/** Undefined for a file that is shown whole. */
export const shownRanges = ({ ranges, readOnlyRanges = [] }: Extent): LineRange[] | undefined =>
  ranges && mergeRanges([...ranges, ...readOnlyRanges]);

export function textsAt(text: string, ranges: readonly LineRange[] | undefined): string[] {
  if (!ranges) return [text];
  const lines = splitLines(text);
  return ranges.map((range) => textAt(lines, range));
}

export const shownText = (extent: Extent): string => textsAt(extent.text, shownRanges(extent)).join('');

/** The same parts in another version of the file. */
export function followParts<T extends Extent>(extent: T, text: string, grow = false): T {
  const { ranges, readOnlyRanges } = extent;
  if (!ranges) return { ...extent, text };
  const moved = followRanges(extent.text, text, ranges, grow);
  const context = readOnlyRanges && subtractRanges(followRanges(extent.text, text, readOnlyRanges), moved);
  return { ...extent, text, ranges: moved, readOnlyRanges: context };
}

/** Two choices of one file together. The later says whether its own lines are writable. */
export function joinParts<T extends Extent>(earlier: Extent, later: T): T {
  if (!later.ranges) return later;
  const old = followParts(earlier, later.text);
  const kept = subtractRanges(old.readOnly ? [] : rangesOf(old), later.ranges);
  const writable = mergeRanges([...kept, ...(later.readOnly ? [] : later.ranges)]);
  const all = mergeRanges([old, later].flatMap((extent) => shownRanges(extent) ?? rangesOf(extent)));
  if (writable.length === 0) return { ...later, readOnly: true, ranges: all, readOnlyRanges: undefined };
  const context = subtractRanges(all, writable);
  return { ...later, readOnly: false, ranges: writable, readOnlyRanges: context.length > 0 ? context : undefined };
}

/** A file with more of it shown. Unlike in `joinParts`, the lines that were shown before stay writable or read-only. */
export function widenParts<T extends Extent>(earlier: T, later: T): T {
  if (!earlier.readOnly && !later.readOnly && !earlier.readOnlyRanges?.length) return joinParts(earlier, later);
  const old = followParts(earlier, later.text);
  const guarded = old.readOnlyRanges?.length
    ? joinParts(later, { ...old, readOnly: true, ranges: old.readOnlyRanges })
    : later;
  return joinParts(guarded, { ...old, readOnlyRanges: undefined });
}
