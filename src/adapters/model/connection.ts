// Sends authenticated requests to the configured server, and explains network errors.
import { AgentError, codeOf, messageOf, ServerUnusable } from '../../core/errors';
import { LIMITS } from '../../core/limits';
import type { Address } from '../../core/model/address';
import { type Fault, faultOfResponse } from '../../core/model/fault';
import { parseJson } from '../../core/model/json';
import { type Redact, redactor } from '../../core/model/secrets';
import type { Context } from '../context';
import type { Key } from './key';
import { type HttpResponse, readText, sendRequest, SilenceTimeout } from './transport';

export interface ProbeResult {
  value?: unknown;
  software?: string;
  fault?: Fault;
}

const PROBE_SECONDS = 10;
const ERROR_BYTES = 64 * 1024;
const DROPPED = ['ECONNRESET', 'EPIPE'];

const anthropicHeaders = (key: string): Record<string, string> => ({
  'x-api-key': key,
  'anthropic-version': '2023-06-01',
});

function authorisation({ login, hostname }: Address, key: string | undefined): Record<string, string> {
  if (!key) return login ? { authorization: `Basic ${Buffer.from(login).toString('base64')}` } : {};
  if (hostname.endsWith('.openai.azure.com')) return { 'api-key': key };
  if (hostname === 'api.anthropic.com') return anthropicHeaders(key);
  return { authorization: `Bearer ${key}` };
}

export async function readFault(answer: HttpResponse): Promise<Fault> {
  const body = await readText(answer, ERROR_BYTES).catch(() => '');
  return faultOfResponse(answer.status, answer.headers, body, Date.now());
}

/** Requests to the configured server, with its credentials. */
export class Connection {
  readonly secrets: string[];
  readonly redact: Redact;
  readonly redactReal: Redact;
  private readonly headers: Record<string, string>;

  constructor(
    readonly address: Address,
    readonly key: Key | undefined,
    private readonly context: Context,
  ) {
    this.headers = authorisation(address, key?.value);
    this.secrets = [
      key?.value,
      address.login && Buffer.from(address.login).toString('base64'),
      ...address.secrets,
    ].filter((secret): secret is string => Boolean(secret));
    this.redact = redactor(this.secrets);
    this.redactReal = redactor(this.secrets, 'real');
  }

  send(url: string, json: unknown, silenceSeconds = this.context.settings.timeout): Promise<HttpResponse> {
    const headers = url.endsWith('/messages') && this.key ? anthropicHeaders(this.key.value) : this.headers;
    const query = url.includes('?') ? this.address.query.replace('?', '&') : this.address.query;
    return sendRequest(url + query, { json, headers, signal: this.context.signal, silenceSeconds });
  }

  /** Asks for something that we can do without, so it never fails. */
  async probe(url: string, json?: unknown, seconds = PROBE_SECONDS): Promise<ProbeResult> {
    try {
      const answer = await this.send(url, json, Math.min(seconds, this.context.settings.timeout));
      if (!answer.ok) return { fault: await readFault(answer) };
      return {
        value: parseJson(await readText(answer, LIMITS.replyBytes)),
        software: answer.headers.get('server') ?? undefined,
      };
    } catch {
      return {};
    }
  }

  /** Explains a network error; any other error passes unchanged. */
  explain(error: unknown): unknown {
    const { base } = this.address;
    if (error instanceof SilenceTimeout) {
      return new AgentError('server', `${base} timed out: ${error.message}`, ['to wait longer, raise agent.timeout']);
    }
    const code = codeOf(error);
    if (code === undefined) return error;
    if (DROPPED.includes(code))
      return new AgentError('server', `${base} dropped the connection before the reply was finished`);
    // When both addresses of a name refuse, the error has a code and no message.
    return new ServerUnusable(`cannot reach ${base}: ${this.redact(messageOf(error).trim() || code)}`, [
      'start the server, or choose another with: git agent setup',
    ]);
  }
}
