export interface Preset {
  /** The address that the server has unless it is told otherwise. */
  url: string;
  /** How to start a server on this machine; absent for a hosted one, which needs a key. */
  start?: string;
}

export const PRESETS: ReadonlyMap<string, Preset> = new Map([
  ['ollama', { url: 'http://127.0.0.1:11434/v1', start: 'ollama serve' }],
  ['llama.cpp', { url: 'http://127.0.0.1:8080/v1', start: 'llama-server --port 8080 -m MODEL.gguf' }],
  ['mlx', { url: 'http://127.0.0.1:8080/v1', start: 'mlx_lm.server --model MODEL' }],
  ['lmstudio', { url: 'http://127.0.0.1:1234/v1', start: 'lms server start' }],
  ['vllm', { url: 'http://127.0.0.1:8000/v1', start: 'vllm serve MODEL' }],
  ['openai', { url: 'https://api.openai.com/v1' }],
  ['openrouter', { url: 'https://openrouter.ai/api/v1' }],
  ['anthropic', { url: 'https://api.anthropic.com/v1' }],
  ['gemini', { url: 'https://generativelanguage.googleapis.com/v1beta/openai' }],
]);

/** The name of the hosted service at this base URL, if it is one that we know. */
export const hostedAt = (base: string): string | undefined =>
  [...PRESETS].find(([, { url, start }]) => !start && url === base)?.[0];
