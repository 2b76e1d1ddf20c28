// The token loop for speculative decoding under a grammar.
import { randomInt } from 'node:crypto';
import type { Drafter } from '../../../core/model/drafting';
import type { EvaluateOptions, Evaluation, Llama, Model, Sequence } from './api';

export interface Decoding {
  llama: Llama;
  model: Model;
  sequence: Sequence;
  /** The engine's own way, which samples under the grammar. */
  evaluate: Sequence['evaluate'];
  drafter?: Drafter;
}

/** The engine drops old text when its context is full, so a draft stays clear of the end. */
const END_MARGIN_TOKENS = 4;

async function eraseFrom(sequence: Sequence, start: number): Promise<void> {
  if (start < sequence.nextTokenIndex)
    await sequence.eraseContextTokenRanges([{ start, end: sequence.nextTokenIndex }]);
}

/**
 * Evaluates the pending tokens and a draft in one batch, and samples after each. Every token that it gives is the
 * model's own sample; the draft only decides how many of them rest on the right tokens before.
 */
async function step(decoding: Decoding, pending: number[], options: EvaluateOptions): Promise<number[]> {
  const { llama, model, sequence, drafter } = decoding;
  const { temperature, minP, topK, topP } = options;
  const { AddonSampler } = llama._bindings;
  const grammar = options.grammarEvaluationState?.()?._state;
  const start = sequence.nextTokenIndex + pending.length;
  const draft = drafter?.draft(Math.max(0, sequence.context.contextSize - start - END_MARGIN_TOKENS)) ?? [];
  const batch = [...pending, ...draft];
  // Each batch gets a new sampler, so one seed would give them all the same number.
  const sampling = (): EvaluateOptions => ({ temperature, minP, topK, topP, seed: randomInt(2 ** 31) });
  const results = await sequence.controlledEvaluate(
    batch.map((token, at) =>
      at < pending.length - 1 ? token : [token, { generateNext: { token: true, options: sampling() } }],
    ),
  );

  const tokens: number[] = [];
  for (let at = pending.length - 1; at < batch.length; at++) {
    let token = results[at]?.next.token ?? undefined;
    const isAllowed =
      token !== undefined && (!grammar || AddonSampler.canBeNextTokenForGrammarEvaluationState(grammar, token));
    if (!isAllowed) {
      await eraseFrom(sequence, start + tokens.length - 1);
      const constrained = decoding.evaluate(batch.slice(at, at + 1), { ...options, ...sampling() });
      token = (await constrained.next()).value ?? undefined;
      await constrained.return();
    }
    if (token === undefined) throw new Error('no token could be sampled');
    tokens.push(token);
    if (!isAllowed || model.isEogToken(token)) break;
    if (grammar) AddonSampler.acceptGrammarEvaluationStateToken(grammar, token);
    if (token !== batch[at + 1]) break;
  }
  await eraseFrom(sequence, start + tokens.length - 1);
  drafter?.learn(tokens, draft.length);
  return tokens;
}

/** Stands in for the engine's `evaluate`, whose own predictor accepts only the first token of a draft. */
export async function* decode(decoding: Decoding, first: number[], options: EvaluateOptions): Evaluation {
  const { sequence } = decoding;
  for (let pending = first; ;) {
    const start = sequence.nextTokenIndex + pending.length;
    for (const [at, token] of (await step(decoding, pending, options)).entries()) {
      const instead = yield token;
      pending = [instead ?? token].flat();
      if (instead === undefined) continue;
      await eraseFrom(sequence, start + at);
      break;
    }
  }
}
