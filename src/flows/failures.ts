import { describeCheck } from '../core/check-output';
import { describeProblem } from '../core/edits';
import { AgentError } from '../core/errors';
import { shellWord } from '../core/quoting';
import type { CheckResult } from '../effects/write';
import { savedAt } from './converse';
import type { Proposed } from './propose';

const MOST_PROBLEMS = 20;

/** The error for a reply that gave no change. */
export function replyFailure(proposed: Exclude<Proposed, { kind: 'changes' }>): AgentError {
  const { file, cutOff } = proposed.answer;
  if (proposed.kind === 'unchanged') return new AgentError('nothing', 'the reply changes nothing', savedAt(file));
  const advice = cutOff
    ? 'raise --max-tokens, send fewer files, or ask for --format edit'
    : 'reword the instruction, try another --format, or mend the reply and give it to git agent ruck --from';
  const problems = proposed.problems.slice(0, MOST_PROBLEMS).map(describeProblem);
  return new AgentError('reply', problems.join('\n'), [advice, ...savedAt(file)]);
}

export const checkFailure = (result: CheckResult, keptAs?: string): AgentError =>
  new AgentError(
    'check',
    describeCheck(result),
    keptAs ? [`the proposal is kept; to follow up on it: git agent run --onto ${shellWord(keptAs)} TEXT`] : [],
  );
