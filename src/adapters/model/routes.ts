// Chooses the API for a model on a server, and sizes each request to its window.
import { createHash } from 'node:crypto';
import * as z from 'zod/mini';
import type { Prompt } from '../../core/model/exchange';
import { messagesRequest, readMessagesChunk } from '../../core/model/anthropic';
import { isLoopback } from '../../core/model/address';
import { findHostedModel } from './hosted';
import { isLocalKind } from '../../core/model/presets';
import { localSampling } from '../../core/model/sampling';
import type { Chunk } from '../../core/model/chunks';
import { asksForThought, vendorFields } from '../../core/model/dialects';
import { ollamaRequest } from '../../core/model/ollama';
import {
  ollamaModelOf,
  readLlamaProps,
  takesGrammar,
  windowOf,
  type OllamaModel,
  type Profile,
} from '../../core/model/profile';
import { messagesOf, withoutSystem, type ChatRequest } from '../../core/model/request';
import { readResponsesChunk, responsesRequest } from '../../core/model/responses';
import {
  allocatedTokens,
  estimatePrompt,
  outputCap,
  templateTokens,
  messageTexts,
  windowFor,
} from '../../core/model/window';
import type { Settings } from '../../core/settings';
import type { PostOptions } from '../../effects/post';
import type { Connection } from './connection';
import { readEvents, readOllama } from './streams';
import type { HttpResponse } from './transport';

/** How to ask one model on one server. */
export interface Route {
  window?: number;
  /** The model runs on the user's own hardware, as far as we can tell. */
  isLocal: boolean;
  takesGrammar: boolean;
  /** Sizes the request to the window, or refuses it. */
  fit(prompt: Prompt, options: PostOptions): Promise<Partial<ChatRequest>>;
  send(request: ChatRequest, prompt: Prompt): Promise<HttpResponse>;
  read(answer: HttpResponse, take: (chunk: Chunk) => void): Promise<void>;
}

const tokenized = z.object({ tokens: z.array(z.unknown()) });
// No tokenizer packs text so much better than the estimate, so counting would only delay the refusal.
const MAX_OVERESTIMATE = 4;
// Dense text takes far more tokens than the estimate, so a window is allocated by the byte.
const DENSE_BYTES_PER_TOKEN = 2.5;
/** A small job's prompt and reply. The trial gets as much, so that the first real request needs no reload. */
const SMALL_JOB = { promptTokens: 1500, replyTokens: 2500 };
const LM_STUDIO_WINDOW = 16_384;
const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 32);
const PROMPT_CUT = { message: 'Ollama cut the prompt to its context window' };

function openAiRoute(
  connection: Connection,
  profile: Profile,
  settings: Settings,
  model?: string,
  loaded?: number,
): Route {
  const { base, root } = connection.address;
  const window = settings.context ?? loaded ?? windowOf(profile, model);
  const hosted = findHostedModel(profile.kind, model);
  // OpenAI and Azure count the cap against the tokens allowed a minute, however few are written.
  const omitsCap = hosted?.maker === 'openai' && profile.kind !== 'openrouter' && settings.maxTokens === undefined;
  const isLocal =
    isLocalKind(profile.kind) || (profile.kind === 'generic' && !hosted && isLoopback(connection.address.hostname));
  const thinks = profile.reasoning === 'always' || (profile.reasoning !== 'never' && asksForThought(settings.effort));

  async function count(prompt: Prompt): Promise<number> {
    const estimate = estimatePrompt(prompt);
    const content = messageTexts(prompt).join('');
    // A token is at least a byte, so a short prompt needs no count.
    const atMost = Buffer.byteLength(content) + templateTokens(prompt) + (prompt.minReplyTokens ?? 0);
    const close = window && atMost > window && estimate < MAX_OVERESTIMATE * window;
    if (profile.kind !== 'llama.cpp' || !close) return estimate;
    const { value } = await connection.probe(`${root}/tokenize`, { model, content });
    const counted = tokenized.safeParse(value).data?.tokens.length;
    return counted ? counted + templateTokens(prompt) : estimate;
  }

  return {
    window: window ?? hosted?.window,
    isLocal,
    takesGrammar: takesGrammar(profile),
    async fit(prompt, { attempt }) {
      const { maxTokens, temperature } = settings;
      const cap = outputCap(prompt, {
        promptTokens: await count(prompt),
        window,
        maxTokens,
        reasoning: profile.reasoning,
      });
      const { kind } = profile;
      return {
        max_tokens: omitsCap ? undefined : cap,
        ...(isLocal && localSampling(kind, { temperature, attempt, thinks })),
        ...(profile.thinksOnlyWithoutSystem &&
          asksForThought(settings.effort) && { messages: messagesOf(withoutSystem(prompt)) }),
        ...vendorFields(profile, prompt.grammar, settings.effort),
        prediction: settings.predict && prompt.expected ? { type: 'content', content: prompt.expected } : undefined,
        // Requests with one key reach the machine that has their common start.
        prompt_cache_key: kind === 'openai' ? digest(prompt.system) : undefined,
        return_progress: (kind === 'llama.cpp' && process.stderr.isTTY) || undefined,
      };
    },
    send: (request) => connection.send(`${base}/chat/completions`, request),
    read: readEvents,
  };
}

