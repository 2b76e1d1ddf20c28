// Builds a chat request, and adapts it when a server refuses one of its fields.
import type { Prompt } from './exchange';
import type { Settings } from '../settings';
import { mentions, type Fault } from './fault';
import { wantedTokens } from './window';

export interface Message {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

export interface ChatRequest {
  model?: string;
  messages: Message[];
  stream: boolean;
  stream_options?: { include_usage: true };
  temperature?: number;
  presence_penalty?: number;
  frequency_penalty?: number;
  repeat_penalty?: number;
  repetition_penalty?: number;
  dry_multiplier?: number;
  max_tokens?: number;
  max_completion_tokens?: number;
  grammar?: string;
  structured_outputs?: { grammar: string };
  chat_template_kwargs?: { enable_thinking: boolean; thinking: boolean };
  reasoning_effort?: Settings['effort'];
  reasoning?: { effort: Settings['effort'] };
  prediction?: { type: 'content'; content: string };
  prompt_cache_key?: string;
  return_progress?: true;
  plugins?: { id: string; enabled: boolean }[];
}

export const messagesOf = (prompt: Prompt): Message[] => [
  ...(prompt.system ? [{ role: 'system', content: prompt.system } as const] : []),
  ...(prompt.history ?? []).flatMap(({ user, reply }): Message[] => [
    { role: 'user', content: user },
    { role: 'assistant', content: reply },
  ]),
  { role: 'user', content: prompt.user },
];

/** The same prompt, with its system text at the start of the user's first turn. */
export function withoutSystem({ system, ...prompt }: Prompt): Prompt {
  const led = (user: string): string => (system ? `${system}\n\n${user}` : user);
  const [first, ...later] = prompt.history ?? [];
  return first
    ? { ...prompt, system: '', history: [{ ...first, user: led(first.user) }, ...later] }
    : { ...prompt, system: '', user: led(prompt.user) };
}

/** The body as far as it can be known without asking a server, which may add a model, a grammar and a tighter cap. */
export function chatRequest(
  prompt: Prompt,
  settings: Pick<Settings, 'model' | 'temperature' | 'maxTokens'>,
): ChatRequest {
  return {
    model: settings.model,
    messages: messagesOf(prompt),
    stream: true,
    stream_options: { include_usage: true },
    temperature: settings.temperature,
    // Always sent: without it mlx_lm stops at 512 tokens.
    max_tokens: settings.maxTokens ?? wantedTokens(prompt),
  };
}

/** A change to the request that gets round one kind of refusal. */
export interface Adaptation {
  complaint: RegExp;
  appliesTo(request: ChatRequest): boolean;
  apply(request: ChatRequest): ChatRequest;
  /** Where the change takes away something that the user may count on. */
  warning?: string;
  /** The warning is given only if the user chose this setting. */
  setting?: keyof Settings;
}

const dropFields = (complaint: RegExp, fields: (keyof ChatRequest)[], warning?: string): Adaptation => ({
  complaint,
  appliesTo: (request) => fields.some((field) => request[field] !== undefined),
  apply: (request) => ({ ...request, ...Object.fromEntries(fields.map((field) => [field, undefined])) }),
  warning,
});

const DROP_CAP = dropFields(/max_(completion_|output_|new_)?tokens|in the (output|completion)\b/i, [
  'max_tokens',
  'max_completion_tokens',
]);

const EFFORT_COMPLAINT = /effort|reasoning|\bthink|output_config/i;

const ADAPTATIONS: Adaptation[] = [
  // First, since OpenAI's complaint about a prediction may name the cap too.
  dropFields(/predict(ion|ed)/i, ['prediction'], 'the server refuses agent.predict for this model; going on without'),
  // A model that cannot stop thinking would otherwise think at its default effort, which may be high.
  {
    complaint: EFFORT_COMPLAINT,
    appliesTo: (request) => (request.reasoning_effort ?? request.reasoning?.effort) === 'none',
    apply: (request) => ({
      ...request,
      ...(request.reasoning ? { reasoning: { effort: 'low' } } : { reasoning_effort: 'low' }),
    }),
    warning: 'the server refuses the effort none for this model; trying low',
  },
  dropFields(
    EFFORT_COMPLAINT,
    ['reasoning_effort', 'reasoning', 'chat_template_kwargs'],
    'the server refuses agent.effort for this model; going on without',
  ),
  dropFields(/prompt_cache_key/i, ['prompt_cache_key']),
  {
    complaint: /use .?max_completion_tokens|unsupported_parameter max_tokens|max_tokens.? is not supported/i,
    appliesTo: (request) => request.max_tokens !== undefined,
    apply: ({ max_tokens, ...rest }) => ({ ...rest, max_completion_tokens: max_tokens }),
  },
  DROP_CAP,
  dropFields(/_penalty|dry_multiplier/i, [
    'presence_penalty',
    'frequency_penalty',
    'repeat_penalty',
    'repetition_penalty',
    'dry_multiplier',
  ]),
  {
    ...dropFields(/temperature/i, ['temperature'], 'the server refuses a temperature for this model; going on without'),
    setting: 'temperature',
  },
  dropFields(/stream_options|include_usage/i, ['stream_options']),
  {
    complaint:
      /verified to stream|unsupported_(value|parameter) stream\b|(not support|unsupported)\w* stream(ing)?\b|stream(ing)?\W+is not (supported|allowed)/i,
    appliesTo: ({ stream }) => stream,
    apply: (request) => ({ ...request, stream: false, stream_options: undefined }),
  },
  dropFields(
    /grammar|structured_outputs/i,
    ['grammar', 'structured_outputs', 'chat_template_kwargs'],
    'the server refuses the grammar; going on without',
  ),
  {
    complaint: /system.{0,20}(role|message|prompt)|role.{0,60}system|roles must alternate|developer instruction/i,
    appliesTo: ({ messages }) => messages[0]?.role === 'system',
    apply: ({ messages: [system, first, ...later], ...request }) => ({
      ...request,
      messages: [{ role: 'user', content: `${system?.content}\n\n${first?.content}` }, ...later],
    }),
  },
];

/** The change that answers a refusal, if there is one. A cap that the user set is never dropped. */
export function adaptationFor(fault: Fault, request: ChatRequest, userSetCap: boolean): Adaptation | undefined {
  // mlx_lm reports a template's refusal as 404, llama-server as 500.
  if (![400, 404, 422, 500].includes(fault.status ?? 0)) return undefined;
  return ADAPTATIONS.filter((adaptation) => !(userSetCap && adaptation === DROP_CAP)).find(
    (adaptation) => adaptation.appliesTo(request) && mentions(fault, adaptation.complaint),
  );
}

const LEAST_USEFUL_CAP = 256;

/** The request with the cap that a refusal says would do. Some providers count the cap in advance, against a limit or a balance. */
export function withCapLowered(
  { message }: Fault,
  request: ChatRequest,
  least = LEAST_USEFUL_CAP,
): ChatRequest | undefined {
  const field = request.max_completion_tokens === undefined ? 'max_tokens' : 'max_completion_tokens';
  const cap = request[field] ?? Infinity;
  const [, limit, requested] = /Limit:? (\d+), Requested:? (\d+)/i.exec(message) ?? [];
  const named = /can only afford (\d+)|max_tokens: \d+ > (\d+)|at most (\d+) completion tokens/
    .exec(message)
    ?.slice(1)
    .find(Boolean);
  const lower = limit ? cap - (Number(requested) - Number(limit)) : Number(named);
  return lower >= least && lower < cap ? { ...request, [field]: lower } : undefined;
}
