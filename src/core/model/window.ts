// Budgets the context window: the prompt's size, the output cap and the room for reasoning.
import { AgentError } from '../errors';
import { estimateTokens, type Prompt, type Turn } from './exchange';

/** Whether a model thinks before it answers, as far as its chat template tells. */
export type Reasoning = 'never' | 'switchable' | 'always';

type Sized = Pick<Prompt, 'replyTokens' | 'cutOffs'>;

export interface TokenBudget {
  promptTokens: number;
  window?: number;
  maxTokens?: number;
  reasoning?: Reasoning;
}

/** Role markers and the like, which a chat template adds. */
const TEMPLATE_TOKENS = 32;
const TURN_TOKENS = 12;
const ANSWER_TOKENS = 4096;
const MIN_ANSWER_TOKENS = 64;
/** Thinking counts against the cap, and OpenAI advises this much room for it. */
const REASONING_TOKENS = 25_000;
/** Where we allocate the window ourselves, that much room would cost gigabytes. */
const LOCAL_REASONING_TOKENS = 8192;
// The job is sized from the files sent, and a reply may also create some.
const SPARE_TOKENS = 2048;
const NAMED_PARTS = 3;

/** Granite's switch is called `thinking`. A template that sets that name itself uses it for something else. */
const hasThinkingSwitch = (chatTemplate: string): boolean =>
  chatTemplate.includes('enable_thinking') ||
  (/\{%-? *(el)?if (not )?thinking\b/.test(chatTemplate) && !/\bset thinking\b/.test(chatTemplate));

/** Granite's switch adds to its own system message, so any other turns thinking off. */
export const thinksOnlyWithoutSystem = (chatTemplate: string): boolean =>
  /if thinking\s*-?%\}\s*\{%-? *set system_message\b/.test(chatTemplate);

export function reasoningOf(chatTemplate: string): Reasoning {
  if (hasThinkingSwitch(chatTemplate)) return 'switchable';
  return /<think>|\[THINK\]|<\|channel\|>/.test(chatTemplate) ? 'always' : 'never';
}

/** Every text that a prompt sends, in order. */
export const messageTexts = ({ system, history = [], user }: Prompt): string[] => [
  system,
  ...history.flatMap((turn) => [turn.user, turn.reply]),
  user,
];

export const templateTokens = ({ history = [] }: Prompt): number => TEMPLATE_TOKENS + history.length * TURN_TOKENS;

export const estimatePrompt = (prompt: Prompt): number =>
  messageTexts(prompt).reduce((sum, text) => sum + estimateTokens(text), templateTokens(prompt));

/** For a server that does not say how large its window is. */
const ASSUMED_WINDOW = 16_384;

/** A question with as many of the latest turns as leave a quarter of the window for its answer. */
export function withHistory(question: Prompt, turns: readonly Turn[], window = ASSUMED_WINDOW): Prompt {
  const from = (start: number): Prompt => ({ ...question, history: turns.slice(start) });
  const start = turns.findIndex((_, index) => estimatePrompt(from(index)) <= window * 0.75);
  return start < 0 ? question : from(start);
}

const roomFor = (
  { replyTokens = ANSWER_TOKENS, cutOffs = 0 }: Sized,
  thinking: number,
  reasoning?: Reasoning,
): number => (replyTokens + (reasoning === 'never' ? SPARE_TOKENS : thinking)) * 2 ** cutOffs;

export const wantedTokens = (prompt: Sized, reasoning?: Reasoning): number =>
  roomFor(prompt, REASONING_TOKENS, reasoning);

export const allocatedTokens = (prompt: Sized, reasoning?: Reasoning): number =>
  roomFor(prompt, LOCAL_REASONING_TOKENS, reasoning);

export function shrinkingHints({ parts }: Prompt): string[] {
  const largest = parts.toSorted((a, b) => b.bytes - a.bytes).slice(0, NAMED_PARTS);
  const named = largest.map(({ name, bytes }) => `${name} (${Math.ceil(bytes / 1024)} KiB)`).join(', ');
  return [
    ...(named
      ? [
          `the largest files: ${named}`,
          'send only the parts that matter with git agent run --find, or one part at a time with git agent each --parts',
        ]
      : []),
    'or give the model a larger window; agent.context says how large it is',
  ];
}

/** The output cap for a job. Refuses a prompt that leaves no room for a useful reply. */
export function outputCap(
  prompt: Prompt,
  { promptTokens, window = Infinity, maxTokens, reasoning }: TokenBudget,
): number {
  const least = Math.min(prompt.minReplyTokens ?? MIN_ANSWER_TOKENS, maxTokens ?? Infinity);
  if (promptTokens + least > window) {
    throw new AgentError(
      'server',
      `the prompt does not fit the model's context window of ${window} tokens: ` +
        `it takes about ${promptTokens}, and the reply needs at least ${least}`,
      shrinkingHints(prompt),
    );
  }
  return Math.min(maxTokens ?? wantedTokens(prompt, reasoning), window - promptTokens);
}

const SMALLEST_WINDOW = 4096;

/** For a back end whose window we allocate. It doubles, since each change of size costs a reload. */
export const windowFor = (tokens: number, ceiling: number): number =>
  Math.min(ceiling, Math.max(SMALLEST_WINDOW, 2 ** Math.ceil(Math.log2(tokens))));

/** Up to this window a model is taken to be a small one. */
export const SMALL_WINDOW = 32_768;
