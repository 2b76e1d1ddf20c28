import * as z from 'zod/mini';
import type { Prompt } from '../../core/exchange';
import type { Chunk } from '../../core/model/chunks';
import { ollamaRequest } from '../../core/model/ollama';
import { ollamaModelOf, type OllamaModel, type Profile, vendorFields, windowOf } from '../../core/model/profile';
import type { ChatRequest } from '../../core/model/request';
import { estimatePrompt, outputCap, templateTokens, textsOf, wantedTokens, windowFor } from '../../core/model/window';
import type { Settings } from '../../core/settings';
import type { Connection } from './connection';
import { readOllama, readOpenAi } from './streams';
import type { Answer } from './transport';

/** How to ask one model on one server. */
export interface Route {
  window?: number;
  /** Sizes the request to the window, or refuses it. */
  fit(prompt: Prompt): Promise<Partial<ChatRequest>>;
  send(request: ChatRequest): Promise<Answer>;
  read(answer: Answer, take: (chunk: Chunk) => void): Promise<void>;
}

const tokenized = z.object({ tokens: z.array(z.unknown()) });
// No tokenizer packs text so much better than the estimate, so counting would only delay the refusal.
const HOPELESS = 4;
// Dense text takes far more tokens than the estimate, so a window is allocated by the byte.
const DENSE_BYTES_PER_TOKEN = 2.5;
const PROMPT_CUT = { message: 'Ollama cut the prompt to its context window' };

function openAiRoute(connection: Connection, profile: Profile, settings: Settings, model?: string): Route {
  const { base, root } = connection.address;
  const window = settings.context ?? windowOf(profile, model);

  async function count(prompt: Prompt): Promise<number> {
    const estimate = estimatePrompt(prompt);
    const content = textsOf(prompt).join('');
    // A token is at least a byte, so a short prompt needs no count.
    const atMost = Buffer.byteLength(content) + templateTokens(prompt) + (prompt.minReplyTokens ?? 0);
    const close = window && atMost > window && estimate < HOPELESS * window;
    if (profile.kind !== 'llama.cpp' || !close) return estimate;
    const { value } = await connection.probe(`${root}/tokenize`, { model, content });
    const counted = tokenized.safeParse(value).data?.tokens.length;
    return counted ? counted + templateTokens(prompt) : estimate;
  }

  return {
    window,
    async fit(prompt) {
      const { maxTokens } = settings;
      const cap = outputCap(prompt, {
        promptTokens: await count(prompt),
        window,
        maxTokens,
        reasoning: profile.reasoning,
      });
      return { max_tokens: cap, ...vendorFields(profile, prompt.grammar) };
    },
    send: (request) => connection.send(`${base}/chat/completions`, request),
    read: readOpenAi,
  };
}

function ollamaRoute(
  connection: Connection,
  { ceiling, reasoning }: OllamaModel,
  settings: Settings,
  loaded = 0,
): Route {
  const window = Math.min(settings.context ?? ceiling, ceiling);
  // It only grows, because Ollama reloads the model for each new size.
  let allocated = settings.context ? window : loaded;
  return {
    window,
    async fit(prompt) {
      const promptTokens = estimatePrompt(prompt);
      const cap = outputCap(prompt, { promptTokens, window, maxTokens: settings.maxTokens, reasoning });
      const dense = Buffer.byteLength(textsOf(prompt).join('')) / DENSE_BYTES_PER_TOKEN;
      const needed = dense + (settings.maxTokens ?? wantedTokens(prompt, reasoning));
      allocated = Math.max(allocated, windowFor(needed, window));
      return { max_tokens: cap };
    },
    send: (request) => connection.send(`${connection.address.root}/api/chat`, ollamaRequest(request, allocated)),
    // A release from before `truncate` ignores it, and fills the window with what it keeps.
    read: (answer, take) =>
      readOllama(answer, (chunk) => take((chunk.promptTokens ?? 0) >= allocated ? { fault: PROMPT_CUT } : chunk)),
  };
}

export async function routeTo(
  connection: Connection,
  profile: Profile,
  settings: Settings,
  model?: string,
): Promise<Route> {
  const shown =
    profile.kind === 'ollama' ? await connection.probe(`${connection.address.root}/api/show`, { model }) : {};
  const native = ollamaModelOf(shown.value);
  return native
    ? ollamaRoute(connection, native, settings, windowOf(profile, model))
    : openAiRoute(connection, profile, settings, model);
}
