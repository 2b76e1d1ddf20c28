// Reads the reply and the token counts out of a recorded answer.
import * as z from 'zod/mini';

/** One request for a reply, as it went to the server, and what came back. */
export interface Exchange {
  request: Record<string, unknown>;
  reply: string;
  finish?: string;
  promptTokens: number;
  outputTokens: number;
}

const content = z.optional(z.object({ content: z.nullish(z.string()) }));
const chunkSchema = z.object({
  choices: z.nullish(z.array(z.object({ delta: content, message: content, finish_reason: z.nullish(z.string()) }))),
  timings: z.nullish(z.object({ prompt_n: z.number(), cache_n: z._default(z.number(), 0) })),
  usage: z.nullish(z.object({ prompt_tokens: z.number(), completion_tokens: z.number() })),
});

/** Reads a chat completion, streamed or not. A stream that its client left may end in half an event. */
export function exchangeOf(request: Exchange['request'], answer: string): Exchange {
  const texts = request.stream ? (answer.match(/(?<=^data: ?)\{.*(?=\r?\n)/gm) ?? []) : [answer].filter(Boolean);
  const chunks = texts.map((text) => chunkSchema.parse(JSON.parse(text)));
  const choices = chunks.flatMap((chunk) => chunk.choices ?? []);
  const pieces = choices.map(({ delta, message }) => (delta ?? message)?.content).filter(Boolean);
  const usage = chunks.findLast((chunk) => chunk.usage)?.usage;
  const timings = chunks.findLast((chunk) => chunk.timings)?.timings;
  return {
    request,
    reply: pieces.join(''),
    finish: choices.findLast((choice) => choice.finish_reason)?.finish_reason ?? undefined,
    promptTokens: usage?.prompt_tokens ?? (timings ? timings.prompt_n + timings.cache_n : 0),
    // Such a stream has no count, but servers send about one token a piece.
    outputTokens: usage?.completion_tokens ?? pieces.length,
  };
}
