import { pathsOf, targetsOf } from '../../core/changes';
import type { Refusal, Scope } from '../../core/policy/scope';
import { allowChanges, writeRefusals, type AllowedPath, type Surroundings } from '../../core/policy/writing';
import type { Change, View } from '../../core/session';
import type { Can } from '../../effects';
import type { Gate } from './tools';

function surroundingsOf({ read }: Can<'read'>, view: View, changes: readonly Change[]): Promise<Surroundings> {
  const created = targetsOf(view, changes).filter(({ shown }) => !shown);
  return read.surroundings(view.onto?.commit ?? view.head, pathsOf(created));
}

export const refusalsOf = async (
  fx: Can<'read'>,
  scope: Scope,
  view: View,
  changes: readonly Change[],
): Promise<Refusal[]> => writeRefusals(scope, targetsOf(view, changes), await surroundingsOf(fx, view, changes));

/** The changes in the only form that can be committed; throws what the policy refuses. */
export const allowed = async (
  fx: Can<'read'>,
  scope: Scope,
  view: View,
  changes: readonly Change[],
): Promise<(Change & { path: AllowedPath })[]> =>
  allowChanges(scope, targetsOf(view, changes), await surroundingsOf(fx, view, changes)).map(({ path, after }) => ({
    path,
    after,
  }));

export const policyGate: Gate = async (tools, candidate) => {
  const refusals = (await tools.refusalsOf?.(candidate)) ?? [];
  return refusals.length > 0 ? { finding: { kind: 'refused', refusals } } : {};
};
