// Turns a server's error into a message with hints.
import { AgentError, ServerUnusable } from '../errors';
import type { Prompt } from './exchange';
import { type Fault, isLoading, isOutOfCredit, isOverflow, mentions, statusOf } from './fault';
import type { Redact } from './secrets';
import { shrinkingHints } from './window';

export interface FaultContext {
  prompt: Prompt;
  model?: string;
  models: readonly string[];
  redact: Redact;
}

const QUOTE_LENGTH = 600;
const LISTED_MODELS = 12;

export const KEY_HINT = 'put the key in GIT_AGENT_KEY, or set agent.keyCommand to a command that prints it';

export const noModelConfigured = (): AgentError =>
  new AgentError('usage', 'no model is set up', [
    'to download one and run it on this machine: git agent setup local',
    'to use a server: git agent setup ollama (or llama.cpp, mlx, lmstudio, vllm, openai, ..., or a URL)',
    'for this shell only: export GIT_AGENT_URL=http://127.0.0.1:8080/v1',
  ]);

export function modelHints(models: readonly string[]): string[] {
  const more = models.length > LISTED_MODELS ? ` and ${models.length - LISTED_MODELS} more` : '';
  const offer = models.length > 0 ? [`the server has ${models.slice(0, LISTED_MODELS).join(', ')}${more}`] : [];
  return [...offer, 'choose a model with --model NAME, or set agent.model'];
}

/** Gives the server's own words, with the way out where we know one. */
export function explainFault(fault: Fault, { prompt, model, models, redact }: FaultContext): AgentError {
  const { retryAfterMs } = fault;
  const status = statusOf(fault);
  // Redacted before it is shortened, or half a key could survive.
  const quote = redact(fault.message).replace(/\s+/g, ' ').trim().slice(0, QUOTE_LENGTH);
  const lead = fault.status ? `the server answered ${status}` : 'the server failed';
  const message = quote ? `${lead}: ${quote}` : lead;
  const aboutModel = mentions(fault, /model/i);

  if (status >= 300 && status < 400) {
    return new ServerUnusable(message, ['redirects are not followed; if you trust that address, set agent.url to it']);
  }
  if (status === 401 || status === 403 || mentions(fault, /api[ _]key/i))
    return new ServerUnusable(message, [KEY_HINT]);
  if (isOutOfCredit(fault))
    return new ServerUnusable(message, [
      'add credit with the provider, or choose another server with: git agent setup',
    ]);
  if (isLoading(fault)) return new ServerUnusable(message, ['try again when the model has loaded']);
  if (status === 429) {
    const wait = retryAfterMs ? `it asks for a wait of ${Math.ceil(retryAfterMs / 1000)} s` : 'try again later';
    return new ServerUnusable(message, [`${wait}; fewer --jobs may stay under its limit`]);
  }
  if (status === 413 || isOverflow(fault)) return new AgentError('server', message, shrinkingHints(prompt));
  if (status < 500 && aboutModel && !model && models.length > 1)
    return new AgentError('usage', message, modelHints(models));
  if (aboutModel && (status === 404 || mentions(fault, /not[ _]found|not exist|(invalid|unknown|a valid) model/i))) {
    return new ServerUnusable(message, modelHints(models));
  }
  if (status === 404 || status === 405) return new ServerUnusable(message, ['check agent.url with: git agent doctor']);
  return new AgentError('server', message);
}
