// Merges three versions of a list, such as lines or tokens, and finds which side's change a result has lost.
import { sameLines } from '../reply/text';
import { differences } from '../text/differences';
import { toLines, toText, type ConflictLines, type ConflictSides } from './markers';

interface Edit {
  start: number;
  end: number;
  added: ConflictLines;
}

const editsOf = (base: ConflictLines, side: ConflictLines): Edit[] =>
  differences(base, side).map(({ old, fresh }) => ({ ...old, added: side.slice(fresh.start, fresh.end) }));

/** Joins what the two sides have inserted at one place. */
export type Join = (ours: ConflictLines, theirs: ConflictLines) => ConflictLines;

/** Applies both sides' edits, even where they touch. Undefined where they overlap, or need a `join` that is not given. */
export function weave({ ours, base, theirs }: ConflictSides, join?: Join): ConflictLines | undefined {
  const edits = [...editsOf(base, ours), ...editsOf(base, theirs)].sort((a, b) => a.start - b.start || a.end - b.end);
  const parts: ConflictLines[] = [];
  let previous: Edit | undefined;
  for (const edit of edits) {
    if (previous?.start === edit.start && previous.end === edit.end) {
      if (sameLines(previous.added, edit.added)) continue;
      if (!join || edit.start < edit.end) return undefined;
      parts[parts.length - 1] = join(previous.added, edit.added);
    } else if (previous && edit.start < previous.end) return undefined;
    else parts.push(base.slice(previous?.end ?? 0, edit.start), edit.added);
    previous = edit;
  }
  return [...parts, base.slice(previous?.end ?? 0)].flat();
}

/** The lines that both sides start and end with, and what each has between them. */
export function splitShared(
  ours: ConflictLines,
  theirs: ConflictLines,
): Record<'lead' | 'ours' | 'theirs' | 'tail', ConflictLines> {
  const most = Math.min(ours.length, theirs.length);
  let [lead, tail] = [0, 0];
  while (lead < most && ours[lead] === theirs[lead]) lead += 1;
  while (lead + tail < most && ours.at(-1 - tail) === theirs.at(-1 - tail)) tail += 1;
  const between = (side: ConflictLines): ConflictLines => side.slice(lead, side.length - tail);
  return {
    lead: ours.slice(0, lead),
    ours: between(ours),
    theirs: between(theirs),
    tail: ours.slice(ours.length - tail),
  };
}

export const joinWhole: Join = (first, second) => [...first, ...second];

/** The lines that both start or end with come only once. */
export const joinDiffering: Join = (first, second) => {
  const { lead, ours, theirs, tail } = splitShared(first, second);
  return [...lead, ...ours, ...theirs, ...tail];
};

export const mapSides = <A, B>(
  { ours, base, theirs }: ConflictSides<A>,
  convert: (side: A) => B,
): ConflictSides<B> => ({
  ours: convert(ours),
  base: convert(base),
  theirs: convert(theirs),
});

/** A number with dots is one token, or versions 1.3.0 and 1.2.1 would merge into 1.3.1. */
const tokensOf = (lines: ConflictLines): string[] =>
  toText(lines).match(/\d+(?:\.\d+)+|[\p{L}\p{N}_]+|[ \t]+|[^]/gu) ?? [];

export function weaveTokens(sides: ConflictSides): ConflictLines | undefined {
  const tokens = weave(mapSides(sides, tokensOf));
  return tokens && toLines(tokens.join(''));
}

function countTokens(lines: ConflictLines): Map<string, number> {
  const counts = new Map<string, number>();
  for (const token of tokensOf(lines)) if (token.trim() !== '') counts.set(token, (counts.get(token) ?? 0) + 1);
  return counts;
}

/** The sides whose change the result lacks: a token that one added is missing, or one that it removed is back. */
export function droppedSides(sides: ConflictSides, result: ConflictLines): ('ours' | 'theirs')[] {
  const [counts, inResult] = [mapSides(sides, countTokens), countTokens(result)];
  const isDropped = (side: 'ours' | 'theirs', other: 'ours' | 'theirs'): boolean => {
    const changes = [...new Set([...counts.base.keys(), ...counts[side].keys()])].flatMap((token) => {
      const change = (now: Map<string, number>): number => (now.get(token) ?? 0) - (counts.base.get(token) ?? 0);
      const [own, rival, kept] = [change(counts[side]), change(counts[other]), change(inResult)];
      return own === 0 ? [] : own > 0 ? kept < own + Math.min(0, rival) : kept > own + Math.max(0, rival);
    });
    if (changes.length > 0) return changes.includes(true);
    // The side changed only order or white space.
    const isUndone = sameLines(result, sides[other]) || sameLines(result, sides.base);
    return isUndone && !sameLines(sides[side], sides.base) && !sameLines(sides[side], result);
  };
  return [
    ...(isDropped('ours', 'theirs') ? ['ours' as const] : []),
    ...(isDropped('theirs', 'ours') ? ['theirs' as const] : []),
  ];
}
