// The trial prompts of `setup` and `doctor`, and what they report.
import type { Prompt } from './exchange';

/** What setup and doctor learn about a back end. */
export interface ModelReport {
  /** A preset's name, `generic` or `embedded`. */
  kind: string;
  /** The base URL without credentials, or the model's file. */
  location: string;
  models: string[];
  /** Absent where the choice is left to the server. */
  model?: string;
  window?: number;
  grammar: boolean;
  /** The variable or setting that the key came from. */
  keySource?: string;
}

/** The cheapest request that proves the address, the key and the model together. */
export const TRIAL: Prompt = { system: 'Answer in one word.', user: 'Say OK.', parts: [] };
export const TRIAL_SETTINGS = { maxTokens: 16 };

const SAMPLE = Array.from(
  { length: 12 },
  (_, at) => `const ${'abcdefghijkl'.charAt(at)} = limit(${at * 7}, "step ${at}");`,
).join('\n');

export const copyingTrial = (stamp: string): Prompt => ({
  system: '',
  user: `${stamp}\n${SAMPLE}\n\nRepeat the code above, and say nothing else.`,
  parts: [],
});
export const SPEED_SETTINGS = { maxTokens: 64 };
