import { isBlank, significant } from '../reply/text';
import type { LineRange } from '../text/lines';
import { linesOfPart, type Site } from '../reply/parts/trim';

/**
 * The lines of a part that a short block is the new version of. A small model often writes only those. It counts only
 * where both ends of the block are lines that the part has once, and nothing between them is left out.
 */
export function excerptOf(site: Site, block: readonly string[]): LineRange | undefined {
  const part = linesOfPart(site);
  const onlyPlaceOf = (line = ''): number => {
    const places = part.flatMap((own, at) => (own === line ? at : []));
    return places.length === 1 && significant([line]).length > 0 ? (places[0] ?? -1) : -1;
  };
  const [first, last] = [onlyPlaceOf(block[0]), onlyPlaceOf(block.at(-1))];
  const count = (lines: readonly string[]): number => lines.filter((line) => !isBlank(line)).length;
  const isWhole = first === 0 && last === part.length - 1;
  if (first < 0 || last <= first || isWhole || count(part.slice(first, last + 1)) > count(block)) return undefined;
  return [site.range[0] + first, site.range[0] + last];
}
