// Finds the model server that the evaluation uses.
import * as z from 'zod/mini';
import { parseAddress } from '../src/core/model/address';

/** The real model server. */
export interface Server {
  /** What `/chat/completions` hangs from. */
  base: URL;
  model: string;
  headers: Record<string, string>;
  isLlamaServer: boolean;
}

const modelList = z.object({ data: z.array(z.object({ id: z.string(), owned_by: z.nullish(z.string()) })) });

export async function serverFrom({
  GIT_AGENT_URL,
  GIT_AGENT_MODEL,
  GIT_AGENT_KEY,
}: NodeJS.ProcessEnv): Promise<Server> {
  if (!GIT_AGENT_URL) throw new Error('set GIT_AGENT_URL to a model server, such as http://127.0.0.1:8080/v1');
  const { base } = parseAddress(GIT_AGENT_URL);
  const headers: Server['headers'] = GIT_AGENT_KEY ? { authorization: `Bearer ${GIT_AGENT_KEY}` } : {};
  const response = await fetch(`${base}/models`, { headers }).catch(() => undefined);
  const models = response?.ok ? (modelList.safeParse(await response.json()).data?.data ?? []) : [];
  const model = GIT_AGENT_MODEL || (models.length === 1 ? models[0]?.id : undefined);
  if (model) return { base: new URL(base), model, headers, isLlamaServer: models[0]?.owned_by === 'llamacpp' };
  if (!response?.ok) throw new Error(`${base}/models gave ${response ? `status ${response.status}` : 'no answer'}`);
  throw new Error('the server does not have exactly one model: set GIT_AGENT_MODEL');
}
