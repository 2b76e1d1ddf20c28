// Parses the stream events of OpenAI's chat API and of Ollama, and interprets finish reasons.
import * as z from 'zod/mini';
import { AgentError } from '../errors';
import { type Fault, findFault } from './fault';
import { lenient, parseJson } from './json';

/** One step of a reply, whichever back end it came from. */
export interface Chunk {
  text?: string;
  reasoning?: string;
  finish?: string;
  model?: string;
  promptTokens?: number;
  cachedTokens?: number;
  completionTokens?: number;
  /** How much of the prompt has been read, from 0 to 1. */
  read?: number;
  /** Some of the tokens were drafted. Only llama-server says so. */
  drafted?: boolean;
  fault?: Fault;
}

const words = lenient(z.string());
const tokens = lenient(z.int().check(z.gte(0)));

// Content is strict: to skip a piece that cannot be read would be to change the reply.
const textParts = z.pipe(
  z.array(z.object({ type: z.string(), text: words })),
  z.transform((parts) => parts.map((part) => (part.type === 'text' ? part.text : '')).join('')),
);
const message = z.nullish(
  z.object({
    content: z.nullish(z.union([z.string(), textParts])),
    reasoning_content: words,
    reasoning: words,
    thinking: words,
  }),
);

const openAiChunk = z.object({
  model: words,
  choices: z.nullish(
    z.array(z.object({ delta: message, message, finish_reason: words, error: z.optional(z.unknown()) })),
  ),
  usage: lenient(
    z.object({
      prompt_tokens: tokens,
      completion_tokens: tokens,
      prompt_tokens_details: lenient(z.object({ cached_tokens: tokens })),
    }),
  ),
  prompt_progress: lenient(z.object({ total: z.number(), cache: z.number(), processed: z.number() })),
  timings: lenient(z.object({ draft_n: tokens })),
});

const ollamaChunk = z.object({
  model: words,
  message,
  done_reason: words,
  prompt_eval_count: tokens,
  eval_count: tokens,
});

export const unreadable = (data: string): Chunk => ({ fault: { message: `not a chat completion: ${data}` } });

/** Reads the data of one event, or a whole answer that was not streamed. */
export function readOpenAiChunk(data: string): Chunk {
  const value = parseJson(data);
  const fault = findFault(value);
  if (fault) return { fault };
  const chunk = openAiChunk.safeParse(value).data;
  if (!chunk) return unreadable(data);
  const progress = chunk.prompt_progress;
  const choice = chunk.choices?.[0];
  const said = choice?.delta ?? choice?.message;
  return {
    text: said?.content ?? undefined,
    reasoning: said?.reasoning_content ?? said?.reasoning,
    finish: choice?.finish_reason,
    model: chunk.model,
    promptTokens: chunk.usage?.prompt_tokens,
    cachedTokens: chunk.usage?.prompt_tokens_details?.cached_tokens,
    completionTokens: chunk.usage?.completion_tokens,
    read: progress && (progress.processed - progress.cache) / Math.max(1, progress.total - progress.cache),
    drafted: chunk.timings && !!chunk.timings.draft_n,
    fault: choice?.error ? findFault(choice) : undefined,
  };
}

/** Reads one line from Ollama's /api/chat. */
export function readOllamaChunk(line: string): Chunk {
  const value = parseJson(line);
  const fault = findFault(value);
  if (fault) return { fault };
  const chunk = ollamaChunk.safeParse(value).data;
  if (!chunk) return unreadable(line);
  return {
    text: chunk.message?.content ?? undefined,
    reasoning: chunk.message?.thinking,
    finish: chunk.done_reason,
    model: chunk.model,
    promptTokens: chunk.prompt_eval_count,
    completionTokens: chunk.eval_count,
  };
}

/** Throws unless the reply ended by itself or at a token limit. `[DONE]` proves nothing either way. */
export function wasCutOff(finish: string | undefined, text = ''): boolean {
  // Ollama just hangs up on a model that gives one token about thirty times.
  if (!finish && /(.{1,20}?)\1{24}$/s.test(text.slice(-600)))
    throw new AgentError('reply', 'the model kept repeating itself, and the server ended the reply', [
      'try again, or raise --temperature',
    ]);
  if (!finish) throw new AgentError('server', 'the server ended the stream before the reply was finished');
  if (/^(stop|eos|eos_token|end_turn)$/i.test(finish)) return false;
  if (/^(length|max_tokens|max_output_tokens|model_length|model_context_window_exceeded)$/i.test(finish)) return true;
  const kind = /^(content_filter|refusal|tool_calls|tool_use|function_call)/.test(finish) ? 'reply' : 'server';
  throw new AgentError(kind, `the server stopped the reply, giving the reason '${finish}'`);
}
