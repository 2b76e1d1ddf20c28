// Spells reasoning effort and grammars as each kind of server expects them.
import type { Settings } from '../settings';
import { takesGrammar, type Profile } from './profile';
import type { ChatRequest } from './request';

type Effort = Settings['effort'];

export const asksForThought = (effort: Effort): boolean => (effort ?? 'none') !== 'none';

/** llama-server and vLLM can only switch thinking on and off. Granite's template calls the switch `thinking`. */
const thinking = (on: boolean): Partial<ChatRequest> => ({
  chat_template_kwargs: { enable_thinking: on, thinking: on },
});

function effortFields({ kind }: Profile, effort: Effort): Partial<ChatRequest> {
  if (!effort) return {};
  if (kind === 'llama.cpp' || kind === 'vllm') return thinking(effort !== 'none');
  return kind === 'openrouter' ? { reasoning: { effort } } : { reasoning_effort: effort };
}

/** A grammar holds from the first token, so it gives way to thinking that the user asked for. */
function grammarFields(profile: Profile, grammar: string | undefined, effort: Effort): Partial<ChatRequest> {
  const thinks = asksForThought(effort) && profile.reasoning !== 'never';
  if (!grammar || !takesGrammar(profile) || thinks) return {};
  if (profile.kind === 'vllm') return { structured_outputs: { grammar } };
  return { grammar, ...(profile.reasoning === 'switchable' && thinking(false)) };
}

/** The fields that only this kind of server understands; others may refuse a field that they do not know. */
export const vendorFields = (profile: Profile, grammar: string | undefined, effort?: Effort): Partial<ChatRequest> => ({
  // Or it would cut the middle out of a long prompt.
  ...(profile.kind === 'openrouter' && { plugins: [{ id: 'context-compression', enabled: false }] }),
  ...grammarFields(profile, grammar, effort),
  ...effortFields(profile, effort),
});
