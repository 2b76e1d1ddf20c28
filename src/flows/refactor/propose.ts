// The pipeline for a change that the tool makes alone: carry out the operation, evaluate, publish.
import { AgentError } from '../../core/errors';
import { policyError } from '../../core/policy/scope';
import type { Operation } from '../../core/refactor/operation';
import type { Settings } from '../../core/settings';
import { createEvaluator, type EvaluateFx } from '../evaluate/evaluate';
import { skippingGates } from '../evaluate/gates';
import { findingsFailure } from '../generate/failures';
import { previewCandidate, publishCandidate, type Proposed } from '../proposal/publish-candidate';
import { applyOperation } from './apply';
import { candidateOf } from './candidate';
import { unboundScope, type RefactorFx } from './draft';

/** These look for a model's slips, and would take moved code for lost or for newly stubbed. */
const GATES_FOR_MODELS = ['collateral', 'instruction', 'hollow'] as const;

export async function proposeOperation(
  fx: RefactorFx & EvaluateFx,
  settings: Settings,
  operation: Operation,
  { instruction, branch, message }: { instruction: string; branch: string | undefined; message?: string },
): Promise<Proposed> {
  const [overlay, scope] = await Promise.all([applyOperation(fx, operation, { diffs: [] }), fx.read.scope()]);
  if (overlay.diffs.length === 0) throw new AgentError('nothing', 'there is nothing to change');
  const task = { instruction, attachments: [], scope: unboundScope(scope) };
  const doubts = (overlay.doubts ?? []).map(({ path, line, message }) => ({ gate: 'names' as const, path, line, message }));
  if (settings.strict && doubts.length > 0) throw new AgentError('reply', findingsFailure(doubts).message, ['if the change is right as it is, give --no-strict']);

  const evaluate = createEvaluator(fx, task, skippingGates(settings, GATES_FOR_MODELS));
  const outcome = await evaluate({ ...(await candidateOf(fx, overlay)), author: 'git-agent', caveats: [] });
  if (outcome.kind === 'refused') throw policyError(outcome.refusals);
  const { report } = outcome;
  if (report.findings.length > 0) throw findingsFailure(report.findings);
  const evaluated = { ...outcome, report: { ...report, doubts: [...doubts, ...report.doubts] } };
  return branch ? publishCandidate(fx, task, evaluated, { branch, message }) : previewCandidate(evaluated);
}
