// Adds to a view the places that a change turns out to need, as far as the task may write them.
import type { Refused } from '../../core/evaluate/select';
import { choiceRefusal, type Refusal } from '../../core/policy/scope';
import { whyUnsendable } from '../../core/policy/sending';
import { filesByPath } from '../../core/task/changes';
import type { View } from '../../core/task/files';
import type { Task } from '../../core/task/task';
import type { LineRange } from '../../core/text/lines';
import { widenParts } from '../../core/view/extent';
import type { Can } from '../../effects';
import { loadAll } from './batches';
import { asShown } from './gather';

export type Reach = Pick<Task, 'scope' | 'finds' | 'commit'>;

const NEEDED = 'must change too, but it';

function refusalOf({ scope, finds }: Reach, path: string, isShown: boolean): Refusal | undefined {
  const outside = choiceRefusal(scope, path, false);
  if (outside) return { ...outside, reason: `${NEEDED} ${outside.reason}` };
  if (scope.isProtected?.(path))
    return { path, reason: `${NEEDED} belongs to the check`, hint: 'name it to allow that' };
  if (isShown) return { path, reason: `${NEEDED} is read-only`, hint: 'name it in place of giving it with --with' };
  return finds ? undefined : { path, reason: `${NEEDED} was not chosen`, hint: 'name these files too, or give --find' };
}

/** `places` has the lines of each file, or undefined for all of it. One file out of reach refuses them all. */
export async function extendView(
  fx: Can<'read'>,
  reach: Reach,
  view: View,
  places: ReadonlyMap<string, LineRange[] | undefined>,
): Promise<View | Refused> {
  const files = filesByPath(view.files);
  const unwritable = [...places.keys()].filter((path) => files.get(path)?.readOnly ?? true);
  const refusals = unwritable.flatMap((path) => refusalOf(reach, path, files.has(path)) ?? []);
  const commit = view.onto?.commit ?? reach.commit;
  const wanted = refusals.length > 0 ? [] : unwritable;
  for (const file of await loadAll(fx, commit, wanted)) {
    if (file.fault || file.withheld) refusals.push({ path: file.path, reason: `${NEEDED} ${whyUnsendable(file)}` });
    else files.set(file.path, { ...asShown(file, false), ranges: [] });
  }
  if (refusals.length > 0) return { kind: 'refused', refusals, isFinal: true };
  for (const [path, ranges] of places) {
    const file = files.get(path);
    if (file?.ranges)
      files.set(path, ranges ? widenParts(file, { ...file, ranges, readOnlyRanges: undefined }) : { ...file, ranges });
  }
  return { ...view, files: [...files.values()] };
}
