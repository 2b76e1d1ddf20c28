// Refuses a reply if the server cut the prompt that it answers.
import { randomUUID } from 'node:crypto';
import type { Prompt } from '../../core/model/exchange';
import type { Message } from '../../core/model/request';
import {
  fewestTokens,
  isCountTooLow,
  type PromptCount,
  promptWasCut,
  SMALLEST_DEFAULT_WINDOW,
} from '../../core/model/truncation';

export interface AnsweredPrompt {
  prompt: Prompt;
  count: PromptCount;
  /** We hung up on a server that may cut prompts, before the count that ends its stream. */
  missedCount: boolean;
  /** Sends the request again with its messages changed, for a reply of one token. */
  recount(change: (messages: Message[]) => Message[]): Promise<PromptCount>;
}

const withUniqueStart = (messages: Message[]): Message[] =>
  messages.map((message, at) => (at === 0 ? { ...message, content: `${randomUUID()}\n${message.content}` } : message));

/** One for each model. */
export class CutGuard {
  /** The largest prompt that the server has been shown to read whole. */
  private provenTokens = 0;

  async check({ prompt, count, missedCount, recount }: AnsweredPrompt): Promise<void> {
    const needsCount = missedCount && fewestTokens(prompt) > Math.max(SMALLEST_DEFAULT_WINDOW, this.provenTokens);
    const first = needsCount ? await recount((messages) => messages) : count;
    if (!isCountTooLow(prompt, first) || fewestTokens(prompt) <= this.provenTokens) return;
    // Some servers count only what their prefix cache lacked, and no cache holds a prompt with a new start.
    const uncached = await recount(withUniqueStart);
    if (!uncached.promptTokens || isCountTooLow(prompt, uncached))
      throw promptWasCut(prompt, uncached.promptTokens || (first.promptTokens ?? 0));
    this.provenTokens = fewestTokens(prompt);
  }
}
