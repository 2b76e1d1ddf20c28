import { refusal, type BadBlock } from '../edit';
import { fenceOn } from '../read/fence';
import { isDirective, isReplaceMarker, isSearchMarker } from '../read/markers';
import { isLoneClosingTag, opensReasoning } from '../read/reasoning';
import { isPatchFile, isProseFile, significant } from '../text';

const isFileTag = (line: string): boolean => /^(?:<file(?:-\d+)? path="|<\/file(?:-\d+)?>$)/.test(line.trimEnd());

const MARKERS: ((line: string) => boolean)[] = [
  (line) => !line.startsWith(' ') && (isSearchMarker(line) || isReplaceMarker(line)),
  (line) => /^@@ -\d/.test(line),
  isDirective,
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

export const leaked = (line: string): BadBlock =>
  refusal(`the line ${JSON.stringify(line.slice(0, 80))} is reply syntax, and would be written into the file`);

function markerIn(
  oldLines: readonly string[],
  newLines: readonly string[],
  isMarker: (line: string) => boolean,
): BadBlock | undefined {
  const line = newLines.find(isMarker);
  if (line === undefined || oldLines.some(isMarker)) return undefined;
  return leaked(line);
}

/** The prompt's file tags, or the end of the model's reasoning, among lines for a file that had neither. */
export function tagIn(oldLines: readonly string[], newLines: readonly string[]): BadBlock | undefined {
  const isOwnXml = newLines.some((line) => /<file(?:>| (?!path="))/.test(line));
  return (
    (isOwnXml ? undefined : markerIn(oldLines, outsideFences(newLines), isFileTag)) ??
    (newLines.some(opensReasoning) ? undefined : markerIn(oldLines, newLines, isLoneClosingTag))
  );
}

/** Any reply syntax in what claims to be a whole file. */
export function leakIn(oldLines: readonly string[], newLines: readonly string[], path: string): BadBlock | undefined {
  if (isPatchFile(path)) return undefined;
  const exposed = isProseFile(path) ? outsideFences(newLines) : newLines;
  return (
    tagIn(oldLines, newLines) ??
    MARKERS.map((isMarker) => markerIn(oldLines, exposed, isMarker)).find(Boolean) ??
    (isUnmarkedDiff(oldLines, exposed) ? refusal('the block reads like a diff, but has no diff header') : undefined)
  );
}
