import { accumulate, afterChanges, textsOf } from '../core/changes';
import { describeCheck } from '../core/check-output';
import { applyReply, describeProblem } from '../core/edits';
import type { Problem, ReplyResult } from '../core/edits/result';
import type { Prompt } from '../core/exchange';
import { checkFeedback, replyFeedback } from '../core/prompt/feedback';
import { formatAfterFailure } from '../core/prompt/format';
import type { Change } from '../core/session';
import type { CheckResult } from '../effects/verify';
import { firstRound, promptFor, type Request } from './request';

export interface Answer {
  text: string;
  model: string;
  cutOff: boolean;
  /** Where the raw reply is stored. */
  file?: string;
}

export type Ask = (prompt: Prompt, round: number) => Promise<Answer>;

export interface Steps {
  ask: Ask;
  /** Throws to refuse the changes for good; gives the result of the check, if there is one. */
  judge?: (changes: readonly Change[], answer: Answer) => Promise<CheckResult | undefined>;
  onRepair?: (text: string) => void;
}

export type Proposed = { answer: Answer } & (
  | { kind: 'changes'; changes: Change[]; check?: CheckResult }
  | { kind: 'unchanged' }
  | { kind: 'unusable'; problems: Problem[] }
);

const CUT_OFF: ReplyResult = { kind: 'unusable', problems: [{ reason: 'the reply was cut off at the token limit' }] };

/**
 * Asks until a reply applies and passes the check, within agent.retries. After a failed check the
 * model sees its own result and edits that. The last change that applied is never thrown away.
 */
export async function propose(request: Request, { ask, judge, onRepair }: Steps): Promise<Proposed> {
  const { view, settings } = request;
  let round = firstRound(request);
  let failed: Extract<Proposed, { kind: 'changes' }> | undefined;
  let checkNote = '';

  for (let count = 0; ; count += 1) {
    const answer = await ask(promptFor(request, round), count);
    const result = answer.cutOff ? CUT_OFF : applyReply(answer.text, textsOf(round.files));
    const isLast = count >= settings.retries;
    const announce = (cause: string): void => onRepair?.(`repair ${count + 1} of ${settings.retries}: ${cause}`);
    if (result.kind === 'unchanged') return failed ?? { answer, ...result };

    if (result.kind === 'unusable') {
      if (isLast) return failed ?? { answer, ...result };
      const { problems } = result;
      announce(problems.slice(0, 1).map(describeProblem).join());
      const blamed = round.files.filter(
        (file) => !file.readOnly && problems.some(({ path }) => (path ?? file.path) === file.path),
      );
      const format = answer.cutOff ? round.format : formatAfterFailure(round.format, blamed);
      round = {
        files: round.files,
        format,
        feedback: [checkNote, replyFeedback(problems)].filter(Boolean).join('\n\n'),
      };
      continue;
    }

    const changes = accumulate(view.files, failed?.changes ?? [], result.changes);
    if (changes.length === 0) return failed ?? { answer, kind: 'unchanged' };
    const check = await judge?.(changes, answer);
    const proposed = { answer, kind: 'changes', changes, check } as const;
    if (!check || check.passed || isLast) return proposed;
    announce(check.summary);
    failed = proposed;
    checkNote = checkFeedback(describeCheck(check));
    round = { files: afterChanges(view.files, changes), format: round.format, feedback: checkNote };
  }
}
