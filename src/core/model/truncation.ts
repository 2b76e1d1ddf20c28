// Tells from a server's token count whether it silently dropped part of the prompt.
import { AgentError } from '../errors';
import type { Prompt } from './exchange';
import { messageTexts, shrinkingHints } from './window';

export interface PromptCount {
  promptTokens?: number;
  cachedTokens?: number;
}

/** Tokenizers split text into pieces much like these, and then only split further. */
const PIECE = /[^\s\p{L}\p{N}]?[\p{L}\p{M}]+|\p{N}{1,3}|[^\s\p{L}\p{N}]+|^[ \t]{2,}/gmu;
/** For the few tokens that do span two pieces. */
const MARGIN = 0.9;
/** No window is this small, so a lower count is a placeholder, or what a cache left to read. */
const LEAST_KEPT_TOKENS = 500;
/** A prompt within the smallest default window is not cut. */
export const SMALLEST_DEFAULT_WINDOW = 2048;

/** A lower bound that holds however well a tokenizer packs white space, long words and rules of dashes. */
export const fewestTokens = (prompt: Prompt): number =>
  Math.floor((messageTexts(prompt).join('\n').match(PIECE)?.length ?? 0) * MARGIN);

/** True if the count is too low for the whole prompt. The cause may still be a cache that the server does not report. */
export function isCountTooLow(prompt: Prompt, { promptTokens = 0, cachedTokens = 0 }: PromptCount): boolean {
  // Most servers include the cached tokens in the count. One that reports more of them than the count cannot have.
  const counted = cachedTokens > promptTokens ? promptTokens + cachedTokens : promptTokens;
  return counted >= LEAST_KEPT_TOKENS && counted < fewestTokens(prompt);
}

export const promptWasCut = (prompt: Prompt, kept: number): AgentError =>
  new AgentError(
    'server',
    `the server cut the prompt: it read ${kept} tokens of at least ${fewestTokens(prompt)}, so its reply was discarded`,
    shrinkingHints(prompt),
  );
