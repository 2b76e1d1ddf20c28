// Corrects git's line merge for duplicated hunks, CRLF endings and expanded `$Id$`.
import { diffArrays } from 'diff';
import { splitLines } from '../text/lines';

// All text here is a file's bytes read as Latin-1, so that a file in any encoding comes back unchanged.

export const asText = (bytes: Uint8Array): string => Buffer.from(bytes).toString('latin1');
export const asBytes = (text: string): Uint8Array => Buffer.from(text, 'latin1');

// A diff costs the square of its length. Past this, git's result stands as it is.
const LONGEST_DIFF = 1000;

/** At line `at`, `removed` lines give way to `added`. */
interface Hunk {
  at: number;
  removed: number;
  added: string[];
}

function hunksBetween(from: string[], to: string[]): Hunk[] | undefined {
  const parts = diffArrays(from, to, { maxEditLength: LONGEST_DIFF });
  if (!parts) return undefined;
  const hunks: Hunk[] = [];
  let at = 0;
  for (const { added, removed, value } of parts) {
    if (added || removed) {
      let hunk = hunks.at(-1);
      if (!hunk || hunk.at + hunk.removed !== at) hunks.push((hunk = { at, removed: 0, added: [] }));
      if (added) hunk.added.push(...value);
      else hunk.removed += value.length;
    }
    if (!added) at += value.length;
  }
  return hunks;
}

const sizeOf = (hunks: readonly Hunk[] | undefined): number =>
  hunks?.reduce((sum, { removed, added }) => sum + removed + added.length, 0) ?? NaN;

const applyHunks = (lines: string[], hunks: readonly Hunk[]): string[] =>
  hunks.reduceRight((result, { at, removed, added }) => result.toSpliced(at, removed, ...added), lines);

/**
 * Among equal lines git may place our copy of a change and theirs differently, and then makes the change twice.
 * A merged hunk that only increases the diff to their version is that duplicate, and is left out.
 */
export function dropDuplicateHunks(ours: string, merged: string, theirs: string): string {
  const [mine, result, goal] = [splitLines(ours), splitLines(merged), splitLines(theirs)];
  const hunks = hunksBetween(mine, result);
  if (!hunks) return merged;
  const distance = (lines: string[]): number => sizeOf(hunksBetween(lines, goal));
  const start = distance(mine);
  if (Number.isNaN(start) || distance(result) === start - sizeOf(hunks)) return merged;
  const real = hunks.filter((hunk) => distance(applyHunks(mine, [hunk])) !== start + sizeOf([hunk]));
  return applyHunks(mine, real).join('');
}

const EXPANDED_ID = /\$Id: [0-9a-f]{40,64} \$/g;

/** Our text without the CRLF endings and expanded `$Id$` that the other versions lack, as git would store it. */
export function toStoredForm(others: readonly string[], ours: string): string {
  const endings = others.some((text) => text.includes('\r\n')) ? ours : ours.replaceAll('\r\n', '\n');
  const collapse = others.some((text) => text.includes('$Id$')) && others.every((text) => !text.match(EXPANDED_ID));
  return collapse ? endings.replace(EXPANDED_ID, () => '$Id$') : endings;
}

/** Undoes `toStoredForm`, which made `plain` of `ours`: kept lines get their own bytes, new ones the usual ending. */
export function toWorkingForm(merged: string, plain: string, ours: string): string {
  if (plain === ours) return merged;
  const own = splitLines(ours);
  const mostlyCrlf = !plain.includes('\r\n') && own.filter((line) => line.endsWith('\r\n')).length * 2 >= own.length;
  const usual = (text: string): string => (mostlyCrlf ? text.replaceAll('\n', '\r\n') : text);
  const hunks = usual(plain) === ours ? undefined : hunksBetween(splitLines(plain), splitLines(merged));
  if (!hunks) return usual(merged);
  return applyHunks(
    own,
    hunks.map((hunk) => ({ ...hunk, added: hunk.added.map(usual) })),
  ).join('');
}
