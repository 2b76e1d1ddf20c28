// Lines and ranges of lines.
/** The first and the last line, counted from 1. */
export type LineRange = [first: number, last: number];

/** Each line keeps its ending. */
export const splitLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

export const textAt = (lines: readonly string[], [first, last]: LineRange): string =>
  lines.slice(first - 1, last).join('');

export const contains = (outer: LineRange, inner: LineRange): boolean => outer[0] <= inner[0] && inner[1] <= outer[1];

export const overlaps = (a: LineRange, b: LineRange): boolean => a[0] <= b[1] && b[0] <= a[1];

/** In order, with those that overlap or touch made one. */
export function mergeRanges(ranges: readonly LineRange[]): LineRange[] {
  const merged: LineRange[] = [];
  for (const [first, last] of ranges.toSorted((a, b) => a[0] - b[0])) {
    const previous = merged.at(-1);
    if (previous && first <= previous[1] + 1) previous[1] = Math.max(previous[1], last);
    else merged.push([first, last]);
  }
  return merged;
}

/** The lines of `ranges` that none of `removed` holds. */
export const subtractRanges = (ranges: readonly LineRange[], removed: readonly LineRange[]): LineRange[] =>
  removed.reduce<LineRange[]>(
    (left, [from, to]) =>
      left
        .flatMap(([first, last]): LineRange[] => [
          [first, Math.min(last, from - 1)],
          [Math.max(first, to + 1), last],
        ])
        .filter(([first, last]) => first <= last),
    [...ranges],
  );

/** Gives inserted text the line ending of the file that it goes into. */
export const withLineEndingOf = (file: string, inserted: string): string =>
  inserted.replace(/\r?\n/g, /\r?\n/.exec(file)?.[0] ?? '\n');

/** The text with `fresh` in place of these lines, in the text's own line endings. */
export function withLinesReplaced(text: string, [first, last]: LineRange, fresh: string): string {
  const bom = first === 1 && text.startsWith('\ufeff') ? '\ufeff' : '';
  return splitLines(text)
    .toSpliced(first - 1, last - first + 1, bom + withLineEndingOf(text, fresh))
    .join('');
}
