// Finds what a change does in passing, beside its real edits: dropped comments, blank lines and respelt lines.
import { roleOf } from '../../locate/roles';
import { ownName } from '../../syntax/definitions';
import { baseName } from '../../text/paths';
import { holdsWhole, identifiersIn, sharesTerm } from '../instruction/mentions';
import { addedLines, isRealChange, keyOf, type Comparison, type KeptLine } from './comparison';
import { holderOfEdit, type CodeHunk, type Focus } from './focus';
import { hasCode, hasWords, holderAt, indentOfLine, joinLines, type Line } from './version';

export interface Stray {
  kind: 'comment' | 'blank' | 'respelt' | 'spacing' | 'tabs';
  /** The lines concerned; for blank lines, the line below them. */
  old: Line[];
  /** The stretch of each version, as indexes, that would have to be swapped to undo it. Absent beside an edit. */
  swap?: Record<'old' | 'fresh', [start: number, end: number]>;
}

/** In lines: blank lines and alignment this close to an edit go with it. */
const REACH = 3;
const LONGEST_RUN = 100;

const isNear = (edits: readonly CodeHunk[], index: number): boolean =>
  edits.some(({ oldAt, old }) => oldAt - REACH <= index && index <= (old.at(-1)?.index ?? oldAt) + REACH);

/** Comments and blank lines that came or went between two kept lines, with no edit between those. */
function findGaps({ before, after, kept }: Comparison, edits: readonly CodeHunk[]): Stray[] {
  const resized = edits.filter(({ old, fresh }) => old.length !== fresh.length);
  const modified = edits.flatMap(({ old, fresh }) =>
    old.length === fresh.length ? old.map((line, at) => ({ old: line, fresh: fresh[at] ?? line })) : [],
  );
  const pairs = [...kept, ...modified].sort((a, b) => a.old.index - b.old.index);
  const edited = new Set<KeptLine | undefined>(modified);
  const gaps = [...pairs, undefined].flatMap((below, at): (Stray & { touchesEdit?: boolean })[] => {
    const above = pairs[at - 1];
    const old: [number, number] = [(above?.old.index ?? -1) + 1, below?.old.index ?? before.lines.length];
    const fresh: [number, number] = [(above?.fresh.index ?? -1) + 1, below?.fresh.index ?? after.lines.length];
    const [was, is] = [before.lines.slice(...old), after.lines.slice(...fresh)];
    if (was.some(hasCode) || is.some(({ text }) => text.trim() !== '')) return [];
    const comments = was.filter(({ comment }) => comment.trim() !== '');
    if (comments.length > 0) return [{ kind: 'comment', old: comments, swap: { old, fresh } }];
    const differs = before.outline ? was.length !== is.length : was.length > is.length;
    const isStray = below && differs && !isNear(resized, old[0]) && !isNear(resized, old[1]);
    if (!isStray) return [];
    const kind = below.old.inString && hasCode(below.old) ? 'respelt' : 'blank';
    return [{ kind, old: [below.old], swap: { old, fresh }, touchesEdit: edited.has(above) || edited.has(below) }];
  });
  // Blank lines next to a modified line are strays only in a reply that loses them elsewhere too.
  const isHabit = gaps.some(({ kind, touchesEdit }) => kind === 'blank' && !touchesEdit);
  return gaps.filter(({ touchesEdit }) => isHabit || !touchesEdit);
}

/** Comments that went with an edit, although what they describe is still there. */
function findDroppedBeside({ before, after }: Comparison, edits: readonly CodeHunk[]): Stray[] {
  return edits.flatMap(({ old, fresh }): Stray[] => {
    const comments = old.filter((line) => line.comment.trim() !== '' && !hasCode(line));
    const [first] = comments;
    if (!first || fresh.length === 0 || fresh.some(({ comment }) => comment !== '')) return [];
    const holder = holderAt(before, first.index);
    const survives = after.definitions.some(({ name }) => name === holder?.name);
    const documents = survives && (first.inString || holder?.range[0] === first.index + 1);
    const isOnlyModified = first === old[0] && old.length - comments.length === fresh.length;
    return documents || (!holder && isOnlyModified) ? [{ kind: 'comment', old: comments }] : [];
  });
}

function losesTabs({ old, fresh }: KeptLine): boolean {
  const [was, is] = [indentOfLine(old), indentOfLine(fresh)];
  if (was !== '' && is !== '' && was[0] !== is[0]) return true;
  return old.text.trim().includes('\t') && !fresh.text.trim().includes('\t');
}