/** The same route through OpenAI's Responses API. */
export const viaResponses = (connection: Connection, route: Route): Route => ({
  ...route,
  send: (request) => connection.send(`${connection.address.base}/responses`, responsesRequest(request)),
  read: (answer, take) => readEvents(answer, take, readResponsesChunk),
});

function viaMessages(connection: Connection, route: Route): Route {
  const sent = new Set<string>();
  const isRepeated = (text: string): boolean => sent.size === sent.add(digest(text)).size;
  return {
    ...route,
    send: (request, { opening }) =>
      connection.send(`${connection.address.base}/messages`, messagesRequest(request, isRepeated, opening)),
    read: (answer, take) => readEvents(answer, take, readMessagesChunk),
  };
}

/** Left to itself, LM Studio loads a model with a window of 4,096 or so. Gives the window, if the model did load. */
async function loadInLmStudio(connection: Connection, model: string, window: number): Promise<number | undefined> {
  const answer = await connection.send(`${connection.address.root}/api/v1/models/load`, {
    model,
    context_length: window,
  });
  answer.hangUp();
  return answer.ok ? window : undefined;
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
    isLocal: true,
    takesGrammar: false,
    async fit(prompt, { largestBytes = 0, attempt }) {
      const { maxTokens, effort, temperature } = settings;
      const thinks = effort === 'none' ? 'never' : reasoning;
      const cap = outputCap(prompt, { promptTokens: estimatePrompt(prompt), window, maxTokens, reasoning: thinks });
      const [own, largest] = [Buffer.byteLength(messageTexts(prompt).join('')), largestBytes].map(
        (bytes) => bytes / DENSE_BYTES_PER_TOKEN,
      );
      const needed = Math.max(
        (own ?? 0) + (maxTokens ?? allocatedTokens(prompt, thinks)),
        (largest ?? 0) * 1.5 + SMALL_JOB.promptTokens + allocatedTokens(SMALL_JOB, thinks),
      );
      allocated = Math.max(allocated, windowFor(needed, window));
      return {
        max_tokens: Math.min(cap, Math.max(1, allocated - estimatePrompt(prompt))),
        reasoning_effort: effort,
        ...localSampling('ollama', { temperature, attempt, thinks: thinks === 'switchable' }),
      };
    },
    send: (request) =>
      connection.send(`${connection.address.root}/api/chat`, ollamaRequest(request, allocated, reasoning)),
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
  if (profile.isRouter && model) {
    // The router loads the model before it answers, so this may take as long as a request.
    const { value } = await connection.probe(
      `${connection.address.root}/props?model=${encodeURIComponent(model)}`,
      undefined,
      Infinity,
    );
    return openAiRoute(connection, { ...profile, ...readLlamaProps(value) }, settings, model);
  }
  const shown =
    profile.kind === 'ollama' ? await connection.probe(`${connection.address.root}/api/show`, { model }) : {};
  const native = ollamaModelOf(shown.value);
  if (native) return ollamaRoute(connection, native, settings, windowOf(profile, model));
  const ceiling = profile.unloaded?.get(model ?? '');
  const loaded =
    model && ceiling
      ? await loadInLmStudio(connection, model, Math.min(ceiling, settings.context ?? LM_STUDIO_WINDOW))
      : undefined;
  const route = openAiRoute(connection, profile, settings, model, loaded);
  return profile.kind === 'anthropic' ? viaMessages(connection, route) : route;
}
