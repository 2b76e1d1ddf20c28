// A proxy that holds a contender to the terms, and records its requests.
import * as http from 'node:http';
import * as https from 'node:https';
import { listen, refuse, sendJson } from '../bench/support/loopback';
import { type Exchange, exchangeOf } from './exchange';
import type { Server } from './server';

/** What is equal for every contender. */
export interface Terms {
  rounds: number;
  maxTokens: number;
  /** Absent where each contender samples in its own way. */
  temperature?: number;
  /** The time that a task may take. */
  seconds: number;
}

export interface Proxy {
  url: string;
  /** Stops it and gives what it recorded. Throws if the server failed, since that says nothing of the contender. */
  finish(): Promise<Exchange[]>;
}

function underTerms(body: string, { maxTokens, temperature }: Terms): Exchange['request'] {
  const request = JSON.parse(body) as Exchange['request'];
  const capField = 'max_completion_tokens' in request ? 'max_completion_tokens' : 'max_tokens';
  return {
    ...request,
    [capField]: Math.min(Number(request[capField] ?? maxTokens), maxTokens),
    ...(temperature !== undefined && { temperature }),
    ...(request.stream ? { stream_options: { include_usage: true } } : {}),
  };
}

/** Passes a request on and streams its answer back. Not by fetch, which gives up on a slow server. */
function relay(
  { base, headers }: Server,
  { method, url }: http.IncomingMessage,
  body: string,
  response: http.ServerResponse,
): Promise<{ status: number; answer: string }> {
  return new Promise((resolve, reject) => {
    const options = { method, path: url, agent: false, headers: { ...headers, 'content-type': 'application/json' } };
    const request = (base.protocol === 'https:' ? https : http).request(base, options, (incoming) => {
      const status = incoming.statusCode ?? 502;
      let answer = '';
      incoming.setEncoding('utf8').on('data', (text: string) => (answer += text));
      incoming.on('error', reject).pipe(response.writeHead(status, incoming.headers));
      response.on('close', () => resolve({ status, answer }));
    });
    response.on('close', () => {
      // The contender has run out of time.
      if (!response.headersSent) resolve({ status: 200, answer: '' });
      request.destroy();
    });
    request.on('error', reject).end(body);
  });
}

/** Stands between one attempt and the server: holds it to the terms, and records each exchange. */
export async function recordingProxy(server: Server, terms: Terms): Promise<Proxy> {
  const exchanges: Promise<Exchange>[] = [];

  async function exchange(
    request: http.IncomingMessage,
    body: string,
    response: http.ServerResponse,
  ): Promise<Exchange> {
    // Then even a stream that its client leaves has a count of the prompt.
    const sent = { ...underTerms(body, terms), ...(server.isLlamaServer && { timings_per_token: true }) };
    const { status, answer } = await relay(server, request, JSON.stringify(sent), response);
    // A prompt too large for the window is the contender's doing.
    if (status === 400 && /context/.test(answer)) return exchangeOf(sent, '');
    if (status !== 200) throw new Error(`the server answered ${status}: ${answer.slice(0, 500)}`);
    return exchangeOf(sent, answer);
  }

  const listener = await listen(async (request, body, response) => {
    // Hides Ollama's own API, so that every contender asks in the one way that is recorded.
    if (request.url?.startsWith('/api/ps')) return sendJson(response, {}, 404);
    if (!request.url?.endsWith('/chat/completions')) return void (await relay(server, request, body, response));
    if (exchanges.length >= terms.rounds) return refuse(response, 'no rounds are left');
    const pending = exchange(request, body, response);
    exchanges.push(pending);
    await pending;
  });
  return {
    url: listener.origin + server.base.pathname,
    finish: () => Promise.all(exchanges).finally(listener.close),
  };
}
