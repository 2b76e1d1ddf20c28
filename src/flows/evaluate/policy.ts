// Holds a candidate's changes to the file policy.
import type { TreeChange } from '../../core/merge/tree';
import type { Refusal, Scope } from '../../core/policy/scope';
import { allowChanges, writeRefusals, type Surroundings } from '../../core/policy/writing';
import { pathsOf, targetsOf } from '../../core/task/changes';
import type { Change, View } from '../../core/task/files';
import type { Task } from '../../core/task/task';
import type { Can } from '../../effects';

async function surroundingsOf({ read }: Can<'read'>, view: View, changes: readonly Change[]): Promise<Surroundings> {
  const created = pathsOf(targetsOf(view, changes).filter(({ shown }) => !shown));
  return created.length === 0
    ? { folders: new Map(), converted: new Set() }
    : read.surroundings(view.onto?.commit ?? view.head, created);
}

export const refusalsOf = async (
  fx: Can<'read'>,
  scope: Scope,
  view: View,
  changes: readonly Change[],
): Promise<Refusal[]> => writeRefusals(scope, targetsOf(view, changes), await surroundingsOf(fx, view, changes));

/**
 * The changes in the only form that can be committed; throws what the policy refuses. Text that was read from a commit
 * is stored as it is, while git may convert the line endings of working-tree text.
 */
export async function committable(
  fx: Can<'read'>,
  { scope, commit }: Pick<Task, 'scope' | 'commit'>,
  view: View,
  changes: readonly Change[],
): Promise<TreeChange[]> {
  const allowed = allowChanges(scope, targetsOf(view, changes), await surroundingsOf(fx, view, changes));
  return allowed.map(({ path, after }) => ({
    path,
    after: after && commit ? { mode: after.mode, bytes: new TextEncoder().encode(after.text) } : after,
  }));
}
