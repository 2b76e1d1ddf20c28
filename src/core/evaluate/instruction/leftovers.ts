// Finds the quoted texts that a change replaces, and the places where the old text remains.
import { roleOf } from '../../locate/roles';
import { ownName } from '../../syntax/definitions';
import { contains, splitLines } from '../../text/lines';
import { baseName } from '../../text/paths';
import type { Comparison } from '../collateral/comparison';
import { holderOfEdit, type CodeHunk } from '../collateral/focus';
import type { Judged } from '../collateral/judged';
import { joinLines } from '../collateral/version';
import type { GateInput, SourceFile } from '../gate';
import { quoted } from '../quote';
import { findWhole, holdsWhole, spellsOut } from './mentions';
import { countUnquotedWords, countWords, type Quote } from './quotes';

export interface QuotedSwap {
  old: string;
  /** Absent where the new text is not quoted. */
  fresh?: string;
  edits: CodeHunk[];
}

/** An instruction with no more words than `Replace "a" with "b" everywhere` has none left to narrow it. */
const BARE_WORDS = 3;
const MOST_PLACES = 10;

export const isBare = (instruction: string): boolean => countUnquotedWords(instruction) <= BARE_WORDS;

/** Counts a quote in a text, except as part of a longer quote. */
export function countQuote(text: string, quote: string, quotes: readonly Quote[]): number {
  const longer = quotes.filter((other) => other.text !== quote && other.text.includes(quote));
  const rest = longer.reduce((left, other) => left.replaceAll(other.text, '\0'), text);
  return findWhole(rest, quote).length;
}

export function findReplacements(edits: readonly CodeHunk[], quotes: readonly Quote[]): QuotedSwap[] {
  const gain = ({ old, fresh }: CodeHunk, { text }: Quote): number =>
    countQuote(joinLines(fresh), text, quotes) - countQuote(joinLines(old), text, quotes);
  return quotes.flatMap((quote) => {
    const losing = edits.filter((edit) => gain(edit, quote) < 0);
    const fresh = quotes.find((other) => losing.some((edit) => gain(edit, other) > 0))?.text;
    // A lone name may go from one place for any reason, and text that also arrives somewhere has moved.
    const isPhrase = !quote.isCode && countWords(quote.text) > 1 && !edits.some((edit) => gain(edit, quote) > 0);
    return losing.length > 0 && (fresh !== undefined || isPhrase) ? { old: quote.text, fresh, edits: losing } : [];
  });
}

interface Search extends Pick<GateInput, 'instruction' | 'shown'> {
  quotes: readonly Quote[];
  files: readonly Comparison[];
}

/** True if the model saw this line of the result and may change it, and it is no comment or other document. */
function isInReach(path: string, index: number, { shown, files }: Search): boolean {
  const [seen, file] = [shown.find((one) => one.path === path), files.find((one) => one.path === path)];
  if (!seen || seen.readOnly || (!file && roleOf(path) === 'prose')) return false;
  if (file?.after.lines[index]?.code.trim() === '') return false;
  const line = (file?.kept.find(({ fresh }) => fresh.index === index)?.old.index ?? index) + 1;
  return seen.ranges?.some((range) => contains(range, [line, line])) ?? true;
}

/** `sources` are the files that hold the old text after the change. */
export function judgeLeftovers(
  { old, fresh, edits }: QuotedSwap,
  sources: readonly SourceFile[],
  search: Search,
): Judged[] {
  const { instruction, quotes, files } = search;
  const unquoted = quotes.reduce((text, quote) => text.replaceAll(quote.text, ' '), instruction);
  const namesPlace = edits.some((edit) => spellsOut(unquoted, ownName(holderOfEdit(edit) ?? '')));
  const namesFile = (path: string): boolean => spellsOut(unquoted, baseName(path));
  const isGeneral = fresh !== undefined && isBare(instruction) && !namesPlace;
  const places = sources.flatMap(({ path, text, sendable }) => {
    const hunks = files.find((file) => file.path === path)?.hunks ?? [];
    // Where one text takes another's place, as in a swap, it is the new text.
    const written = hunks.filter((hunk) => !holdsWhole(joinLines(hunk.old), old)).flatMap((hunk) => hunk.fresh);
    const isCovered = isGeneral && (namesFile(path) || !edits.some(({ file }) => namesFile(file.path)));
    return splitLines(text).flatMap((line, index): Judged[] => {
      if (!line.includes(old) || countQuote(line, old, quotes) === 0 || written.some((one) => one.index === index))
        return [];
      const isCertain = isCovered && isInReach(path, index, search);
      const message = `${quoted(old)} is still here${sendable ? `, in ${quoted(line)}` : ''}`;
      return [{ path, line: index + 1, message: isCertain ? `${message}; replace it too` : message, isCertain }];
    });
  });
  const listed = places.sort((a, b) => Number(b.isCertain) - Number(a.isCertain)).slice(0, MOST_PLACES);
  const last = listed.at(-1);
  if (last && places.length > listed.length) last.message += ` (and in ${places.length - listed.length} more places)`;
  return listed;
}
