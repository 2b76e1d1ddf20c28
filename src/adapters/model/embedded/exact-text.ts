// Makes sure that a loaded model's tokens come out as the text that it wrote.
import { ServerUnusable } from '../../../core/errors';
import { SERVER_INSTEAD } from '../../../core/model/catalogue';
import { exactDetokenizer, type Detokenize, ROUND_TRIP_SAMPLE } from '../../../core/model/detokenize';
import type { Model } from './api';

/** Replaces the engine's detokenizer if it alters text, and refuses the model if text still does not survive. */
export function ensureExactText(model: Model, path: string): void {
  const roundTrip = (): string => model.detokenize(model.tokenize(ROUND_TRIP_SAMPLE));
  if (roundTrip() === ROUND_TRIP_SAMPLE) return;

  const native = model._model.detokenize.bind(model._model);
  const exact = exactDetokenizer(model.fileInfo.metadata.tokenizer?.ggml ?? {});
  // llama.cpp also hides some tokens that the file does not mark as special, such as an end-of-turn marker.
  const detokenize: Detokenize = (tokens, showSpecial) =>
    exact(
      [...tokens].filter((token) => native(Uint32Array.of(token), showSpecial) !== ''),
      showSpecial,
    );
  // All of the engine's decoding, streaming included, ends in this method, and no option turns the clean-up off.
  Object.defineProperty(model._model, 'detokenize', { value: detokenize });

  const decoded = roundTrip();
  if (decoded === ROUND_TRIP_SAMPLE) return;
  throw new ServerUnusable(
    `cannot use ${path}: its tokenizer alters text, so it would alter code: ` +
      `${JSON.stringify(ROUND_TRIP_SAMPLE)} comes back as ${JSON.stringify(decoded)}`,
    ['choose another model with: git agent setup local --model NAME', SERVER_INSTEAD],
  );
}
