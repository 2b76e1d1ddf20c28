import { describeCheck } from '../core/check-output';
import { describeProblem } from '../core/edits';
import { AgentError } from '../core/errors';
import { shellWord } from '../core/quoting';
import type { CheckResult } from '../effects/verify';
import { savedAt } from './converse';
import type { Proposed } from './propose';

const MOST_PROBLEMS = 20;

/** The error for a reply that gave no change. It is mendable where the session knows what the model saw. */
export function replyFailure(proposed: Exclude<Proposed, { kind: 'changes' }>, mendable?: 'mendable'): AgentError {
  const { file, cutOff } = proposed.answer;
  if (proposed.kind === 'unchanged') return new AgentError('nothing', 'the reply changes nothing', savedAt(file));
  const advice = cutOff
    ? 'raise --max-tokens, send fewer files, or ask for --format edit'
    : 'reword the instruction, or try another --format';
  const mend = mendable ? ['or mend the reply, and give it to git agent ruck --from'] : [];
  const problems = proposed.problems.slice(0, MOST_PROBLEMS).map(describeProblem);
  return new AgentError('reply', problems.join('\n'), [advice, ...mend, ...savedAt(file)]);
}

export const checkFailure = (result: CheckResult, keptAs?: string): AgentError =>
  new AgentError(
    'check',
    describeCheck(result),
    keptAs ? [`the proposal is kept; to follow up on it: git agent run --onto ${shellWord(keptAs)} TEXT`] : [],
  );
