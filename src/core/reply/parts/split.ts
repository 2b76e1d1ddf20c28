import { indentOf, isBlank, significant, stemOf } from '../text';
import { isCloser, isEllipsis } from './trim';

interface Trace {
  part: number;
  /** The block's lines that only this part has. */
  hits: number[];
  /** The share of the part's own lines that the block has. */
  share: number;
}

const keyOf = (line: string): string => stemOf(line.trim());

function tracesOf(
  block: readonly string[],
  parts: readonly (readonly string[])[],
  key: (line: string) => string,
): Trace[] {
  const keys = parts.map((lines) => new Set(significant(lines).map(key)));
  return keys.map((own, part) => {
    const marks = new Set([...own].filter((line) => keys.every((other) => other === own || !other.has(line))));
    const hits = block.flatMap((line, at) => (marks.has(key(line)) ? at : []));
    return { part, hits, share: new Set(hits.map((at) => key(block[at] ?? ''))).size / (marks.size || 1) };
  });
}

/** The line, after `floor` and up to `hit`, at which the text for a part begins. */
function startOfPart(block: readonly string[], part: readonly string[], floor: number, hit: number): number {
  const own = part.find((line) => keyOf(line) === keyOf(block[hit] ?? '')) ?? '';
  const top = indentOf(block[hit] ?? '').length - indentOf(own).length + indentOf(part[0] ?? '').length;
  const isTop = (at: number): boolean => {
    const line = block[at] ?? '';
    return !isBlank(line) && !isCloser(line) && indentOf(line).length <= top;
  };
  for (let at = hit; at > floor; at--) {
    const above = block[at - 1] ?? '';
    if (isTop(at) && (isBlank(above) || isEllipsis(above) || !isTop(at - 1))) return at;
  }
  return Math.min(floor + 1, hit);
}

/** Which lines of a block answer for which part, by the part's index. Undefined where that is not clear. */
export function splitAmongParts(
  block: readonly string[],
  parts: readonly (readonly string[])[],
): Map<number, string[]> | undefined {
  if (parts.length === 1) return new Map([[0, [...block]]]);
  const exact = tracesOf(block, parts, (line) => line.trim());
  const traces = tracesOf(block, parts, keyOf).map((trace, at) =>
    (exact[at]?.share ?? 0) > trace.share ? (exact[at] ?? trace) : trace,
  );
  const opensLike = ({ part, hits }: Trace): boolean =>
    hits.some((at) => keyOf(block[at] ?? '') === keyOf(significant(parts[part] ?? [])[0] ?? ''));
  const present = traces
    .filter((trace) => trace.share >= 0.5 || opensLike(trace))
    .sort((a, b) => (a.hits[0] ?? 0) - (b.hits[0] ?? 0));
  if (present.length === 0) return undefined;

  const starts = [0];
  for (const [index, { part, hits }] of present.entries()) {
    const earlier = present[index - 1];
    if (!earlier) continue;
    const floor = earlier.hits.findLast((at) => at < (hits[0] ?? 0)) ?? 0;
    // Most of one part's lines below the start of the next means that the two are mixed.
    if (earlier.hits.filter((at) => at > floor).length * 2 > earlier.hits.length) return undefined;
    starts.push(startOfPart(block, parts[part] ?? [], floor, hits[0] ?? 0));
  }
  return new Map(present.map(({ part }, index) => [part, block.slice(starts[index], starts[index + 1])]));
}
