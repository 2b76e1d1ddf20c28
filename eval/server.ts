import * as z from 'zod/mini';
import { parseAddress } from '../src/core/model/address';

/** The real model server. */
export interface Server {
  /** What `/chat/completions` hangs from. */
  base: URL;
  model: string;
  headers: Record<string, string>;
}

const modelList = z.object({ data: z.array(z.object({ id: z.string() })) });

export async function serverFrom({
  GIT_AGENT_URL,
  GIT_AGENT_MODEL,
  GIT_AGENT_KEY,
}: NodeJS.ProcessEnv): Promise<Server> {
  if (!GIT_AGENT_URL) throw new Error('set GIT_AGENT_URL to a model server, such as http://127.0.0.1:8080/v1');
  const { base } = parseAddress(GIT_AGENT_URL);
  const headers: Server['headers'] = GIT_AGENT_KEY ? { authorization: `Bearer ${GIT_AGENT_KEY}` } : {};
  if (GIT_AGENT_MODEL) return { base: new URL(base), model: GIT_AGENT_MODEL, headers };

  const response = await fetch(`${base}/models`, { headers }).catch(() => undefined);
  if (!response?.ok) throw new Error(`${base}/models gave ${response ? `status ${response.status}` : 'no answer'}`);
  const [only, ...others] = modelList.parse(await response.json()).data;
  if (!only || others.length > 0) throw new Error('the server does not have exactly one model: set GIT_AGENT_MODEL');
  return { base: new URL(base), model: only.id, headers };
}
