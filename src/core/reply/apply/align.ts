// Turns an old and a new text into the lines of a hunk.
import { differences } from '../../text/differences';
import { signed, type HunkLine } from '../edit';

/** Finds the lines two texts share, so that those can keep the file's own bytes. */
export function align(before: readonly string[], after: readonly string[]): HunkLine[] {
  let at = 0;
  const changed = differences(before, after).flatMap(({ old, fresh }) => {
    const kept = before.slice(at, old.start);
    at = old.end;
    return [
      ...signed(' ', kept),
      ...signed('-', before.slice(old.start, old.end)),
      ...signed('+', after.slice(fresh.start, fresh.end)),
    ];
  });
  return [...changed, ...signed(' ', before.slice(at))];
}
