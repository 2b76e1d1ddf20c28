import type { Intent } from '../../intent';
import { cutOff, newSide, refusal, textsOf, type BadBlock, type Edit, type Hunk } from '../edit';
import { isCutOff } from '../guards/cut-off';
import { fragmentIn } from '../guards/fragment';
import { leakIn } from '../guards/leak';
import { placeholderInFile } from '../guards/placeholder';
import { saysNoChanges } from '../read/markers';
import { pathInComment } from '../read/names';
import { Shown } from '../shown';
import { isBlank, isProseFile, parseDocument, sameLines, significant, withoutBom, type Document } from '../text';
import { align } from './align';
import { applySplices, splicesFor } from './splice';

type Whole = Extract<Edit, { kind: 'whole' }>;

function rewrite(document: Document, newLines: string[]): Document {
  const lines = newLines.map((line, at) => (at === 0 ? withoutBom(line) : line));
  if (document.endings.every((ending) => ending === document.usualEnding)) {
    return { ...document, lines, endings: lines.map(() => document.usualEnding) };
  }
  return applySplices(document, splicesFor({ lines: align(document.lines, lines) }, document, 0));
}

export function create(hunk: Hunk, path: string, existing: Document): Document | BadBlock {
  if (hunk.lines.some(({ sign, text }) => sign === '-' || (sign === ' ' && text !== ''))) {
    return refusal('every line of a new file must start with +');
  }
  const lines = textsOf(newSide(hunk));
  if (sameLines(existing.lines, lines)) return existing;
  if (!existing.lines.every(isBlank)) return refusal('the block creates a file that already exists; edit it instead');
  const added: Hunk = { ...hunk, lines: hunk.lines.map((line) => ({ ...line, sign: '+' })) };
  const empty = { ...parseDocument(''), bom: existing.bom };
  const problem = isCutOff(added) ?? (hunk.fromGit ? undefined : placeholderInFile([], lines, path));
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

/** A first line that only names the file, in a comment, is the block's label unless somebody wants it in the file. */
function withoutPathComment(edit: Whole, before: Document, intent: Intent): Whole {
  const [first = '', second = '.'] = edit.lines;
  const named = isProseFile(edit.path) ? undefined : pathInComment(first, new Shown(new Map([[edit.path, '']])));
  const isLabel = named !== undefined && `/${edit.path}`.endsWith(`/${named}`) && !before.lines.includes(first);
  if (!isLabel || intent.text === '' || intent.spells(first) || /\b(?:path|header|name)\b/i.test(intent.text))
    return edit;
  return { ...edit, lines: edit.lines.slice(isBlank(second) && !isBlank(before.lines[0] ?? '.') ? 2 : 1) };
}

export function rewriteChecked(
  written: Whole,
  before: Document,
  intent: Intent,
  moved: (line: string) => boolean,
): Document | BadBlock {
  const edit = withoutPathComment(written, before, intent);
  if (before.lines.length > 0 && saysNoChanges(edit.lines)) return before;
  return (
    leakIn(before.lines, edit.lines, edit.path) ??
    placeholderInFile(before.lines, edit.lines, edit.path) ??
    fragmentIn(before.lines, edit.lines, { moved, intent, guessed: !!edit.guessed }) ??
    rewrite(before, edit.lines)
  );
}
