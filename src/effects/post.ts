import type { Completion, Prompt } from '../core/exchange';

export interface PostOptions {
  /** Overrides agent.model. */
  model?: string;
  /** Above 0 for a further independent attempt, which should not repeat the first one's sampling. */
  attempt?: number;
  onText?: (text: string) => void;
  onReasoning?: (text: string) => void;
}

/** Talks to the model, on a server or embedded. Calls may overlap. */
export interface Post {
  complete(prompt: Prompt, options?: PostOptions): Promise<Completion>;
}
