import { newSide, refusal, textsOf, type Edit, type Hunk, type Numbered, type Refusal } from '../edit';
import { isCutOff } from '../guards/cut-off';
import { fragmentIn } from '../guards/fragment';
import { leakIn } from '../guards/leak';
import { placeholderInFile } from '../guards/placeholder';
import type { Shown } from '../shown';
import { parseDocument, printDocument, significant, withoutBom, type Document } from '../text';
import { align } from './align';
import { Draft } from './draft';
import { applySplices, splicesFor } from './splice';

export interface Target {
  path: string;
  /** The shown file it starts from: itself, the file it was renamed or copied from, or none. */
  source: string | undefined;
  edits: Numbered<Edit>[];
}

export interface Surroundings {
  shown: Shown;
  /** Whether the reply writes this line into some other file, as when it moves code. */
  movesLine: (line: string, from: string) => boolean;
}

export interface Outcome {
  text: string | null;
  problems: Numbered<Refusal>[];
}

export const NOT_SHOWN = 'the file was not shown, so it cannot be edited';

function rewrite(document: Document, newLines: string[]): Document {
  const lines = newLines.map((line, at) => (at === 0 ? withoutBom(line) : line));
  if (document.endings.every((ending) => ending === document.usualEnding)) {
    return { ...document, lines, endings: lines.map(() => document.usualEnding) };
  }
  return applySplices(document, splicesFor({ lines: align(document.lines, lines) }, document, 0));
}

function create(hunk: Hunk, path: string, existing: Document): Document | Refusal {
  if (hunk.lines.some(({ sign, text }) => sign === '-' || (sign === ' ' && text !== ''))) {
    return refusal('every line of a new file must start with +');
  }
  const lines = textsOf(newSide(hunk));
  if (existing.lines.join('\n') === lines.join('\n') && existing.lines.length === lines.length) return existing;
  if (significant(existing.lines).length > 0)
    return refusal('the block creates a file that already exists; edit it instead');
  const added: Hunk = { ...hunk, lines: hunk.lines.map((line) => ({ ...line, sign: '+' })) };
  const empty = parseDocument('');
  const problem = isCutOff(added, [], 0) ?? (hunk.fromGit ? undefined : placeholderInFile([], lines, path));
  return problem ?? applySplices(empty, splicesFor(added, empty, 0));
}

function checkDeletion(hunk: Hunk | undefined, path: string, shown: Shown): Refusal | undefined {
  if (!hunk || !shown.has(path)) return undefined;
  const { length } = shown.document(path).lines;
  if (hunk.shortfall && hunk.lines.length < length) return isCutOff(hunk, [], -Infinity);
  const keepsLines = hunk.lines.some(({ sign, text }) => sign !== '-' && text !== '');
  const quotesFile = significant(textsOf(hunk.lines)).every((line) => shown.holdsLine(path, line));
  return quotesFile && !keepsLines
    ? undefined
    : refusal('the lines given for the deleted file are not the ones it holds');
}

/** The text that a whole file or a creation puts in place of `before`. */
function replace(edit: Edit, before: Document, target: Target, { movesLine }: Surroundings): Document | Refusal {
  const { path, source = path } = target;
  if (edit.kind === 'create') return create(edit.hunk, path, before);
  if (edit.kind !== 'whole') return before;
  const moved = (line: string): boolean => movesLine(line, path);
  return (
    leakIn(before.lines, edit.lines, source) ??
    placeholderInFile(before.lines, edit.lines, path) ??
    fragmentIn(before.lines, edit.lines, { moved, guessed: !!edit.guessed }) ??
    rewrite(before, edit.lines)
  );
}

/** Applies every block about one file. */
export function applyToFile(target: Target, surroundings: Surroundings): Outcome {
  const { path, source, edits } = target;
  const { shown } = surroundings;
  const problems: Numbered<Refusal>[] = [];
  const report = ({ block }: Numbered<Edit>, problem: Refusal | undefined): void => {
    if (problem) problems.push({ ...problem, path, block });
  };
  const deletion = edits.find((edit) => edit.kind === 'delete');
  const original = source === undefined ? parseDocument('') : shown.document(source);
  let draft = source === undefined || deletion ? undefined : new Draft(path, original, shown.matcher(source));
  let written: string | undefined;
  let lastHunk: Numbered<Edit> | undefined;

  for (const edit of edits) {
    if (edit.kind === 'delete') {
      const contradicts = written !== undefined || source !== (shown.has(path) ? path : undefined);
      report(
        edit,
        contradicts ? refusal('the reply both writes and deletes the file') : checkDeletion(edit.hunk, path, shown),
      );
    } else if (edit.kind === 'hunk') {
      report(
        edit,
        draft ? draft.apply(edit.hunk) : refusal(deletion ? 'the reply both edits and deletes the file' : NOT_SHOWN),
      );
      lastHunk = edit;
    } else if (edit.kind === 'whole' || edit.kind === 'create') {
      const result = replace(
        edit,
        deletion && edit.kind === 'create' ? parseDocument('') : original,
        target,
        surroundings,
      );
      if ('kind' in result) report(edit, result);
      const document = 'kind' in result ? original : result;
      const text = printDocument(document);
      const earlier = lastHunk && draft ? printDocument(draft.result()) : written;
      if (earlier !== undefined && earlier !== text && !('kind' in result)) {
        report(edit, refusal('an earlier block gives this file a different text; send one whole file, or only edits'));
      }
      written = text;
      draft = new Draft(path, document);
    } else if (!draft) report(edit, refusal(NOT_SHOWN));
  }
  if (lastHunk) report(lastHunk, draft?.doubt());
  return { text: draft ? printDocument(draft.result()) : null, problems };
}
