// Words the errors for replies that gave no usable change.
import { describeCheck } from '../../core/check/output';
import { answerOf, describeProblem, NO_EDIT, type Problem } from '../../core/reply';
import { AgentError } from '../../core/errors';
import type { CheckResult } from '../../core/check/result';
import { formatAnnotation, overrideHint, type Annotation } from '../../core/evaluate/report';
import type { Outcome } from '../../core/evaluate/select';
import { policyError } from '../../core/policy/scope';
import { shellWord } from '../../core/text/quoting';
import { shorten } from '../../core/text/wording';
import { savedAt, type Reply } from './converse';

const MOST_PROBLEMS = 20;
const LONGEST_REMARK = 800;

/** What the model is told of a reply that was dropped. */
export const problemsOf = (outcome: Extract<Outcome, { kind: 'evaluated' | 'unusable' }>): Problem[] =>
  outcome.kind === 'unusable'
    ? outcome.problems
    : outcome.report.findings.map(({ path, message }) => ({ path, reason: message }));

export function findingsFailure(findings: readonly Annotation[], hints: readonly string[] = []): AgentError {
  const lines = findings.slice(0, MOST_PROBLEMS).map((finding) => formatAnnotation(undefined, finding));
  const more = findings.length > MOST_PROBLEMS ? [`and ${findings.length - MOST_PROBLEMS} more`] : [];
  return new AgentError('reply', [...lines, ...more].join('\n'), [overrideHint(findings), ...hints]);
}

/** The error for a reply that gave no change. After these two commands the session knows what the model saw, so the reply can be mended. */
export function replyFailure(outcome: Outcome & { reply: Reply }, source?: 'send' | 'ruck'): AgentError {
  const { reply } = outcome;
  const saved = savedAt(reply.file);
  if (outcome.kind === 'unchanged') {
    const said = (outcome.remarks ?? []).map((remark) => `the model said: ${remark}`);
    return new AgentError('nothing', ['the reply changes nothing', ...said].join('\n'), saved);
  }
  if (outcome.kind === 'refused') {
    const { message, hints } = policyError(outcome.refusals);
    return new AgentError('policy', message, [...hints, ...saved]);
  }
  const mend = source ? ['or mend the reply, and give it to git agent ruck --from'] : [];
  if (outcome.kind === 'evaluated') return findingsFailure(outcome.report.findings, [...mend, ...saved]);
  const advice =
    source === 'ruck'
      ? 'git agent tmpl TEXT prints a prompt that asks for the right format; it edits only files in the pile'
      : reply.cutOff && !reply.looped
        ? 'raise --max-tokens, send fewer files, or ask for --format edit'
        : `reword the instruction${reply.isDecided ? '' : ', or try another --format'}`;
  const problems = outcome.problems.slice(0, MOST_PROBLEMS).map(describeProblem);
  const remark = outcome.problems[0]?.reason === NO_EDIT ? shorten(answerOf(reply.text).trim(), LONGEST_REMARK) : '';
  const message = [...problems, ...(remark ? [`the model said: ${remark}`] : [])].join('\n');
  return new AgentError('reply', message, [...(outcome.hints?.length ? outcome.hints : [advice]), ...mend, ...saved]);
}

export const checkFailure = (result: CheckResult, keptAs?: string): AgentError =>
  new AgentError(
    'check',
    describeCheck(result),
    keptAs ? [`the proposal is kept; to follow up on it: git agent run --onto ${shellWord(keptAs)} TEXT`] : [],
  );
