// The effect that asks the model.
import type { Completion, Prompt } from '../core/model/exchange';

/** What a request is waiting for before the reply starts. `fraction` runs from 0 to 1, where it is known. */
export interface Stage {
  name: 'loading' | 'reading';
  fraction?: number;
}

export interface PostOptions {
  /** Overrides agent.model. */
  model?: string;
  /** Above 0 for a further independent attempt, which should not repeat the first one's sampling. */
  attempt?: number;
  /** The largest file of the job that this belongs to, for a back end that reloads the model to widen its window. */
  largestBytes?: number;
  onStage?: (stage: Stage) => void;
  /** Asked after each `onText`. Once it says so, the back end stops and gives the text so far, as not cut off. */
  isEnough?: () => boolean;
  onText?: (text: string) => void;
  onReasoning?: (text: string) => void;
}

/** Talks to the model, on a server or embedded. Calls may overlap. */
export interface Post {
  complete(prompt: Prompt, options?: PostOptions): Promise<Completion>;
  /**
   * The model's window in tokens: agent.context, else what the back end says, without a completion.
   * Undefined where it does not say or cannot be reached; the request that follows gives the reason.
   */
  window(model?: string): Promise<number | undefined>;
  /**
   * Whether a long prompt takes seconds, and not minutes. A desktop server states the window that its model was trained
   * for, whatever the machine, so it counts as fast only where agent.context is set. The embedded engine never does.
   */
  readsFast(): Promise<boolean>;
  /** The model that will answer, where the back end says so without a completion. */
  modelName(): Promise<string | undefined>;
  /** Whether a prompt's grammar will hold the reply. */
  takesGrammar(): Promise<boolean>;
  /** Ends the requests under way, and fails all later ones, as an interruption does. */
  abort(): void;
}
