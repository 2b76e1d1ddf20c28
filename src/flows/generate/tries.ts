// Generates candidates from independent conversations with the model, as `--tries` asks.
import { AgentError } from '../../core/errors';
import { isSettled, isPublishable } from '../../core/evaluate/select';
import type { Can } from '../../effects';
import type { Request } from '../task/request';
import { attempt, isLocalFailure, type AttemptOptions, type Round } from './attempt';
import { keepingAsk, type Ask, type Meter } from './converse';

export interface TriesOptions extends Pick<AttemptOptions, 'evaluate' | 'lookUp' | 'first'> {
  tries: number;
  meter: Meter;
  /** Stands between each attempt and the model. */
  wrapAsk?: (ask: Ask) => Ask;
}

/** Stops at the first accepted candidate. Gives the rounds of all attempts. */
export async function generateByModel(
  fx: Can<'syntax' | 'post' | 'replies'>,
  request: Request,
  { tries, meter, first, wrapAsk = (ask) => ask, ...options }: TriesOptions,
): Promise<Round[]> {
  const retryIfUnchanged = request.fix ? 'any' : 'echo';
  const mayFold = !(await fx.post.readsFast());
  const rounds: Round[] = [];
  for (let count = 1; count <= tries; count += 1) {
    if (count > 1) fx.ui.note(`try ${count} of ${tries}`);
    const ask = wrapAsk(keepingAsk(fx, meter, { echo: false, attempt: count - 1 }));
    try {
      rounds.push(
        ...(await attempt(fx, request, {
          ...options,
          first: count === 1 ? first : undefined,
          ask,
          mayFold,
          retryIfUnchanged,
          onRepair: fx.ui.note,
        })),
      );
    } catch (error) {
      const mayGoOn = count < tries && isLocalFailure(error);
      const isRequestFailure = error instanceof AgentError && ['server', 'reply'].includes(error.kind);
      if (!isRequestFailure || !(mayGoOn || rounds.some(isPublishable))) throw error;
      fx.ui.warn(`try ${count} failed: ${error.message}`);
      if (!mayGoOn) break;
    }
    // No other try may write what the policy refused, or do by edits what the tool could not do safely.
    const last = rounds.at(-1);
    const isRefused = (last?.kind === 'refused' || last?.reply.isDecided) && !rounds.some(isPublishable);
    if (rounds.some(isSettled) || isRefused) break;
  }
  return rounds;
}