function findRespelt({ kept, path }: Comparison, edits: readonly CodeHunk[]): Stray[] {
  const squeeze = (text: string): string => text.replace(/[ \t]+(?=\S)/g, '');
  // White space at the end of a line has a meaning in a string, and as a hard line break in prose.
  const isTidied = ({ old, fresh }: KeptLine): boolean =>
    squeeze(old.text.trimEnd()) === squeeze(fresh.text.trimEnd()) &&
    !old.inString &&
    !(roleOf(path) === 'prose' && old.text.endsWith('  '));
  const strays: Stray[] = [];
  /** The last line that was shifted or aligned to go with an edit. */
  let follower = -Infinity;
  const shifted = kept.filter(({ old, fresh }) => old.text !== fresh.text);
  const opensShifted = (line: Line): boolean => {
    const opener = kept.findLast(({ old }) => old.index <= line.index && !old.inString);
    return !opener || indentOfLine(opener.old) !== indentOfLine(opener.fresh);
  };
  for (const [at, pair] of shifted.entries()) {
    const { old, fresh } = pair;
    if (old.comment !== '' && fresh.comment === '') {
      const swap: Stray['swap'] = { old: [old.index, old.index + 1], fresh: [fresh.index, fresh.index + 1] };
      strays.push({
        kind: 'comment',
        old: [old],
        swap: old.code.trimEnd() === fresh.text.trimEnd() ? swap : undefined,
      });
    } else if (losesTabs(pair)) strays.push({ kind: 'tabs', old: [old] });
    else if (squeeze(old.text) !== squeeze(fresh.text))
      strays.push({ kind: isTidied(pair) ? 'spacing' : 'respelt', old: [old] });
    else if (old.inString && !opensShifted(old)) strays.push({ kind: 'spacing', old: [old] });
    else if (old.index - follower <= REACH || leadsToEdit(shifted, at, edits)) follower = old.index;
    else if (hasWords(old)) strays.push({ kind: 'spacing', old: [old] });
  }
  return strays;
}

/** True if the run of shifted lines from `start` on comes near an edit. */
function leadsToEdit(shifted: readonly KeptLine[], start: number, edits: readonly CodeHunk[]): boolean {
  let last: number | undefined;
  for (const { old } of shifted.slice(start, start + LONGEST_RUN)) {
    if (last !== undefined && old.index - last > REACH) return false;
    if (isNear(edits, old.index)) return true;
    last = old.index;
  }
  return false;
}

/** Edited lines that lose a tab which is syntax: a recipe's in a makefile, or a table's. */
function findLostTabs({ path, before }: Comparison, edits: readonly CodeHunk[]): Stray[] {
  const isMakefile = /^(?:GNU)?makefile|\.mk$/i.test(baseName(path));
  const rows = before.outline ? [] : before.lines.filter(hasCode);
  const isTable = rows.length > 1 && rows.every(({ text }) => /\S\t/.test(text));
  return edits.flatMap(({ old, fresh }): Stray[] => {
    const spaced = fresh.filter((line) => hasCode(line) && !line.text.includes('\t'));
    const isSpoilt = isMakefile
      ? old[0]?.text.startsWith('\t') && spaced[0] === fresh[0] && spaced[0]?.text.startsWith(' ')
      : isTable && spaced.some(({ text }) => /^[^,;|]+ [^,;|]+$/.test(text));
    return isSpoilt ? [{ kind: 'tabs', old: old.length > 0 ? old : rows.slice(-1) }] : [];
  });
}

/** Those that the instruction does not point at. Without a real edit there are none, since they are then the change. */
export function findStrays(file: Comparison, focus: Focus): Stray[] {
  if (focus.edits.length === 0 || file.isNew || file.isDeleted) return [];
  const edits = focus.edits.filter((edit) => edit.file === file);
  const edited = new Set(edits.map(holderOfEdit));
  const added = new Set(file.hunks.some((hunk) => !isRealChange(hunk)) ? addedLines(file).map(keyOf) : []);
  const removedCode = joinLines(
    edits.flatMap(({ old }) => old),
    'masked',
  );
  const removedNames = new Set(
    [...new Set(identifiersIn(removedCode))].filter((word) => word.length > 3 && !holdsWhole(file.after.text, word)),
  );
  function isAskedFor({ kind, old, swap }: Stray): boolean {
    const holder = holderAt(file.before, old[0]?.index ?? 0)?.name;
    if (kind === 'tabs') return false;
    if (!focus.isExhausted && sharesTerm(focus.spareTerms, `${ownName(holder ?? '')} ${joinLines(old)}`)) return true;
    if (kind !== 'comment') return false;
    // A comment on a name that the edits do away with goes too.
    if (identifiersIn(joinLines(old, 'comment')).some((word) => removedNames.has(word))) return true;
    // A remark in an edited function may be what the edit settles.
    const isRemark = swap !== undefined && holder !== undefined && edited.has(holder) && !old[0]?.inString;
    return (
      old.every((line) => added.has(keyOf(line))) || (isRemark && sharesTerm(focus.terms, joinLines(old, 'comment')))
    );
  }
  const found = [findGaps, findDroppedBeside, findRespelt, findLostTabs].flatMap((find) => find(file, edits));
  return found.filter((stray) => !isAskedFor(stray));
}
