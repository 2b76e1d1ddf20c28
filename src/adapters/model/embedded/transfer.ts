// Brings bytes from the hub. Its library is not used for this, because it neither resumes nor knows of proxies.
import { setTimeout as sleep } from 'node:timers/promises';
import { AgentError, codeOf, messageOf } from '../../../core/errors';
import { withoutCredentials } from '../../../core/model/address';
import { SERVER_INSTEAD } from '../../../core/model/catalogue';
import type { Context } from '../../context';
import { type HttpResponse, sendRequest, SilenceTimeout } from '../transport';

const MAX_REDIRECTS = 5;
/** The pauses between attempts that bring nothing new. Any progress starts the list again. */
const PAUSES_MS = [250, 1000, 3000];
const NOTHING_LEFT = 416;

export const DOWNLOAD_ALTERNATIVES = [
  'use a .gguf file that you have: git agent setup local --model PATH.gguf',
  SERVER_INSTEAD,
];

export const endpointOf = ({ env }: Context): string =>
  (env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');

/** The hub did not deliver: it refused, or could not be reached, or sent the wrong bytes. */
export class DownloadFailure extends AgentError {
  constructor(
    message: string,
    hint: string,
    readonly status?: number,
  ) {
    super('server', message, [hint, ...DOWNLOAD_ALTERNATIVES]);
  }
}

export interface DownloadInfo {
  headers: Headers;
  /** The size of the whole file, or NaN. */
  size: number;
  /** The SHA-256 that the hub states for a large file. */
  sha256?: string;
}

export interface Transfer {
  /** How many of the first bytes are here already. */
  from?: number;
  onOpen?: (opened: DownloadInfo) => void;
  /** What to say if the connection cannot be kept. */
  retryHint?: string;
}

/** Follows redirects, since the hub keeps its files elsewhere. HF_TOKEN goes to the hub alone. */
async function open(first: URL, from: number, context: Context): Promise<{ answer: HttpResponse; sha256?: string }> {
  const { env, signal, settings } = context;
  const hub = new URL(endpointOf(context));
  let sha256: string | undefined;
  for (let url = first, hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const token = url.origin === hub.origin && env.HF_TOKEN;
    const headers = { ...(from && { range: `bytes=${from}-` }), ...(token && { authorization: `Bearer ${token}` }) };
    const answer = await sendRequest(url.href, { headers, signal, silenceSeconds: settings.timeout });
    const { status } = answer;
    sha256 ??= /[\da-f]{64}/.exec(answer.headers.get('x-linked-etag') ?? '')?.[0];
    if (answer.ok || (from && status === NOTHING_LEFT)) return { answer, sha256 };
    answer.hangUp();
    const location = status < 400 && answer.headers.get('location');
    if (!location) {
      const message = `the download was refused with ${status}: ${withoutCredentials(first.href)}`;
      throw new DownloadFailure(message, 'a gated model needs HF_TOKEN; HF_ENDPOINT names a mirror', status);
    }
    url = new URL(location, url);
  }
  throw new DownloadFailure('the download is redirected in a circle', 'HF_ENDPOINT names a mirror');
}

/** One connection's worth of the file, from `from` on. */
async function* attempt(url: URL, from: number, { onOpen }: Transfer, context: Context): AsyncIterable<Buffer> {
  const { answer, sha256 } = await open(url, from, context);
  const { status, headers } = answer;
  // A server that knows no ranges answers 200, and starts again.
  let position = status === 200 ? 0 : from;
  onOpen?.({ headers, sha256, size: position + Number(headers.get('content-length') ?? NaN) });
  if (status === NOTHING_LEFT) return answer.hangUp();
  for await (const bytes of answer.pieces) {
    if (position + bytes.length > from) yield bytes.subarray(Math.max(0, from - position));
    position += bytes.length;
  }
}

function isRetryable(error: unknown, progressed: boolean): boolean {
  // A server that was silent from the start has had its time already.
  if (error instanceof SilenceTimeout) return progressed;
  if (!(error instanceof DownloadFailure)) return true;
  const { status = 0 } = error;
  return status === 408 || status === 429 || status >= 500;
}

/** The bytes at `url`, each once and in order, over as many connections as that takes. */
export async function* bytesAt(url: string, context: Context, transfer: Transfer = {}): AsyncIterable<Buffer> {
  const { from = 0, retryHint = 'run the command again' } = transfer;
  const address = new URL(url);
  for (let position = from, failures = 0; ; failures++) {
    const before = position;
    try {
      for await (const bytes of attempt(address, position, transfer, context)) {
        position += bytes.length;
        yield bytes;
      }
      return;
    } catch (error) {
      context.signal.throwIfAborted();
      if (position > before) failures = 0;
      const pause = isRetryable(error, position > before) ? PAUSES_MS[failures] : undefined;
      if (pause) await sleep(pause, undefined, { signal: context.signal });
      else if (error instanceof AgentError) throw error;
      else throw new DownloadFailure(`the download failed: ${messageOf(error) || codeOf(error)}`, retryHint);
    }
  }
}

/** For the small files that are read whole. */
export async function textOf(source: AsyncIterable<Uint8Array>, name: string, limit = 64e6): Promise<string> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  for await (const bytes of source) {
    pieces.push(bytes);
    if ((size += bytes.length) > limit)
      throw new AgentError('server', `${name} is over ${limit / 1e6} MB`, DOWNLOAD_ALTERNATIVES);
  }
  return new TextDecoder().decode(Buffer.concat(pieces));
}
