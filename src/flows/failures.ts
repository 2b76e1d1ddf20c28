import { describeCheck } from '../core/check-output';
import { answerOf, describeProblem, NO_EDIT } from '../core/edits';
import { AgentError } from '../core/errors';
import type { CheckResult } from '../core/gates/gate';
import { policyError } from '../core/policy/scope';
import { shellWord } from '../core/quoting';
import { shorten } from '../core/wording';
import type { Changed, Outcome, Reply } from './attempt';
import { savedAt } from './converse';

const MOST_PROBLEMS = 20;
const LONGEST_REMARK = 800;

/** The error for a reply that gave no change. After these two commands the session knows what the model saw, so the reply can be mended. */
export function replyFailure(outcome: Exclude<Outcome, Changed>, reply: Reply, source?: 'send' | 'ruck'): AgentError {
  const saved = savedAt(reply.file);
  if (outcome.kind === 'unchanged') return new AgentError('nothing', 'the reply changes nothing', saved);
  if (outcome.kind === 'refused') {
    const { message, hints } = policyError(outcome.refusals);
    return new AgentError('policy', message, [...hints, ...saved]);
  }
  const advice =
    outcome.lifting ??
    (source === 'ruck'
      ? 'git agent tmpl TEXT prints a prompt that asks for the right format; it edits only files in the pile'
      : reply.cutOff && !reply.looped
        ? 'raise --max-tokens, send fewer files, or ask for --format edit'
        : 'reword the instruction, or try another --format');
  const mend = source ? ['or mend the reply, and give it to git agent ruck --from'] : [];
  const problems = outcome.problems.slice(0, MOST_PROBLEMS).map(describeProblem);
  const remark = outcome.problems[0]?.reason === NO_EDIT ? shorten(answerOf(reply.text).trim(), LONGEST_REMARK) : '';
  const message = [...problems, ...(remark ? [`the model said: ${remark}`] : [])].join('\n');
  return new AgentError('reply', message, [advice, ...mend, ...saved]);
}

export const checkFailure = (result: CheckResult, keptAs?: string): AgentError =>
  new AgentError(
    'check',
    describeCheck(result),
    keptAs ? [`the proposal is kept; to follow up on it: git agent run --onto ${shellWord(keptAs)} TEXT`] : [],
  );
