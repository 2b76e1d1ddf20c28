// Creates, deletes or rewrites a whole file.
import { cutOff, newSide, refusal, textsOf, type BadBlock, type Hunk, type Whole } from '../edit';
import { isCutOff } from '../guards/cut-off';
import { isFragment, isNewVersionOf } from '../guards/fragment';
import { placeholderIn } from '../guards/placeholder';
import { saysNoChanges } from '../read/markers';
import type { Shown } from '../shown';
import { isBlank, parseDocument, sameLines, significant, withoutBom, type Document } from '../text';
import { align } from './align';
import { applySplices, splicesFor } from './splice';

function rewrite(document: Document, newLines: string[]): Document {
  const lines = newLines.map((line, at) => (at === 0 ? withoutBom(line) : line));
  if (document.endings.every((ending) => ending === document.usualEnding)) {
    return { ...document, lines, endings: lines.map(() => document.usualEnding) };
  }
  return applySplices(document, splicesFor({ lines: align(document.lines, lines) }, document, 0));
}

export function createFile(hunk: Hunk, path: string, existing: Document): Document | BadBlock {
  if (hunk.lines.some(({ sign, text }) => sign === '-' || (sign === ' ' && text !== ''))) {
    return refusal('every line of a new file must start with +');
  }
  const lines = textsOf(newSide(hunk));
  if (sameLines(existing.lines, lines)) return existing;
  if (!existing.lines.every(isBlank)) return refusal('the block creates a file that already exists; edit it instead');
  const added: Hunk = { ...hunk, lines: hunk.lines.map((line) => ({ ...line, sign: '+' })) };
  const empty = { ...parseDocument(''), bom: existing.bom };
  const problem = isCutOff(added) ?? (hunk.fromGit ? undefined : placeholderIn([], lines, path));
  return problem ?? applySplices(empty, splicesFor(added, empty, 0));
}

export function checkDeletion(hunk: Hunk | undefined, path: string, shown: Shown): BadBlock | undefined {
  if (!hunk || !shown.has(path)) return undefined;
  const isPartial = hunk.lines.length < shown.document(path).lines.length;
  if (hunk.tail && isPartial) return cutOff('it ends before the last line of the deleted file');
  const keepsLines = hunk.lines.some(({ sign, text }) => sign !== '-' && text !== '');
  const quotesFile = significant(textsOf(hunk.lines)).every((line) => shown.holdsLine(path, line));
  return quotesFile && !keepsLines
    ? undefined
    : refusal('the lines given for the deleted file are not the ones it holds');
}

/** Lines that have `moved` to another file are not missing from this one. */
export function rewriteFile(edit: Whole, before: Document, moved: (line: string) => boolean): Document | BadBlock {
  const { lines, path, guessed, isWhole } = edit;
  if (before.lines.length > 0 && saysNoChanges(lines)) return before;
  const placeholder = placeholderIn(before.lines, lines, path);
  if (placeholder || before.lines.every(isBlank)) return placeholder ?? rewrite(before, lines);
  if (lines.every(isBlank)) return refusal('the block is empty; to delete the file, write "*** Delete File: path"');
  const present = new Set(significant(lines));
  const staying = before.lines.filter((line) => isBlank(line) || present.has(line.trim()) || !moved(line.trim()));
  if (guessed ? isNewVersionOf(staying, lines) : isWhole || !isFragment(staying, lines)) return rewrite(before, lines);
  return refusal(
    `the block (${lines.length} lines) may be only a part of the file (${before.lines.length} lines); ` +
      'send the whole file under a line with just its path, or use SEARCH/REPLACE blocks',
  );
}
