// Requests and stream events of Anthropic's Messages API. Its OpenAI-compatible API has neither caching nor effort.
import * as z from 'zod/mini';
import { type Chunk, unreadable } from './chunks';
import { findFault } from './fault';
import { lenient, parseJson } from './json';
import type { ChatRequest } from './request';

const CACHED = { cache_control: { type: 'ephemeral' } };
/** The API demands a cap, and every model allows this one. */
const SAFE_CAP = 4096;

/**
 * `opening` is how much of the last message later rounds repeat; the cache holds whole blocks, so that is one.
 * Writing to the cache costs a quarter more than plain input, so a block is cached only once it is seen to repeat.
 */
export function messagesRequest(
  request: ChatRequest,
  isRepeated: (text: string) => boolean,
  opening = Infinity,
): object {
  const { model, messages, temperature, reasoning_effort: effort } = request;
  const system = messages.filter(({ role }) => role === 'system');
  const turns = messages.filter(({ role }) => role !== 'system');
  const block = (text: string): object => ({ type: 'text', text, ...(isRepeated(text) && CACHED) });
  const blocksOf = (text: string, at: number): object[] =>
    at === turns.length - 1 && text.length > opening
      ? [block(text.slice(0, opening)), { type: 'text', text: text.slice(opening) }]
      : [block(text)];
  return {
    model,
    stream: request.stream,
    max_tokens: request.max_tokens ?? SAFE_CAP,
    temperature,
    system: system.length > 0 ? system.map(({ content }) => block(content)) : undefined,
    messages: turns.map(({ role, content }, at) => ({
      role,
      // A request may have four marks. In a conversation, the previous question marks the end of what repeats.
      content: role === 'user' && at >= turns.length - 3 ? blocksOf(content, at) : content,
    })),
    ...(effort && (effort === 'none' ? { thinking: { type: 'disabled' } } : { output_config: { effort } })),
  };
}

const count = lenient(z.int());
const usage = lenient(
  z.object({
    input_tokens: count,
    cache_creation_input_tokens: count,
    cache_read_input_tokens: count,
    output_tokens: count,
  }),
);
const event = z.object({
  type: z.string(),
  message: z.optional(z.object({ model: lenient(z.string()), usage })),
  delta: z.optional(
    z.object({ text: z.optional(z.string()), thinking: lenient(z.string()), stop_reason: lenient(z.string()) }),
  ),
  usage,
});

export function readMessagesChunk(data: string): Chunk {
  const value = parseJson(data);
  const fault = findFault(value);
  if (fault) return { fault };
  const parsed = event.safeParse(value).data;
  if (!parsed) return unreadable(data);
  const { message, delta } = parsed;
  const {
    input_tokens: fresh,
    cache_creation_input_tokens: stored = 0,
    cache_read_input_tokens: cached,
  } = message?.usage ?? {};
  return {
    text: delta?.text,
    reasoning: delta?.thinking,
    finish: delta?.stop_reason,
    model: message?.model,
    promptTokens: fresh === undefined ? undefined : fresh + stored + (cached ?? 0),
    cachedTokens: cached,
    completionTokens: parsed.usage?.output_tokens,
  };
}
