// Parses a server's error in any of its shapes, and classifies it.
import * as z from 'zod/mini';
import { lenient, parseJson } from './json';

/** A server's error, normalised. */
export interface Fault {
  message: string;
  /** Absent for a failure inside a 200. */
  status?: number;
  /** Its type, code and parameter, for matching. */
  labels?: string;
  retryAfterMs?: number;
}

const label = lenient(z.union([z.string(), z.number()]));
const details = z.object({
  message: lenient(z.string()),
  type: label,
  code: label,
  param: label,
  // OpenRouter's own message is only "Provider returned error".
  metadata: lenient(z.object({ raw: z.string() })),
});
const envelope = z.object({ error: z.optional(z.unknown()), object: label, detail: z.optional(z.unknown()) });

function describe(error: unknown): Fault {
  if (typeof error === 'string') return { message: error };
  const { message, type, code, param, metadata } = details.safeParse(error).data ?? {};
  const [, wait, unit] = /try again in ([\d.]+) ?(ms|s)/.exec(message ?? '') ?? [];
  return {
    retryAfterMs: wait ? Number(wait) * (unit === 's' ? 1000 : 1) : undefined,
    message: [message ?? JSON.stringify(error), metadata?.raw].filter(Boolean).join(': '),
    labels: [type, code, param].filter(Boolean).join(' '),
  };
}

/** Finds an error nested (OpenAI), as a string (Ollama, mlx), flat (older vLLM), in an array (Gemini) or as `detail`. */
export function findFault(value: unknown): Fault | undefined {
  const body: unknown = Array.isArray(value) ? value[0] : value;
  const { error, object, detail } = envelope.safeParse(body).data ?? {};
  const found = error || (object === 'error' ? body : detail);
  return found ? describe(found) : undefined;
}

function retryAfterMs(headers: Pick<Headers, 'get'>, body: string, now: number): number | undefined {
  const after = headers.get('retry-after') ?? /"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1] ?? '';
  const readings = [
    parseFloat(headers.get('retry-after-ms') ?? ''),
    /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - now,
  ];
  const milliseconds = readings.find(Number.isFinite);
  return milliseconds === undefined ? undefined : Math.max(0, milliseconds);
}

export function faultOfResponse(status: number, headers: Pick<Headers, 'get'>, body: string, now: number): Fault {
  const location = status < 400 && headers.get('location');
  const fault: Fault = location
    ? { message: `a redirect to ${location}` }
    : (findFault(parseJson(body)) ?? { message: body });
  return { ...fault, status, retryAfterMs: retryAfterMs(headers, body, now) ?? fault.retryAfterMs };
}

export const mentions = (fault: Fault, pattern: RegExp): boolean =>
  pattern.test(`${fault.message} ${fault.labels ?? ''}`);

export const isOverflow = (fault: Fault): boolean =>
  mentions(
    fault,
    /context[ _](length|size|window)|prompt is too long|input token count|tokens to keep|n_keep.*>=.*n_ctx/i,
  );

export const isOutOfCredit = (fault: Fault): boolean =>
  fault.status === 402 || mentions(fault, /insufficient_quota|credit balance is too low|billing_(error|hard_limit)/i);

export const isLoading = (fault: Fault): boolean => fault.status === 503 && mentions(fault, /^loading model/i);

/** Inside a 200, OpenRouter gives the status as the code; Anthropic and OpenAI's Responses API give only a name. */
export function statusOf({ status, labels = '' }: Fault): number {
  if (status) return status;
  if (/rate_limit|too_many_requests/.test(labels)) return 429;
  if (/overloaded|\bapi_error|server_error|timeout_error/.test(labels)) return 529;
  return Number(/\b[45]\d\d\b/.exec(labels)?.[0] ?? 200);
}

export function isTransient(fault: Fault): boolean {
  const status = statusOf(fault);
  if (isOutOfCredit(fault) || (status !== 429 && isOverflow(fault))) return false;
  return status === 408 || status === 429 || (status >= 500 && status !== 501);
}
