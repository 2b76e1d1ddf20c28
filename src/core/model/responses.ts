// Requests and replies of OpenAI's Responses API, the only one that some of its models answer on.
import * as z from 'zod/mini';
import { type Chunk, unreadable } from './chunks';
import { type Fault, findFault, mentions } from './fault';
import { lenient, parseJson } from './json';
import type { ChatRequest } from './request';

export const needsResponses = (fault: Fault): boolean =>
  [400, 404].includes(fault.status ?? 0) && mentions(fault, /v1\/responses|responses API|not a chat model/i);

export const responsesRequest = (request: ChatRequest): object => ({
  model: request.model,
  input: request.messages,
  stream: request.stream,
  // By default OpenAI would keep the prompt and the reply.
  store: false,
  max_output_tokens: request.max_tokens ?? request.max_completion_tokens,
  temperature: request.temperature,
  reasoning: request.reasoning_effort && { effort: request.reasoning_effort },
  prompt_cache_key: request.prompt_cache_key,
});

const count = lenient(z.int());
const responseObject = z.object({
  model: lenient(z.string()),
  status: lenient(z.string()),
  error: z.optional(z.unknown()),
  incomplete_details: lenient(z.object({ reason: z.string() })),
  usage: lenient(
    z.object({
      input_tokens: count,
      output_tokens: count,
      input_tokens_details: lenient(z.object({ cached_tokens: count })),
    }),
  ),
});
const event = z.object({ type: z.string(), delta: z.optional(z.string()), response: z.optional(responseObject) });
const content = z.array(z.object({ type: z.string(), text: z.optional(z.string()) }));
const unstreamed = z.extend(responseObject, { output: z.array(z.object({ content: z.nullish(content) })) });

/** A response that was not streamed reads as its last event would, with all of the text. */
function readUnstreamed({ output, ...response }: z.infer<typeof unstreamed>): Chunk {
  const parts = output.flatMap((item) => item.content ?? []);
  const type = parts.some((part) => part.type === 'refusal') ? 'response.refusal.done' : `response.${response.status}`;
  const text = parts.map((part) => (part.type === 'output_text' ? part.text : '')).join('');
  return { ...readEvent({ type, response }), text };
}

export function readResponsesChunk(data: string): Chunk {
  const value = parseJson(data);
  const parsed = event.safeParse(value).data;
  const fault = findFault(value) ?? findFault(parsed?.type === 'error' ? { error: value } : parsed?.response);
  if (fault) return { fault };
  if (parsed) return readEvent(parsed);
  const whole = unstreamed.safeParse(value).data;
  return whole ? readUnstreamed(whole) : unreadable(data);
}

function readEvent({ type, delta, response }: z.infer<typeof event>): Chunk {
  const finishes: Record<string, string | undefined> = {
    'response.completed': 'stop',
    'response.incomplete': response?.incomplete_details?.reason ?? 'length',
    'response.refusal.done': 'refusal',
  };
  return {
    text: type === 'response.output_text.delta' ? delta : undefined,
    reasoning: type.startsWith('response.reasoning') ? delta : undefined,
    finish: finishes[type],
    model: response?.model,
    promptTokens: response?.usage?.input_tokens,
    cachedTokens: response?.usage?.input_tokens_details?.cached_tokens,
    completionTokens: response?.usage?.output_tokens,
  };
}
