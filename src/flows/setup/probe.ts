// Tries a back end for `setup` and `doctor`, and measures its speed.
import { AgentError } from '../../core/errors';
import { newStamp } from '../../core/proposal/message';
import { copyingTrial, TRIAL } from '../../core/model/report';
import type { Backend } from '../../effects/configure';

/** The shortest request. Gives the name that the model answered under, or `shownAs` where the reply has none. */
export async function tryModel(backend: Backend, model?: string, shownAs = model): Promise<string> {
  try {
    return (await backend.complete(TRIAL, { model })).model;
  } catch (error) {
    // OpenAI says so of a model that was still thinking at the cap, which has proved all that is wanted.
    if (error instanceof AgentError && /output limit was reached/.test(error.message)) return shownAs ?? 'the model';
    throw error;
  }
}

export interface Speed {
  /** Tokens a second. */
  reading: number;
  writing: number;
  drafted?: boolean;
}

/** Times a short copying job, which is what an edit mostly is. Undefined where the reply is too short to time. */
export async function measureSpeed(backend: Backend): Promise<Speed | undefined> {
  const times = [performance.now()];
  const tick = (): void => void times.push(performance.now());
  // The stamp keeps a prefix cache from answering for the reading.
  const { usage, drafted } = await backend.complete(copyingTrial(newStamp()), { onText: tick, onReasoning: tick });
  const [start = 0, first = 0, last = 0] = [times[0], times[1], times.at(-1)];
  if (usage.completionTokens < 8 || last === first) return undefined;
  const read = usage.promptTokens - (usage.cachedTokens ?? 0);
  return {
    reading: (read * 1000) / (first - start),
    writing: ((usage.completionTokens - 1) * 1000) / (last - first),
    drafted,
  };
}
