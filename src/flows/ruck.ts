import { trimView } from '../core/changes';
import { policyError, type Scope } from '../core/policy/scope';
import { recipeFiles } from '../core/recipe';
import type { Ruck } from '../core/session';
import type { Can } from '../effects';
import { refusalsOf } from './gates/policy';

export async function emptyRuck({ state }: Can<'state'>): Promise<void> {
  await state.update((session) => (session.ruck ? { ...session, ruck: null } : session));
}

/** Stores a reply's changes. What the policy would refuse is only a warning, since `atom` may get wider settings. */
export async function storeRuck(fx: Can<'read' | 'state'>, scope: Scope, made: Ruck): Promise<Ruck> {
  const ruck = { ...made, view: trimView(made.view, made.changes), given: recipeFiles(made.view.files, made.changes) };
  await fx.state.update((session) => ({ ...session, shown: null, ruck }));
  const refusals = await refusalsOf(fx, scope, ruck.view, ruck.changes);
  if (refusals.length > 0) fx.ui.warn(`atom will refuse this reply: ${policyError(refusals).message}`);
  return ruck;
}
