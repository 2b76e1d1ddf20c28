// Requests for Ollama's native API, and its OLLAMA_HOST variable.
import type { ChatRequest } from './request';
import type { Reasoning } from './window';

/** On a model that cannot think, anything but false is refused. */
function thinkFor(
  { reasoning_effort: effort }: ChatRequest,
  reasoning: Reasoning | undefined,
): string | false | undefined {
  return effort === undefined ? undefined : effort !== 'none' && reasoning !== 'never' && effort;
}

/** The same request for /api/chat, the only endpoint on which Ollama can be told not to cut the prompt. */
export const ollamaRequest = (request: ChatRequest, window: number, reasoning?: Reasoning): object => ({
  model: request.model,
  messages: request.messages,
  stream: true,
  think: thinkFor(request, reasoning),
  truncate: false,
  shift: false,
  options: {
    num_ctx: window,
    num_predict: request.max_tokens,
    temperature: request.temperature,
    repeat_penalty: request.repeat_penalty,
    presence_penalty: request.presence_penalty,
    frequency_penalty: request.frequency_penalty,
  },
});

/** OLLAMA_HOST as Ollama reads it: a bare host means http and 11434, but a scheme brings its own port. */
export function ollamaUrl(host: string): string {
  const text = host.trim().replace(/^["']|["']$|\/+$/g, '');
  const [, name = '', port = ':11434', path = ''] = /^(\[.*\]|[^:/]*)(:\d+)?(\/.*)?$/.exec(text) ?? [];
  const url = text.includes('://') ? text : `http://${name || '127.0.0.1'}${port}${path}`;
  // The server is told to listen everywhere by the same variable.
  return `${url.replace('//0.0.0.0', '//127.0.0.1')}/v1`;
}
