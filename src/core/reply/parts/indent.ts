import { sharedLines } from '../../text/differences';
import { theories } from '../apply/indent';
import { indentOf, isBlank } from '../text';

const indentsOf = (lines: readonly string[]): string[] => lines.filter((line) => !isBlank(line)).map(indentOf);

/**
 * Gives a block the indentation of the part that it replaces. Models write a method flush left, at another width, or
 * with only its first lines stripped. Of these readings, the one that puts most kept lines back where they were wins.
 */
export function restoreIndent(part: readonly string[], block: readonly string[]): string[] {
  const [actual, written] = [indentOf(part[0] ?? ''), indentOf(block[0] ?? '')];
  if (written === actual || part.includes(block[0] ?? '')) return [...block];
  const pairs = sharedLines(
    part.map((line) => line.trim()),
    block.map((line) => line.trim()),
  );
  // A line left of the part's edge is inside a string, and must not move.
  const pinned = new Set(
    pairs.flatMap(([old, fresh]) => (part[old] === block[fresh] && !part[old]?.startsWith(actual) ? fresh : [])),
  );
  const moved = (rule: (indent: string, at: number) => string | undefined): string[] =>
    block.map((line, at) =>
      isBlank(line) || pinned.has(at) ? line : (rule(indentOf(line), at) ?? indentOf(line)) + line.trimStart(),
    );
  const leadEnd = block.findIndex((line) => !isBlank(line) && indentOf(line) !== written);
  const readings = [
    ...theories({ written, actual }, indentsOf(block), indentsOf(part)).map(moved),
    moved((indent, at) => (at < leadEnd ? actual : indent)),
  ];
  const usual = new Set(indentsOf(part));
  const score = (lines: string[]): number =>
    pairs.filter(([old, fresh]) => part[old] === lines[fresh]).length +
    indentsOf(lines).filter((indent) => usual.has(indent)).length / (lines.length + 1);
  return readings.reduce((best, reading) => (score(reading) > score(best) ? reading : best));
}

/** Unindented definitions that a model put before or after a method. They belong outside the method's class. */
export function splitOffOuter(
  part: readonly string[],
  block: readonly string[],
): { inner: string[]; outer: string[][] } {
  const isFlush = (line: string): boolean => /^\S/.test(line);
  const first = block.findIndex((line) => !isBlank(line) && part.includes(line));
  if (part.some(isFlush) || first < 0 || block[first] !== part[0]) return { inner: [...block], outer: [] };
  const start = block.findLastIndex((_, at) => at <= first && isBlank(block[at - 1] ?? '.'));
  const head = start > 0 && isFlush(block[0] ?? '') ? start : 0;
  const flush = block.findIndex((line, at) => at > first && isFlush(line) && isBlank(block[at - 1] ?? ''));
  const tail = flush < 0 ? block.length : flush;
  return {
    inner: withoutBlankEdges(block.slice(head, tail)),
    outer: [block.slice(0, head), block.slice(tail)].map(withoutBlankEdges).filter(({ length }) => length > 0),
  };
}

export const withoutBlankEdges = (lines: readonly string[]): string[] =>
  lines.slice(
    Math.max(
      0,
      lines.findIndex((line) => !isBlank(line)),
    ),
    lines.findLastIndex((line) => !isBlank(line)) + 1,
  );
