// Chooses the temperature and the penalties for a local model, whose server's defaults suit chat and not copying code.
import type { ChatRequest } from './request';

/** Low, since most of a reply is copied; not 0, at which small models fall into loops. */
const COPYING_TEMPERATURE = 0.2;
/** Reasoning loops at a low temperature. */
const THINKING_TEMPERATURE = 0.6;
const RETRY_TEMPERATURE = 0.7;
/** A small model that has failed three times mostly repeats itself at less. */
const LATE_RETRY_TEMPERATURE = 1;

export interface SamplingChoice {
  /** agent.temperature. */
  temperature?: number;
  /** Above 0 for a further independent attempt. */
  attempt?: number;
  thinks?: boolean;
}

/** The user's temperature, except that at 0 a further attempt would only repeat the first. */
export const configuredTemperature = ({ temperature, attempt = 0 }: SamplingChoice): number | undefined =>
  attempt > 0 && temperature === 0 ? RETRY_TEMPERATURE : temperature;

export function localTemperature(choice: SamplingChoice): number {
  const first = choice.thinks ? THINKING_TEMPERATURE : COPYING_TEMPERATURE;
  const { attempt = 0 } = choice;
  return configuredTemperature(choice) ?? (attempt >= 3 ? LATE_RETRY_TEMPERATURE : attempt ? RETRY_TEMPERATURE : first);
}

const NO_STANDARD_PENALTIES = { presence_penalty: 0, frequency_penalty: 0 };

/** Penalties punish a faithful copy. mlx_lm has none unless it is asked. */
const NO_PENALTIES: Record<string, Partial<ChatRequest> | undefined> = {
  'llama.cpp': { ...NO_STANDARD_PENALTIES, repeat_penalty: 1, dry_multiplier: 0 },
  ollama: { ...NO_STANDARD_PENALTIES, repeat_penalty: 1 },
  lmstudio: { ...NO_STANDARD_PENALTIES, repeat_penalty: 1 },
  vllm: { ...NO_STANDARD_PENALTIES, repetition_penalty: 1 },
};

export const localSampling = (kind: string, choice: SamplingChoice): Partial<ChatRequest> => ({
  temperature: localTemperature(choice),
  ...NO_PENALTIES[kind],
});
