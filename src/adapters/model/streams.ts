// Splits a response body into server-sent events or JSON lines.
import { createParser } from 'eventsource-parser';
import { LIMITS } from '../../core/limits';
import { type Chunk, readOllamaChunk, readOpenAiChunk } from '../../core/model/chunks';
import { replyTooLarge } from '../../core/model/reply';
import type { HttpResponse } from './transport';

// JSON's escapes make a reply up to six times longer, but hardly ever twice.
const MAX_RECORD = 2 * LIMITS.replyBytes;
const AFTER_DONE_MS = 50;

async function* decoded(answer: HttpResponse): AsyncIterable<string> {
  const decoder = new TextDecoder();
  for await (const bytes of answer.pieces) yield decoder.decode(bytes, { stream: true });
}

/** Reads server-sent events, or the one JSON value of a server that does not stream, whatever its content type. */
export async function readEvents(
  answer: HttpResponse,
  take: (chunk: Chunk) => void,
  readChunk = readOpenAiChunk,
): Promise<void> {
  let sawEvent = false;
  let hangUp: NodeJS.Timeout | undefined;
  let sinceEvent = '';
  const onData = (data: string): void => {
    [sawEvent, sinceEvent] = [true, ''];
    // Reading on to the end keeps the connection for the next request, but some servers never end it.
    if (data.trim() === '[DONE]') hangUp ??= setTimeout(() => answer.hangUp(), AFTER_DONE_MS);
    else if (data.trim() && !hangUp) take(readChunk(data));
  };
  const parser = createParser({
    onEvent: ({ event, data }) => event !== 'ping' && onData(data),
    // Older llama-servers send a failure as a field of its own.
    onError: ({ field, value }) => field === 'error' && onData(`{"error": ${value}}`),
  });
  try {
    for await (const text of decoded(answer)) {
      sinceEvent += text;
      if (sinceEvent.length > MAX_RECORD) throw replyTooLarge();
      parser.feed(text);
    }
  } catch (error) {
    if (!hangUp) throw error;
  } finally {
    clearTimeout(hangUp);
  }
  if (!hangUp) parser.feed('\n\n');
  if (!sawEvent && sinceEvent.trim()) take(readChunk(sinceEvent));
}

/** Reads a JSON value a line. */
export async function readOllama(answer: HttpResponse, take: (chunk: Chunk) => void): Promise<void> {
  let partial = '';
  for await (const text of decoded(answer)) {
    const lines = text.split('\n');
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? '';
    if (partial.length > MAX_RECORD) throw replyTooLarge();
    for (const line of lines) if (line.trim()) take(readOllamaChunk(line));
  }
  if (partial.trim()) take(readOllamaChunk(partial));
}
