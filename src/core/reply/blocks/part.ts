// Places a block as the new text of one shown part, exactly as it is written.
import type { LineRange } from '../../text/lines';
import { enclosingLines } from '../../view/surroundings';
import { refusal, type BadBlock } from '../edit';
import { isFragment } from '../guards/fragment';
import { indentOf, isBlank, quoteLine, sameLines, significant } from '../text';
import { linesAt, OUTSIDE, trimBlankLines, trimRange, USE_EDITS, type Replacement, type Source } from './source';

/** The only part, or the only one that starts as the block does, or the only one that it shares a line with. */
function choosePart({ lines, parts = [], readOnlyParts }: Source, block: readonly string[]): LineRange | undefined {
  const all = [...parts, ...readOnlyParts].map((range) => trimRange(lines, range));
  const written = new Set(significant(block));
  return [
    all,
    all.filter(([first]) => lines[first - 1] === block[0]),
    all.filter((range) => significant(linesAt(lines, range)).some((line) => written.has(line))),
  ].find(({ length }) => length === 1)?.[0];
}

/** The lines that a short block stands for, if its first and last line occur once in the part and none is dropped. */
function findExcerpt(part: readonly string[], start: number, block: readonly string[]): LineRange | undefined {
  const [first = -1, last = -1] = [block[0] ?? '', block.at(-1) ?? ''].map((line) =>
    significant([line]).length > 0 && part.indexOf(line) === part.lastIndexOf(line) ? part.indexOf(line) : -1,
  );
  const dropsLines = significant(part.slice(first, last + 1)).length > significant(block).length;
  return first < 0 || last <= first || dropsLines ? undefined : [start + first, start + last];
}

/** A line of the block that may be a copy of the text around the part, or that would take that text into its body. */
function findStrayLine({ lines }: Source, range: LineRange, block: readonly string[]): string | undefined {
  const part = linesAt(lines, range);
  const [above, below] = [lines.slice(0, range[0] - 1), lines.slice(range[1])].map(trimBlankLines);
  const headers = enclosingLines(lines, range).map((at) => lines[at]);
  const gains = (line: string | undefined): boolean =>
    block.filter((own) => own === line).length > part.filter((own) => own === line).length;
  const [first, last] = [block[0], block.at(-1)];
  if ([above?.at(-1), ...headers].includes(first) && gains(first)) return first;
  const depth = Math.min(indentOf(part[0] ?? '').length, indentOf(below?.[0] ?? '').length);
  const outdented = block.find((line) => !isBlank(line) && indentOf(line).length < depth && !part.includes(line));
  const from = block.lastIndexOf(below?.[0] ?? '\n');
  const runsOn =
    from >= 0 && last !== part.at(-1) && sameLines(block.slice(from), below?.slice(0, block.length - from) ?? []);
  const definesHidden = (line: string, at: number): boolean =>
    at > 0 &&
    isBlank(block[at - 1] ?? '') &&
    indentOf(line) === indentOf(part[0] ?? '') &&
    /\w\(.*[:{]$/.test(line) &&
    gains(line) &&
    !!(above?.includes(line) || below?.includes(line));
  return outdented ?? (runsOn && gains(block[from]) ? block[from] : block.find(definesHidden));
}

/** `isWhole` says that the syntax tree has shown the block to be no fragment. */
export function placeInPart(source: Source, written: readonly string[], isWhole: boolean): Replacement[] | BadBlock {
  const block = trimBlankLines(written);
  const range = choosePart(source, block);
  if (!range) return refusal('it is unclear which part the block replaces; give each changed part in its own block');
  const part = linesAt(source.lines, range);
  if (sameLines(part, block)) return [];
  if (source.readOnlyParts.some(([first, last]) => first <= range[0] && range[1] <= last))
    return refusal(`lines ${range.join('-')} are read-only`);
  if (block.length === 0) return [{ range, lines: [] }];
  const advice = `write all ${part.length} lines of the part, starting with ${quoteLine(part[0] ?? '')}, or ${USE_EDITS}`;
  const isShifted = indentOf(block[0] ?? '') !== indentOf(part[0] ?? '');
  if (isShifted || (!isWhole && isFragment(part, block))) {
    const excerpt = findExcerpt(part, range[0], block);
    if (excerpt) return [{ range: excerpt, lines: block }];
    return refusal(
      `the block ${isShifted ? 'is not indented as the part is' : 'may be only a piece of the part'}; ${advice}`,
    );
  }
  const stray = findStrayLine(source, range, block);
  return stray === undefined
    ? [{ range, lines: block }]
    : refusal(`the line ${quoteLine(stray)} is outside the part; ${OUTSIDE}`);
}
