// Lists the names that a piece of code calls.
import { subtractRanges, type LineRange } from '../text/lines';
import type { Outline } from '../syntax/outline';
import type { Lines } from '../syntax/pieces';

/** The names that some code calls, without what they belong to. */
export const callsIn = (code: string): Set<string> => new Set(code.match(/(?<![\w$])[\w$]+(?=\()/g));

/** A piece without its comments and docstrings, whose examples call things too. */
export const codeWithoutComments = (lines: Lines, { comments }: Outline, range: LineRange): string =>
  subtractRanges([range], comments)
    .map((code) => lines.text(code))
    .join('');
