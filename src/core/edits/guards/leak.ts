import { refusal, type Refusal } from '../edit';
import { fenceOn } from '../read/fence';
import { isDirective, isReplaceMarker, isSearchMarker } from '../read/markers';
import { isLoneClosingTag, opensReasoning } from '../read/reasoning';
import { isProseFile, significant } from '../text';

const isFileTag = (line: string): boolean => /^(?:<file(?:-\d+)? path="|<\/file(?:-\d+)?>$)/.test(line.trimEnd());

const MARKERS: ((line: string) => boolean)[] = [
  (line) => !line.startsWith(' ') && (isSearchMarker(line) || isReplaceMarker(line)),
  (line) => /^@@ -\d/.test(line),
  isDirective,
  isFileTag,
];

/** A document may show any of the formats in a code block of its own. */
function outsideFences(lines: readonly string[]): string[] {
  let inside = false;
  return lines.filter((line) => {
    if (fenceOn(line)) inside = !inside;
    return !inside;
  });
}

function isUnmarkedDiff(oldLines: readonly string[], newLines: readonly string[]): boolean {
  const original = new Set(significant(oldLines));
  const fresh = newLines.filter((line) => !original.has(line.trim()));
  const removes = fresh.some((line) => line.startsWith('-') && original.has(line.slice(1).trim()));
  return removes && fresh.some((line) => line.startsWith('+'));
}

/** Reply syntax, or reasoning, about to be written into a file that had none. */
export function leakIn(oldLines: readonly string[], newLines: readonly string[], path: string): Refusal | undefined {
  if (/\.(?:diff|patch)$/.test(path)) return undefined;
  const exposed = isProseFile(path) ? outsideFences(newLines) : newLines;
  const kinds = newLines.some(opensReasoning) ? MARKERS : [...MARKERS, isLoneClosingTag];
  for (const isMarker of kinds) {
    const line = (isMarker === isLoneClosingTag ? newLines : exposed).find(isMarker);
    if (line === undefined || oldLines.some(isMarker)) continue;
    const isOwnXml = line.startsWith('</file') && newLines.some((other) => /<file(?:>| (?!path="))/.test(other));
    if (!isOwnXml) return refusal(`the line ${JSON.stringify(line.slice(0, 80))} is reply syntax, inside a whole file`);
  }
  return isUnmarkedDiff(oldLines, newLines)
    ? refusal('the block reads like a diff, but has no diff header')
    : undefined;
}
