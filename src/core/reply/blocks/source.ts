// A shown file, as the code that places blocks in it sees it, and the replacements that this code returns.
import type { Outline } from '../../syntax/outline';
import type { LineRange } from '../../text/lines';
import { isBlank } from '../text';

export interface Source {
  path: string;
  lines: readonly string[];
  /** The writable parts. Absent where the file was shown whole. */
  parts?: readonly LineRange[];
  readOnlyParts: readonly LineRange[];
  /** Absent in a language with no parser. */
  outline?: Outline;
}

/** New lines for a range. A range that ends before it starts is the gap above its first line. */
export interface Replacement {
  range: LineRange;
  lines: string[];
}

export const OUTSIDE = 'only the part that was shown may change';
export const USE_EDITS = 'write the change as SEARCH/REPLACE blocks';

export const linesAt = (lines: readonly string[], [first, last]: LineRange): string[] => lines.slice(first - 1, last);

/** The range without blank lines at its edges, which a model neither sees nor repeats. */
export function trimRange(lines: readonly string[], [first, last]: LineRange): LineRange {
  while (first < last && isBlank(lines[first - 1] ?? '')) first++;
  while (first < last && isBlank(lines[last - 1] ?? '')) last--;
  return [first, last];
}

export const trimBlankLines = (lines: readonly string[]): string[] =>
  lines.every(isBlank) ? [] : linesAt(lines, trimRange(lines, [1, lines.length]));
