import { indentOf, isBlank } from '../reply/text';
import { contains, type LineRange } from '../text/lines';
import { broughtBy, importsOf } from '../reply/parts/imports';

/** Past this, only the imports that the parts use are shown. A slow model reads about 100 characters a second. */
const IMPORT_CHARS = 300;
const NO_HEADER = /^\s*(?:[)\]}{]|#|\/[/*]|\*|--|(?:public|private|protected):)/;

/** The lines that open the blocks around a part, outermost first, counted from 0. */
export function enclosingLines(lines: readonly string[], [first, last]: LineRange): number[] {
  const opening = lines.slice(first - 1, last).find((line) => !isBlank(line)) ?? '';
  let depth = indentOf(opening).length;
  const found: number[] = [];
  for (let at = first - 2; at >= 0 && depth > 0; at--) {
    const line = lines[at] ?? '';
    if (isBlank(line) || NO_HEADER.test(line) || indentOf(line).length >= depth) continue;
    found.unshift(at);
    depth = indentOf(line).length;
  }
  return found;
}

/** The file's imports that lie outside the parts and are worth showing beside them. */
export function importsBeside(path: string, lines: readonly string[], parts: readonly LineRange[]): LineRange[] {
  const outside = importsOf(path, lines).filter(
    ({ start, end }) => !parts.some((part) => contains(part, [start + 1, end])),
  );
  const words = new Set(
    parts.flatMap(
      ([first, last]) =>
        lines
          .slice(first - 1, last)
          .join(' ')
          .match(/[\w$]+/g) ?? [],
    ),
  );
  const isSmall = outside.reduce((sum, { text }) => sum + text.length, 0) <= IMPORT_CHARS;
  let room = IMPORT_CHARS * 2;
  return outside
    .filter((statement) => isSmall || broughtBy(statement).some((name) => words.has(/[\w$]*$/.exec(name)?.[0] ?? '')))
    .filter(({ text }) => text.length <= room && (room -= text.length) >= 0)
    .map(({ start, end }) => [start + 1, end]);
}
