// Stores and empties the ruck.
import { formatAnnotations } from '../../core/evaluate/report';
import type { Evaluated } from '../../core/evaluate/select';
import { trimView } from '../../core/task/changes';
import { policyError, type Scope } from '../../core/policy/scope';
import { recipeFiles } from '../../core/task/recipe';
import type { Ruck } from '../../core/session/session';
import type { Can } from '../../effects';
import { refusalsOf } from '../evaluate/policy';

export async function emptyRuck({ state }: Can<'state'>): Promise<void> {
  await state.update((session) => (session.ruck ? { ...session, ruck: null } : session));
}

/** Stores a reply's changes. What the policy would refuse is only a warning, since `atom` may get wider settings. */
export async function storeRuck(
  fx: Can<'read' | 'state'>,
  scope: Scope,
  instruction: string,
  { candidate, report }: Evaluated,
): Promise<Ruck> {
  const { view, changes, author } = candidate;
  const given = recipeFiles(view.files, changes);
  const ruck = { instruction, model: author, view: trimView(view, changes), changes, given, report };
  await fx.state.update((session) => ({ ...session, shown: null, ruck }));
  formatAnnotations(report).forEach(fx.ui.note);
  const refusals = await refusalsOf(fx, scope, ruck.view, ruck.changes);
  if (refusals.length > 0) fx.ui.warn(`atom will refuse this reply: ${policyError(refusals).message}`);
  return ruck;
}
