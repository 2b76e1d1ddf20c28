// Lets a run of many requests go on after an interruption, without asking again for the replies that it has.
import type { Prompt } from '../../core/model/exchange';
import type { Can } from '../../effects';
import type { Ask, Reply } from './converse';

const keyOf = ({ system, user }: Prompt): string => `${system}\0${user}`;

export class ResumableReplies {
  private readonly replies = new Map<string, Reply>();
  private isStoring = false;

  constructor(private readonly fx: Can<'replies'>) {}

  /** With `stores`, the replies so far and all later ones are stored from the first call on. */
  wrap(ask: Ask, stores = false): Ask {
    return async (prompt, round) => {
      if (stores && !this.isStoring) for (const [key, reply] of this.replies) this.store(key, reply);
      this.isStoring ||= stores;
      const key = keyOf(prompt);
      // A further try asks the same again, and wants another answer.
      const earlier = this.replies.has(key) ? undefined : this.fx.replies.recall(key);
      if (earlier) this.fx.ui.note('using the reply from the interrupted run');
      const reply = earlier ? { ...earlier, cutOff: false } : await ask(prompt, round);
      this.replies.set(key, reply);
      if (this.isStoring) this.store(key, reply);
      return reply;
    };
  }

  /** The run has come to an end, good or bad, so the next one starts afresh. */
  finish(): void {
    for (const key of this.replies.keys()) this.fx.replies.forget(key);
  }

  private store(key: string, reply: Reply): void {
    if (!reply.cutOff) this.fx.replies.remember(key, reply);
  }
}
