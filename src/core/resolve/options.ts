// Lists the resolutions that a model may choose from, and names the one that developers mostly choose.
import { roleOf } from '../locate/roles';
import { differences } from '../text/differences';
import type { Conflict } from './conflict';
import type { ConflictLines } from './markers';
import { droppedSides, joinDiffering, joinWhole, weave, weaveTokens } from './weave';
import { sameLines } from '../reply/text';

export type OptionName = 'ours' | 'theirs' | 'merged' | 'ours then theirs' | 'theirs then ours';

export interface ResolutionOption {
  name: OptionName;
  lines: ConflictLines;
}

const withoutBlanks = (lines: ConflictLines): ConflictLines =>
  lines.map((line) => line.trimEnd()).filter((line) => line !== '');

/** Equal but for blank lines and trailing spaces. Indentation may carry meaning. */
export const isEquivalent = (a: ConflictLines, b: ConflictLines): boolean =>
  sameLines(withoutBlanks(a), withoutBlanks(b));

/** In order of preference. A name may come twice, for the case that its first form does not parse. */
export function listOptions(conflict: Conflict): ResolutionOption[] {
  const { ours, base, theirs, isEdited } = conflict;
  const merged = [weave(conflict), weaveTokens(conflict)].flatMap((lines) => (lines ? [lines] : []));
  // Two additions each need the lines that they share, but the user's own lines must not be doubled.
  const fitting = isEquivalent(base, []) && !isEdited ? [joinWhole, joinDiffering] : [joinDiffering];
  // Where the changes to old lines merge, one side after the other would only double those lines.
  const joins = merged.length > 0 && !isEquivalent(base, []) ? [] : fitting;
  return [
    { name: 'ours', lines: ours },
    { name: 'theirs', lines: theirs },
    ...merged.map((lines) => ({ name: 'merged' as const, lines })),
    ...joins.map((join) => ({ name: 'ours then theirs' as const, lines: join(ours, theirs) })),
    ...joins.map((join) => ({ name: 'theirs then ours' as const, lines: join(theirs, ours) })),
  ];
}

/** Lines that a side adds beside the other's change mostly need that change too. */
export const addsLines = (base: ConflictLines, side: ConflictLines): boolean =>
  differences(base, side).some(({ old, fresh }) => fresh.end - fresh.start > old.end - old.start);

/** The resolution that the shape of the conflict speaks for, where there is one. */
export function findLikely(path: string, conflict: Conflict): ConflictLines | undefined {
  const { ours, base, theirs } = conflict;
  if (isEquivalent(base, [])) return undefined;
  const byTokens = weaveTokens(conflict);
  const holdingBoth = [ours, theirs].find(
    (side) => byTokens && sameLines(side, byTokens) && droppedSides(conflict, side).length === 0,
  );
  if (holdingBoth) return holdingBoth;
  if (roleOf(path) === 'prose' || addsLines(base, ours) || addsLines(base, theirs)) return undefined;
  return weave(conflict) ?? [ours, theirs].find((side) => isEquivalent(side, []));
}
