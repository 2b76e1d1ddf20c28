import type { Difference, Span } from '../../text/differences';
import type { Problem } from '../../reply/result';
import { ownName } from '../../syntax/definitions';
import { linesNamed, quoted } from '../quote';
import {
  codeIn,
  isBlankIn,
  positionsIn,
  substanceOf,
  textIn,
  type Comparison,
  type Respelling,
  type Side,
} from './comparison';
import { holderOf, type Concern } from './concern';
import { likeness } from './likeness';
import { followers, hangers } from './shifts';
import { essenceOfLine, withoutTrailingComment } from './spelling';

/** Old lines to put back in place of new ones. */
export interface Mend extends Difference {
  what: 'respelt' | 'comment' | 'blank' | 'code';
}

const INDENTATION_COUNTS = /\.(?:py[iw]?|ya?ml|hs|md|rst|nim|coffee|sass|pug|fs)$/i;
const DOCUMENTATION = /^\s*(?:[ru]?"""|[ru]?'''|\/\*\*|\/\/\/|-- \||#!)/;
const PASSING_REMARK = /\b(?:TODO|FIXME|XXX|HACK|noqa|type: ?ignore|eslint-\w+|@ts-\w+|pragma|nolint|istanbul|c8)\b/;

const asHunk = ({ old, fresh }: Respelling): Difference => ({
  old: { start: old, end: old + 1 },
  fresh: { start: fresh, end: fresh + 1 },
});

function isAskedFor(concern: Concern, { before, after }: Comparison, line: Respelling): boolean {
  const { intent } = concern;
  const text = before.lines[line.old] ?? '';
  if (line.kind === 'comment') return intent.concernsComments || PASSING_REMARK.test(text) || concern.singlesOut(text);
  const marksIn = (own = ''): number => own.split('`').length;
  if (intent.concernsComments && marksIn(text) !== marksIn(after.lines[line.fresh])) return true;
  if (line.kind === 'lettering' ? intent.concernsLettering : intent.concernsSpacing) return true;
  const holder = line.kind === 'indentation' ? holderOf(before, asHunk(line).old) : undefined;
  return concern.singlesOut(text) || (!!holder && intent.spells(ownName(holder.name)));
}

/** The comment above lines that were only modified, where no comment has taken its place. */
function leadingComment({ before, after }: Comparison, { old, fresh }: Difference): Difference[] {
  const [oldCode, freshCode] = [codeIn(before, old), codeIn(after, fresh)];
  const comment = { start: old.start, end: oldCode[0] ?? old.start };
  const isReplaced = positionsIn(fresh).some((at) => after.isComment[at]) || before.isComment[old.start - 1];
  const isKept = DOCUMENTATION.test(before.lines[old.start] ?? '')
    ? freshCode.length > 0
    : oldCode.length === 1 && freshCode.length === 1;
  const isAlike = likeness(before.lines[oldCode[0] ?? -1] ?? '', after.lines[freshCode[0] ?? -1] ?? '') >= 0.5;
  const opensBody = /^\s*[ru]?["']/.test(before.lines[old.start] ?? '');
  return before.isComment[old.start] && !isReplaced && isKept && (isAlike || opensBody)
    ? [{ old: comment, fresh: { ...fresh, end: fresh.start } }]
    : [];
}

/** Blank lines and comments that came or went away from any real change. */
function strayHunks(concern: Concern, file: Comparison): Mend[] {
  const { before, after, hunks } = file;
  const { intent } = concern;
  const substance = substanceOf(file);
  const resized = substance.filter(({ old, fresh }) => codeIn(before, old).length !== codeIn(after, fresh).length);
  const isBeside = ({ old }: Difference, reach: number, among = substance): boolean =>
    among.some((other) => other.old.start - reach <= old.end && old.start <= other.old.end + reach);
  return [...hunks, ...substance.flatMap((hunk) => leadingComment(file, hunk))].flatMap((hunk): Mend[] => {
    if (!isBlankIn(after, hunk.fresh) || codeIn(before, hunk.old).length > 0) return [];
    if (isBlankIn(before, hunk.old))
      return intent.concernsSpacing || isBeside(hunk, 3, resized) ? [] : [{ ...hunk, what: 'blank' }];
    const text = textIn(before, hunk.old);
    const mayGo =
      (intent.concernsComments && (intent.removes || intent.reshapes || !intent.isEnglish)) ||
      (PASSING_REMARK.test(text) && isBeside(hunk, 10)) ||
      ((intent.removes || intent.reshapes) && isBeside(hunk, 3) && !DOCUMENTATION.test(text)) ||
      concern.singlesOut(intent.removes || intent.reshapes ? text : '') ||
      concern.moves(before.essences.slice(hunk.old.start, hunk.old.end));
    return mayGo ? [] : [{ ...hunk, what: 'comment' }];
  });
}

/** A change of spelling or comments alone is the task, unless the instruction wants a number that is still missing. */
function isWholeTask({ substance, intent, files }: Concern): boolean {
  const numbers = intent.text.match(/(?<![\w#.-])\d{2,}(?![\w-])/g) ?? [];
  const isMissing = (number: string): boolean => files.every(({ after }) => !after.text.includes(number));
  // In code, blank lines alone do nothing. A model that has found no change to make writes the text back, less a few.
  const onlyBlanks = files.every(
    ({ before, after, hunks, respellings }) =>
      before.outline &&
      respellings.length === 0 &&
      hunks.every(({ old, fresh }) => isBlankIn(before, old) && isBlankIn(after, fresh)),
  );
  return substance.length === 0 && !numbers.some(isMissing) && !(onlyBlanks && intent.isEnglish);
}

/** Takes back all that a change does to code, and keeps the comments that it puts above that code. */
function codeChanges({ before, after, respellings }: Comparison, hunks: readonly Difference[]): Mend[] {
  const codeOf = (side: Side, span: Span): string =>
    codeIn(side, span)
      .map((at) => essenceOfLine(withoutTrailingComment(side.lines[at] ?? '')))
      .join();
  const changed = hunks
    .filter(({ old, fresh }) => codeOf(before, old) !== codeOf(after, fresh))
    .map(({ old, fresh }): Mend => {
      const [oldStart, freshStart] = [codeIn(before, old)[0], codeIn(after, fresh)[0]];
      const isCommented = oldStart !== undefined && freshStart !== undefined && freshStart > fresh.start;
      return isCommented
        ? { what: 'code', old: { ...old, start: oldStart }, fresh: { ...fresh, start: freshStart } }
        : { what: 'code', old, fresh };
    });
  const respelt = respellings.filter(({ old }) => !before.isComment[old]);
  return [...changed, ...respelt.map((line): Mend => ({ ...asHunk(line), what: 'respelt' }))];
}

const inOrder = (mends: Mend[]): Mend[] =>
  mends.sort((a, b) => a.fresh.start - b.fresh.start || a.old.start - b.old.start);

/** What to put back in a file, and what is wrong with it that cannot be put right for certain. */
export function mendsFor(concern: Concern, file: Comparison): { mends: Mend[]; problems: Problem[] } {
  if (isWholeTask(concern)) return { mends: [], problems: [] };
  const { path, before, after, respellings } = file;
  const addsComments = file.hunks.some(({ fresh }) => positionsIn(fresh).some((at) => after.isComment[at]));
  if (concern.intent.onlyDocuments && after.outline && addsComments) {
    const blanks = strayHunks(concern, file).filter(({ what }) => what === 'blank');
    return { mends: inOrder([...codeChanges(file, file.hunks), ...blanks]), problems: [] };
  }
  const following = followers(file);
  const hanging = concern.intent.concernsSpacing ? new Set<number>() : hangers(file);
  const unasked = respellings.filter(
    (line) => hanging.has(line.fresh) || (!following.has(line.fresh) && !isAskedFor(concern, file, line)),
  );
  const shifted = unasked.filter(({ kind, fresh }) => kind === 'indentation' && !hanging.has(fresh));
  const isIndented = ({ fresh }: Difference): boolean =>
    positionsIn(fresh).some((at) => /^[ \t]+\S/.test(after.lines[at] ?? ''));
  const changesDepth = ({ old, fresh }: Respelling): boolean =>
    before.lines[old]?.startsWith('\t') === after.lines[fresh]?.startsWith('\t');
  // New lines may be indented in the new way, and a changed depth may be meant.
  const isCertain =
    shifted.length === 0 ||
    (!(shifted.length > 1 && substanceOf(file).some(isIndented)) &&
      !(INDENTATION_COUNTS.test(path) && shifted.some(changesDepth)));
  if (!isCertain && shifted[0]) {
    const where = `${linesNamed(asHunk(shifted[0]).old)}: ${quoted(before.lines[shifted[0].old] ?? '')}`;
    const reason = `it changes the indentation of lines that the instruction does not concern, such as ${where}; keep it`;
    return { mends: [], problems: [{ path, reason }] };
  }
  const mends = [
    ...unasked.map((line): Mend => ({ ...asHunk(line), what: line.kind === 'comment' ? 'comment' : 'respelt' })),
    ...strayHunks(concern, file),
  ];
  return { mends: inOrder(mends), problems: [] };
}

export function mendedText({ before, after }: Comparison, mends: readonly Mend[]): string {
  const pieces: string[] = [];
  let at = 0;
  for (const { old, fresh } of mends) {
    pieces.push(textIn(after, { start: at, end: fresh.start }), textIn(before, old));
    at = fresh.end;
  }
  pieces.push(textIn(after, { start: at, end: after.lines.length }));
  const ending = /\r?\n/.exec(before.text)?.[0] ?? '\n';
  // The last line of either version may lack its ending, and is now followed by more.
  const solid = pieces.filter((piece) => piece !== '');
  return solid
    .map((piece, index) => (index < solid.length - 1 && !piece.endsWith('\n') ? piece + ending : piece))
    .join('');
}
