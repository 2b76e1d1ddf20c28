// Tells a new version of a text from a piece of it by the lines that they share, where no syntax tree can tell.
import { indentOf, isBlank, significant, stemOf } from '../text';

const PART =
  /\b(?:(?:top|start|beginning|bottom|end) of (?:the|your) file|(?:relevant|changed|modified|updated) (?:part|section|portion|lines)s?|only the (?:part|change|function)s?|snippet|excerpt)\b/i;

export const announcesPart = (introduction: string): boolean => PART.test(introduction);

/** Whether `newLines` plainly is the same file over again, from its start to its end. */
export function isNewVersionOf(oldLines: readonly string[], newLines: readonly string[]): boolean {
  const [before, after] = [significant(oldLines).map(stemOf), significant(newLines).map(stemOf)];
  const [original, present] = [new Set(before), new Set(after)];
  if (before.filter((line) => present.has(line)).length * 2 < (before.length || 1)) return false;
  // An end of the file may be changed, but not missing.
  const hasEnd = (at: number): boolean => present.has(before.at(at) ?? '') || !original.has(after.at(at) ?? '');
  return after.length >= before.length * 0.75 && hasEnd(0) && hasEnd(-1);
}

const startsIndented = (lines: readonly string[]): boolean =>
  indentOf(lines.find((line) => !isBlank(line)) ?? '') !== '';

/** The fewer of the old text's ends the new one has, the less it may shrink. */
export function isFragment(oldLines: readonly string[], newLines: readonly string[]): boolean {
  const [before, after] = [significant(oldLines), significant(newLines)];
  const [original, present, stems] = [new Set(before), new Set(after), new Set(after.map(stemOf))];
  const keeps = (line = ''): boolean => stems.has(stemOf(line));
  const share = after.length / before.length;
  if (share < 1 && startsIndented(newLines) && !startsIndented(oldLines) && after[0] !== before[0]) return true;
  if (before.filter((line) => !present.has(line)).length < 3) return false;
  const keptEnds = [before[0], before.at(-1)].filter(keeps).length;
  if (keptEnds === 2) return share < 1 / 4;
  // A fragment is sent for the sake of a change in it, so it has both old and new lines.
  if (!before.some(keeps) || after.every((line) => original.has(line))) return share < 1 / 3;
  return share <= (keptEnds === 1 ? 0.5 : 0.7);
}
