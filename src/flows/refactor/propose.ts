// The pipeline for a change that the tool makes alone: carry out the refactoring, evaluate, publish.
import { INTENT_GATES } from '../../core/evaluate/gate';
import { AgentError } from '../../core/errors';
import { policyError } from '../../core/policy/scope';
import type { Overlay, Refactoring } from '../../core/refactor/refactoring';
import type { Settings } from '../../core/settings';
import { createEvaluator, type EvaluateFx } from '../evaluate/evaluate';
import { findingsFailure } from '../generate/failures';
import { previewCandidate, publishCandidate, type Proposed } from '../proposal/publish-candidate';
import { applyRefactoring } from './apply';
import { candidateOf } from './candidate';
import { unboundScope, type RefactorFx } from './draft';

export async function proposeRefactoring(
  fx: RefactorFx & EvaluateFx,
  settings: Settings,
  refactorings: readonly Refactoring[],
  { instruction, branch, message }: { instruction: string; branch: string | undefined; message?: string },
): Promise<Proposed> {
  let overlay: Overlay = { diffs: [] };
  for (const refactoring of refactorings) overlay = await applyRefactoring(fx, refactoring, overlay);
  if (overlay.diffs.length === 0) throw new AgentError('nothing', 'there is nothing to change');
  const task = { instruction, attachments: [], scope: unboundScope(await fx.read.scope()) };
  const candidate = {
    ...(await candidateOf(fx, overlay)),
    author: 'git-agent',
    caveats: [],
    // These look for a model's slips, and would take moved code for lost or for newly stubbed.
    skipGate: INTENT_GATES,
  };
  const outcome = await createEvaluator(fx, task, settings)(candidate);
  if (outcome.kind === 'refused') throw policyError(outcome.refusals);
  const { report } = outcome;
  if (report.findings.length > 0) throw findingsFailure(report.findings);
  return branch ? publishCandidate(fx, task, outcome, { branch, message }) : previewCandidate(outcome);
}
