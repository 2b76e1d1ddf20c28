import { contains, type LineRange } from '../lines';
import type { Outline } from '../syntax/outline';
import type { Lines } from '../syntax/pieces';

/** The names that some code calls, without what they belong to. */
export const callsIn = (code: string): Set<string> => new Set(code.match(/(?<![\w$])[\w$]+(?=\()/g));

/** A piece without its comments and docstrings, whose examples call things too. */
export function codeOf(lines: Lines, outline: Outline, [first, last]: LineRange): string {
  const comments = outline.comments.filter(([top, bottom]) => bottom >= first && top <= last);
  return Array.from({ length: last - first + 1 }, (_, at) => first + at)
    .filter((line) => !comments.some((comment) => contains(comment, [line, line])))
    .map((line) => lines.at(line))
    .join('');
}
