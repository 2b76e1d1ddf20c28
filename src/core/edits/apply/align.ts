import { diffArrays } from 'diff';
import { signed, type HunkLine } from '../edit';

/** Diffing costs the square of this; past it the middle counts as replaced, which gives the same text. */
const MOST_DIFFERENCES = 400;

function alignMiddle(before: string[], after: string[]): HunkLine[] {
  const parts =
    before.length > 1 || after.length > 1 ? diffArrays(before, after, { maxEditLength: MOST_DIFFERENCES }) : undefined;
  if (!parts) return [...signed('-', before), ...signed('+', after)];
  return parts.flatMap((part) => signed(part.added ? '+' : part.removed ? '-' : ' ', part.value));
}

/** Finds the lines two texts share, so that those can keep the file's own bytes. */
export function align(before: readonly string[], after: readonly string[]): HunkLine[] {
  const shortest = Math.min(before.length, after.length);
  let head = 0;
  while (head < shortest && before[head] === after[head]) head++;
  let tail = 0;
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return [
    ...signed(' ', before.slice(0, head)),
    ...alignMiddle(before.slice(head, before.length - tail), after.slice(head, after.length - tail)),
    ...signed(' ', before.slice(before.length - tail)),
  ];
}
