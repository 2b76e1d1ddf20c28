// Recognises the lines that open and close each reply format.
import { isPatchFile } from '../text';
import { skipBlanks, type Cursor, type Fence } from './cursor';
import { closes, fenceLanguage } from './fence';
import { pathInComment, pathOnLine } from './names';

export const isSearchMarker = (line: string): boolean =>
  /^(?:<{4,12} ?(?:SEARCH|ORIGINAL)>?|-{5,12} SEARCH)$/i.test(line.trim());
export const isReplaceMarker = (line: string): boolean =>
  /^(?:>{4,12} ?(?:REPLACE|UPDATED)|\+{5,12} REPLACE)$/i.test(line.trim());
export const isDirective = (line: string): boolean =>
  /^\*\*\* ?(?:Begin Patch|(?:Add|Update|Delete|Rename|Move) File:|Replace Text:)/i.test(line);
export const isHunkHeader = (line: string): boolean => /^@@(?:$|[ @-])/.test(line);
export const isDiffFence = (fence: Fence | undefined): boolean =>
  !!fence && /^(?:u?diff|patch)$/.test(fenceLanguage(fence));

export const isFileHeader = (lines: readonly string[], at: number): boolean =>
  !!lines[at]?.startsWith('--- ') && !!lines[at + 1]?.startsWith('+++ ');

export const startsDiff = (lines: readonly string[], at: number): boolean =>
  !!lines[at]?.startsWith('diff --git ') || isFileHeader(lines, at);

export function startsStringArray(lines: readonly string[], at: number): boolean {
  const line = lines[at]?.trim() ?? '';
  const opening = line === '[' ? line + (lines[skipBlanks(lines, at + 1)]?.trim() ?? '"') : line;
  return /^\[\s*(?:"|\]$)/.test(opening);
}

const DEBRIS =
  /^(?:<{4}|>{4}|@@ ?-\d|\+\+\+ \S|--- (?:a\/|\/dev\/null)|Binary files .* differ|<\/?file(?:-\d+)?[ >]|[-*`> ]{0,6}\*\*\* ?(?:Begin|End|Add|Update|Delete|Rename|Move|Replace) (?:Patch|File|to|Text|Symbol)\b)/i;
const BLOCK_OPENINGS = [
  '```',
  '<<<<',
  '<file ',
  'diff --git ',
  '*** Begin Patch',
  '*** Delete File:',
  '*** Rename File:',
  '*** Replace Text:',
];

/** A piece of some format that no parser took: there was a block here, and it is broken. */
export function isDebris(line: string, isLast: boolean): boolean {
  const text = line.trim();
  return (
    DEBRIS.test(text) ||
    isReplaceMarker(text) ||
    (isLast && text !== '***' && BLOCK_OPENINGS.some((opening) => opening.startsWith(text)))
  );
}

export function saysNoChanges(lines: readonly string[]): boolean {
  const words = lines.length < 10 ? lines.join(' ').replace(/[\s*_`"'#>.!()[\]]+/g, ' ') : '';
  return /^no changes?(?: (?:needed|required|necessary))?$/i.test(words.trim());
}

export const looksLikeCode = (line: string): boolean =>
  /[;{]$|^[\w.]+ ?= |^[\w.]+\(.*\)$|^(?:def|import|from|class|function|export|const|package|#include) /.test(
    line.trim(),
  );

/** What may stand beside edits inside their fence: a shell wrapper, a comment, a diff's preamble. */
export const isWrapping = (line: string): boolean =>
  /^(?:.{0,80}\b(?:apply_?patch|git apply|patch -p)|[A-Z_-]+$|\.{3}|…|#|\/\/|diff |index |Index: |={9}|Only in )/.test(
    line.trim(),
  );

function isItselfAPatch({ name, shown }: Cursor): boolean {
  if (!name || name.guessed) return false;
  const { lines } = shown.document(name.path);
  return isPatchFile(name.path) || startsDiff(lines, 0) || isDirective(lines[0] ?? '');
}

/** Whether the fence at the cursor wraps edits, as opposed to the text of a file. */
export function holdsEdits(cursor: Cursor, fence: Fence): boolean {
  const { lines, shown, name } = cursor;
  const first = skipBlanks(lines, cursor.at + 1);
  const firstLine = lines[first] ?? '';
  if (closes(fence, firstLine)) return false;
  const path = pathOnLine(firstLine, shown) ?? pathInComment(firstLine, shown);
  const isNamed = name !== undefined && !name.guessed;
  const hasPreamble = path !== undefined || (isWrapping(firstLine) && (!isNamed || !firstLine.startsWith('#')));
  const starts = hasPreamble ? [first, skipBlanks(lines, first + 1)] : [first];
  if (starts.some((at) => isSearchMarker(lines[at] ?? ''))) return true;
  if (isItselfAPatch(cursor))
    return starts.some((at) => lines[at]?.startsWith('--- ') && lines[at].endsWith(`/${name?.path}`));
  if (!isNamed && path !== undefined && startsStringArray(lines, starts[1] ?? first)) return true;
  if (isDiffFence(fence)) return true;
  return starts.some((at) => startsDiff(lines, at) || isHunkHeader(lines[at] ?? '') || isDirective(lines[at] ?? ''));
}
