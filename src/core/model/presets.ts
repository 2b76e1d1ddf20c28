// The servers that `setup` knows by name.
export interface Preset {
  /** Where the server is unless it is told otherwise; llama.cpp's port depends on its release. */
  urls: string[];
  /** How to start a server on this machine; absent for a hosted one, which needs a key. */
  start?: string;
}

export const PRESETS: ReadonlyMap<string, Preset> = new Map([
  ['ollama', { urls: ['http://127.0.0.1:11434/v1'], start: 'ollama serve' }],
  [
    'llama.cpp',
    { urls: ['http://127.0.0.1:9931/v1', 'http://127.0.0.1:8080/v1'], start: 'llama-server -m MODEL.gguf' },
  ],
  ['mlx', { urls: ['http://127.0.0.1:8080/v1'], start: 'mlx_lm.server --model MODEL' }],
  ['lmstudio', { urls: ['http://127.0.0.1:1234/v1'], start: 'lms server start' }],
  ['vllm', { urls: ['http://127.0.0.1:8000/v1'], start: 'vllm serve MODEL' }],
  ['openai', { urls: ['https://api.openai.com/v1'] }],
  ['openrouter', { urls: ['https://openrouter.ai/api/v1'] }],
  ['anthropic', { urls: ['https://api.anthropic.com/v1'] }],
  ['gemini', { urls: ['https://generativelanguage.googleapis.com/v1beta/openai'] }],
]);

export const isLocalKind = (kind: string): boolean => PRESETS.get(kind)?.start !== undefined;

/** The name of the hosted service at this base URL, if it is one that we know. */
export const hostedAt = (base: string): string | undefined =>
  [...PRESETS].find(([, { urls, start }]) => !start && urls.includes(base))?.[0];
