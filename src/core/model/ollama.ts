import type { ChatRequest } from './request';

/** The same request for /api/chat, the only endpoint on which Ollama can be told not to cut the prompt. */
export const ollamaRequest = (request: ChatRequest, window: number): object => ({
  model: request.model,
  messages: request.messages,
  stream: true,
  truncate: false,
  shift: false,
  options: { num_ctx: window, num_predict: request.max_tokens, temperature: request.temperature },
});
