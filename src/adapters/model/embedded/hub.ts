import * as z from 'zod/mini';
import { AgentError } from '../../../core/errors';
import { LIMITS } from '../../../core/limits';
import { withoutCredentials } from '../../../core/model/address';
import { fileWithQuantisation, type HubModel, isGguf, SERVER_INSTEAD } from '../../../core/model/catalogue';
import { parseJson } from '../../../core/model/json';
import type { Context } from '../../context';
import { type Answer, readText, send } from '../transport';

const MAX_REDIRECTS = 5;
const listing = z.array(z.object({ path: z.string() }));

export const OTHER_WAYS = ['use a .gguf file that you have: git agent setup local --model PATH.gguf', SERVER_INSTEAD];

const endpointOf = ({ env }: Context): string => (env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');

export interface Fetched {
  answer: Answer;
  /** The SHA-256 that the hub states for a large file. */
  sha256?: string;
}

/** Follows redirects, since the hub keeps its files elsewhere; HF_TOKEN goes to the hub alone. */
export async function fetchFromHub(path: string, context: Context, range?: string): Promise<Fetched> {
  const { env, signal, settings } = context;
  const hub = new URL(endpointOf(context) + path);
  let sha256: string | undefined;
  for (let url = hub, hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const token = url.origin === hub.origin && env.HF_TOKEN;
    const headers = { ...(range && { range }), ...(token && { authorization: `Bearer ${token}` }) };
    const answer = await send(url.href, { headers, signal, silenceSeconds: settings.timeout });
    sha256 ??= /[\da-f]{64}/.exec(answer.headers.get('x-linked-etag') ?? '')?.[0];
    if (answer.ok || (range && answer.status === 416)) return { answer, sha256 };
    answer.hangUp();
    const location = answer.status < 400 && answer.headers.get('location');
    if (!location) throw refusal(hub, answer.status);
    url = new URL(location, url);
  }
  throw new AgentError('server', 'the download is redirected in a circle', OTHER_WAYS);
}

const refusal = (url: URL, status: number): AgentError =>
  new AgentError('server', `the download was refused with ${status}: ${withoutCredentials(url.href)}`, [
    'a gated model needs HF_TOKEN; HF_ENDPOINT names a mirror',
    ...OTHER_WAYS,
  ]);

/** The path of a model's file on the hub. */
export async function locate({ repo, revision, file }: HubModel, context: Context): Promise<string> {
  if (isGguf(file)) return `/${repo}/resolve/${revision}/${file}`;
  const { answer } = await fetchFromHub(`/api/models/${repo}/tree/${revision}`, context);
  const entries = listing.safeParse(parseJson(await readText(answer, LIMITS.replyBytes))).data ?? [];
  const files = entries.map(({ path }) => path).filter(isGguf);
  const found = fileWithQuantisation(files, file);
  if (found) return locate({ repo, revision, file: found }, context);
  throw new AgentError('usage', `${repo} has no single ${file} file`, [
    files.length > 0 ? `name one as hf:${repo}/FILE; it has ${files.join(', ')}` : 'choose a repository of .gguf files',
  ]);
}
