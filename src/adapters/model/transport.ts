// HTTP with keep-alive, proxies and a timeout on silence.
import { Agent, type ClientRequest, type IncomingMessage, request as httpRequest } from 'node:http';
import ky from 'ky';
import { getProxyForUrl } from 'proxy-from-env';
import { codeOf } from '../../core/errors';
import { isLoopback } from '../../core/model/address';
import { memoise } from '../../core/model/memoise';

export interface HttpCall {
  headers?: Record<string, string>;
  /** Makes it a POST. */
  json?: unknown;
  signal: AbortSignal;
  /** How long the other side may send nothing. */
  silenceSeconds: number;
}

/** A response whose body is read straight from Node's stream, as a web stream would only slow it down. */
export class HttpResponse extends Response {
  /** Read it to the end, or leave the loop, so that the connection is freed. */
  readonly pieces: AsyncIterable<Buffer>;

  constructor(
    private readonly incoming: IncomingMessage,
    timer: NodeJS.Timeout,
  ) {
    const headers = Object.fromEntries(Object.entries(incoming.headers).map(([name, value]) => [name, String(value)]));
    super(null, { status: Math.min(incoming.statusCode ?? 599, 599), headers });
    this.pieces = readResettingTimer(incoming, timer);
  }

  hangUp(): void {
    this.incoming.destroy();
  }
}

export class SilenceTimeout extends Error {}

const POOL = { keepAlive: true };

async function createAgent({ protocol, hostname, href }: URL): Promise<Agent> {
  const proxy = isLoopback(hostname) ? '' : getProxyForUrl(href);
  if (protocol === 'http:')
    return proxy ? new (await import('http-proxy-agent')).HttpProxyAgent(proxy, POOL) : new Agent(POOL);
  if (proxy) return new (await import('https-proxy-agent')).HttpsProxyAgent(proxy, POOL);
  return new (await import('node:https')).Agent(POOL);
}

const agentFor = memoise((origin: string) => createAgent(new URL(origin)));

/** Ends the exchange on an abort or a silence, and lets go of the timer and the listener when it is over. */
function watch(
  outgoing: ClientRequest,
  { signal, silenceSeconds }: HttpCall,
  fail: (error: Error) => void,
): NodeJS.Timeout {
  const timer = setTimeout(
    () => fail(new SilenceTimeout(`nothing came for ${silenceSeconds} s`)),
    silenceSeconds * 1000,
  );
  const abort = (): void => fail(new Error('aborted'));
  signal.addEventListener('abort', abort);
  outgoing.once('close', () => {
    clearTimeout(timer);
    signal.removeEventListener('abort', abort);
  });
  return timer.unref();
}

async function* readResettingTimer(incoming: IncomingMessage, timer: NodeJS.Timeout): AsyncIterable<Buffer> {
  for await (const bytes of incoming) {
    timer.refresh();
    yield bytes as Buffer;
  }
}

async function exchange(
  request: Request,
  body: string | undefined,
  call: HttpCall,
  mayResend = true,
): Promise<HttpResponse> {
  const url = new URL(request.url);
  const agent = await agentFor(url.origin);
  const open = url.protocol === 'https:' ? (await import('node:https')).request : httpRequest;
  call.signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const outgoing = open(url, { method: request.method, headers: Object.fromEntries(request.headers), agent });
    let incoming: IncomingMessage | undefined;
    const timer = watch(outgoing, call, (error) => {
      reject(error);
      (incoming ?? outgoing).destroy(error);
    });
    outgoing.on('error', (error) => {
      // The server may close an idle connection just as we reuse it.
      const stale = mayResend && !incoming && outgoing.reusedSocket && codeOf(error) === 'ECONNRESET';
      if (stale) resolve(exchange(request, body, call, false));
      else reject(error);
    });
    outgoing.on('response', (response) => {
      incoming = response;
      timer.refresh();
      resolve(new HttpResponse(response, timer));
    });
    outgoing.end(body);
  });
}

/**
 * One request, with no redirect followed. It goes over node:http, since Node's fetch is slow to start, gives up
 * after 300 silent seconds and ignores proxy variables.
 */
export async function sendRequest(url: string, call: HttpCall): Promise<HttpResponse> {
  const body = call.json === undefined ? undefined : JSON.stringify(call.json);
  const answer: Response = await ky(url, {
    method: body ? 'post' : 'get',
    headers: { 'user-agent': 'git-agent', ...(body && { 'content-type': 'application/json' }), ...call.headers },
    timeout: false,
    retry: 0,
    throwHttpErrors: false,
    fetch: (request) => exchange(request as Request, body, call),
  });
  return answer as HttpResponse;
}

/** The body as text, up to about `limit` bytes. */
export async function readText(answer: HttpResponse, limit: number): Promise<string> {
  const pieces: Buffer[] = [];
  let size = 0;
  for await (const bytes of answer.pieces) {
    pieces.push(bytes);
    if ((size += bytes.length) > limit) break;
  }
  return Buffer.concat(pieces).toString();
}
