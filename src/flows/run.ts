import { AgentError } from '../core/errors';
import { allowAll } from '../core/policy/writing';
import type { Change } from '../core/session';
import type { Range, TreeChange } from '../core/tree';
import type { Can } from '../effects';
import type { CheckResult } from '../effects/verify';
import { commitDraft, footingOf, refusalsOf, type Footing } from './commit';
import { keepingAsk, savedAt, type Meter } from './converse';
import { replyFailure } from './failures';
import { propose, type Answer, type Proposed } from './propose';
import type { Request } from './request';

type Fx = Can<'read' | 'post' | 'replies' | 'save' | 'verify'>;

export interface Solution {
  changes: (Change & TreeChange)[];
  answer: Answer;
  check?: CheckResult;
  footing: () => Promise<Footing>;
}

/** Makes up to `tries` independent attempts. It gives the first that passes, else the last that applied. */
export async function solve(fx: Fx, request: Request, tries: number, meter: Meter): Promise<Solution> {
  const { view, scope, settings, instruction } = request;
  let madeFooting: Promise<Footing> | undefined;
  const footing = (): Promise<Footing> => (madeFooting ??= footingOf(fx, view));
  let best: Solution | undefined;

  async function judge(proposed: readonly Change[], answer: Answer): Promise<CheckResult | undefined> {
    const refusals = await refusalsOf(fx, scope, view, proposed);
    if (refusals.length > 0) savedAt(answer.file).forEach(fx.ui.note);
    const changes = allowAll(proposed, refusals);
    best = { changes, answer, footing };
    if (!settings.check) return undefined;
    const commit = await commitDraft(
      fx,
      await footing(),
      { branch: 'trial', instruction, model: answer.model, changes },
      'trial',
    );
    const progress = fx.ui.progress(`checking: ${settings.check}`);
    best.check = await fx.verify.check(commit).finally(progress.stop);
    return best.check;
  }

  for (let attempt = 0; ; attempt += 1) {
    if (attempt > 0) fx.ui.note(`try ${attempt + 1} of ${tries}`);
    let proposed: Proposed;
    try {
      proposed = await propose(request, {
        ask: keepingAsk(fx, meter, { echo: false, attempt }),
        judge,
        onRepair: fx.ui.note,
      });
    } catch (error) {
      if (!best || !(error instanceof AgentError && ['server', 'reply'].includes(error.kind))) throw error;
      fx.ui.warn(`no further repair: ${error.message}`);
      return best;
    }
    if (best && (best.check?.passed !== false || attempt + 1 >= tries)) return best;
    if (attempt + 1 >= tries && proposed.kind !== 'changes') throw replyFailure(proposed);
  }
}

/** Commits a solution on a new branch. Where that fails, it says where the reply is. */
export async function land(fx: Fx, solution: Solution, branch: string, instruction: string): Promise<Range> {
  const { changes, answer } = solution;
  try {
    const footing = await solution.footing();
    const commit = await commitDraft(fx, footing, { branch, instruction, model: answer.model, changes }, 'proposal');
    await fx.save.point(branch, commit);
    return { base: footing.base, commit };
  } catch (error) {
    savedAt(answer.file).forEach(fx.ui.note);
    throw error;
  }
}

export function countOf(flag: string, text = '1'): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new AgentError('usage', `--${flag} must be a whole number from 1, not '${text}'`);
}
