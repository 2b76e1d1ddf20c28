// Finds what is shown around a part: the lines that enclose it, and imports.
import { readImport } from '../reply/blocks/imports';
import { linesAt } from '../reply/blocks/source';
import { indentOf, isBlank, parseDocument, wordsOf } from '../reply/text';
import { mergeRanges, overlaps, type LineRange } from '../text/lines';
import { shownRanges, type Extent } from './extent';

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

/** The unindented imports outside a writable file's parts that are worth showing beside them. */
export function importsBeside(file: Extent): LineRange[] {
  const parts = shownRanges(file);
  if (!parts || file.readOnly || !file.imports?.length) return [];
  const { lines } = parseDocument(file.text);
  const sizeOf = (range: LineRange): number => linesAt(lines, range).join('').replace(/\s+/g, ' ').length;
  const outside = file.imports.filter(
    (range) => /^\S/.test(lines[range[0] - 1] ?? '') && !parts.some((part) => overlaps(part, range)),
  );
  const words = new Set(parts.flatMap((part) => linesAt(lines, part).flatMap(wordsOf)));
  const isUsed = (range: LineRange): boolean =>
    readImport(linesAt(lines, range)).names.some((name) => words.has(wordsOf(name).at(-1) ?? ''));
  const isSmall = outside.reduce((sum, range) => sum + sizeOf(range), 0) <= IMPORT_CHARS;
  let room = IMPORT_CHARS * 2;
  return mergeRanges(
    outside.filter((range) => (isSmall || isUsed(range)) && sizeOf(range) <= room && (room -= sizeOf(range)) >= 0),
  );
}

/** The parts, and the imports that are shown beside them. Undefined for a file that is shown whole. */
export const editableRanges = (file: Extent): LineRange[] | undefined =>
  file.ranges && mergeRanges([...file.ranges, ...importsBeside(file)]);
