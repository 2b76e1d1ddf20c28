import { indentOf, isBlank, significant } from '../text';
import type { LineRange } from '../../text/lines';
import { bracketDepth, importAt, importsOf, type Import } from './imports';
import { enclosingLines } from '../../view/surroundings';

/** A part in its file. */
export interface Site {
  path: string;
  lines: readonly string[];
  range: LineRange;
}

export const linesOfPart = ({ lines, range }: Site): string[] => lines.slice(range[0] - 1, range[1]);

export const isCloser = (line: string): boolean => /^\s*(?:[)\]}]+[;,]?|end)\s*$/.test(line);

/** Dots that stand for the rest of the file, bare or in a comment. */
export const isEllipsis = (line: string): boolean =>
  /^\s*(?:(?:\.{3}|…)\s*$|(?:#|\/\/|--|\/\*|<!--) ?[([]?(?:\.{3}|…|(?:the )?rest of (?:the )?(?:file|class|code|module)))/i.test(
    line,
  );

const solid = (lines: readonly string[]): string[] => lines.flatMap((line) => line.trim() || []);
const depthOf = (lines: readonly string[]): number => lines.reduce((sum, line) => sum + bracketDepth(line), 0);
const startsWith = (lines: readonly string[], run: readonly string[]): boolean =>
  run.every((line, at) => lines[at] === line);

/** How many of the block's first lines repeat the end of `before`, unless the part itself starts with them. */
function repeatedLines(block: readonly string[], before: readonly string[], part: readonly string[]): number {
  const [written, above] = [solid(block), solid(before)];
  for (let count = Math.min(written.length - 1, above.length); count > 0; count--) {
    if (written[0] !== above[above.length - count]) continue;
    const run = above.slice(-count);
    if (!startsWith(written, run) || significant(run).length === 0 || startsWith(solid(part), run)) continue;
    let left = count;
    return block.findIndex((line) => !isBlank(line) && --left === 0) + 1;
  }
  return 0;
}

/** Takes the imports off the top of a block, unless the part is where the file keeps its imports. */
export function withoutImports(site: Site, block: readonly string[]): { lines: string[]; imports: Import[] } {
  const { path, lines, range } = site;
  const part = linesOfPart(site);
  const holdsImports = range[0] <= (importsOf(path, lines).at(-1)?.end ?? 1);
  if (holdsImports || importAt(path, solid(part), 0)) return { lines: [...block], imports: [] };
  const isHeader = (line: string): boolean => /^(?:package|module) /.test(line) && lines.includes(line);
  const imports: Import[] = [];
  let end = 0;
  for (let at = 0; at < block.length; at++) {
    const found = importAt(path, block, at);
    if (found) imports.push(found);
    else if (isBlank(block[at] ?? '')) continue;
    else if (!isHeader(block[at] ?? '')) break;
    end = found?.end ?? at + 1;
    at = end - 1;
  }
  const rest = block.slice(end);
  return {
    lines:
      end > 0
        ? rest.slice(
            Math.max(
              0,
              rest.findIndex((line) => !isBlank(line)),
            ),
          )
        : rest,
    imports,
  };
}

const wordsOf = (line: string): string[] => line.match(/[\w$]+/g) ?? [];

/** The line itself, or the same header with less in it, as `class A:` is to `class A(B):`. */
function restates(written: string, header: string): boolean {
  const [words, own] = [wordsOf(written), wordsOf(header)];
  return words.length >= Math.min(2, own.length) && words.length > 0 && startsWith(own, words);
}

/** Leaves of a block only what answers for the part: no imports, enclosing lines or neighbours. */
export function withoutSurroundings(site: Site, block: readonly string[]): { lines: string[]; imports: Import[] } {
  const { lines, range } = site;
  const part = linesOfPart(site);
  const own = new Set(solid(part));
  const isFiller = (line: string | undefined): boolean =>
    line !== undefined && (isBlank(line) || (isEllipsis(line) && !own.has(line.trim())));
  const above = lines.slice(0, range[0] - 1);
  const { lines: rest, imports } = withoutImports(site, block.slice(repeatedLines(block, above, part)));
  rest.splice(0, repeatedLines(rest, above, part));

  let opened = 0;
  for (const header of enclosingLines(lines, range).map((at) => lines[at] ?? '')) {
    while (isFiller(rest[0])) rest.shift();
    if (own.has(rest[0]?.trim() ?? '') || !restates(rest[0] ?? '', header)) continue;
    rest.shift();
    opened += 1;
  }
  while (isFiller(rest[0])) rest.shift();

  const below = lines.slice(range[1]);
  rest.length -= repeatedLines(rest.toReversed(), below.toReversed(), part.toReversed());
  let spare = Math.max(
    opened,
    solid(below)
      .concat('.')
      .findIndex((line) => !isCloser(line)),
  );
  // Dots inside the last block stand for some of the part's own lines, which is the placeholder guard's to refuse.
  const isOutside = (line: string): boolean => isBlank(line) || indentOf(line).length <= indentOf(rest[0] ?? '').length;
  for (let last; (last = rest.at(-1)) !== undefined; rest.pop()) {
    const closesOuter = isCloser(last) && depthOf(rest) < depthOf(part) && spare-- > 0;
    if (!closesOuter && !(isFiller(last) && isOutside(last))) break;
  }
  return { lines: rest, imports };
}

const LONGEST_COINCIDENCE = 3;

/** A line of the block that belongs to the file outside the part, which the block would then hold twice. */
export function strayLine(site: Site, block: readonly string[]): string | undefined {
  const { lines, range } = site;
  const own = new Set(solid(linesOfPart(site)));
  const outside = new Set(
    [...lines.slice(0, range[0] - 1), ...lines.slice(range[1])].filter((line) => !own.has(line.trim())),
  );
  const top = indentOf(lines[range[0] - 1] ?? '').length;
  const isDefinition = (line: string, at: number): boolean =>
    indentOf(line).length <= top &&
    /\w\s*\(|^\s*(?:export )?class /.test(line) &&
    !/^\s*(?:if|for|while|with|switch|@)/.test(line) &&
    indentOf(block[at + 1] ?? '').length > top &&
    lines.indexOf(line) === lines.lastIndexOf(line);
  const written = block.filter((line) => significant([line]).length > 0);
  const edges = [written, written.toReversed()].map((run) => run.slice(0, LONGEST_COINCIDENCE + 1));
  return (
    block.find((line, at) => outside.has(line) && isDefinition(line, at)) ??
    edges.find((run) => run.length > LONGEST_COINCIDENCE && run.every((line) => outside.has(line)))?.[0]
  );
}
