import { randomInt } from 'node:crypto';
import { basename } from 'node:path';
import { AgentError } from '../../../core/errors';
import type { Completion, Prompt } from '../../../core/exchange';
import { memoise } from '../../../core/model/memoise';
import { Reply } from '../../../core/model/reply';
import { temperatureFor } from '../../../core/model/request';
import { outputCap, type Reasoning, reasoningOf, shrinkingHints, windowFor } from '../../../core/model/window';
import type { PostOptions } from '../../../effects/post';
import type { Context } from '../../context';
import type { ChatWrapper, HistoryItem, Sequence } from './api';
import type { Loaded } from './engine';

// Low, since most of a reply is copied; not 0, at which small models fall into loops.
const TEMPERATURE = 0.2;
// The pinned engine accepts only the first token of a prediction, so a longer one is wasted work.
const LOOKUP = { patternLength: { min: 2 }, predictionLength: { max: 1 } };
// The engine starts to drop old text just before its context is full.
const GUARD_TOKENS = 8;
const NO_THINKING = {
  qwen: { thoughts: 'discourage' },
  gemma4: { reasoning: false },
  jinjaTemplate: { reasoning: false },
};
const FINISH: Record<string, string | undefined> = {
  eogToken: 'stop',
  stopGenerationTrigger: 'stop',
  maxTokens: 'length',
};

const historyOf = ({ system, user }: Prompt): HistoryItem[] => [
  ...(system ? [{ type: 'system', text: system } as const] : []),
  { type: 'user', text: user },
  { type: 'model', response: [] },
];

/** One loaded model. It answers one prompt at a time, and keeps the last in its cache. */
export class Runner {
  readonly window: number;
  readonly reasoning: Reasoning;
  private readonly wrapper = memoise((mayThink: boolean): ChatWrapper =>
    this.loaded.engine.resolveChatWrapper(this.loaded.model, {
      warningLogs: false,
      customWrapperSettings: mayThink ? {} : NO_THINKING,
    }),
  );
  private sequence?: Sequence;

  constructor(
    readonly loaded: Loaded,
    private readonly context: Context,
    private readonly speculates = true,
  ) {
    const { model } = loaded;
    this.window = context.settings.context ?? model.trainContextSize;
    this.reasoning = reasoningOf(model.fileInfo.metadata.tokenizer?.chat_template ?? '');
  }

  async complete(prompt: Prompt, options: PostOptions): Promise<Completion> {
    const { settings, signal } = this.context;
    const { engine, llama, model, path } = this.loaded;
    const grammar = this.reasoning === 'always' ? undefined : prompt.grammar;
    const chatWrapper = this.wrapper(grammar === undefined);
    const history = historyOf(prompt);
    const promptTokens = chatWrapper
      .generateContextState({ chatHistory: history })
      .contextText.tokenize(model.tokenizer).length;
    const taken = promptTokens + GUARD_TOKENS;
    const room = { promptTokens: taken, maxTokens: settings.maxTokens, reasoning: this.reasoning };
    const contextSequence = await this.allocate(taken, outputCap(prompt, { ...room, window: this.window }));
    // Memory may have allowed less than the model does.
    const maxTokens = outputCap(prompt, {
      ...room,
      window: Math.min(this.window, contextSequence.context.contextSize),
    });

    const { attempt = 0 } = options;
    const reply = new Reply(prompt, options);
    const chat = new engine.LlamaChat({ contextSequence, chatWrapper, autoDisposeSequence: false });
    const started = performance.now();
    let completionTokens = 0;
    try {
      const { metadata } = await chat.generateResponse(history, {
        signal,
        maxTokens,
        temperature: temperatureFor(attempt, settings.temperature ?? (attempt ? 0 : undefined)) ?? TEMPERATURE,
        // Its default seed is the time in seconds, which quick attempts would share.
        seed: randomInt(2 ** 31),
        grammar: grammar === undefined ? undefined : await llama.createGrammar({ grammar }),
        // A rewritten file repeats itself by right.
        repeatPenalty: false,
        contextShift: {
          strategy: () => {
            throw new AgentError('server', "the model's context window filled up", shrinkingHints(prompt));
          },
        },
        onResponseChunk: ({ type, text, tokens }) => {
          completionTokens += tokens.length;
          reply.add(type === 'segment' ? { reasoning: text } : { text });
        },
      });
      reply.add({ finish: FINISH[metadata.stopReason] ?? metadata.stopReason, promptTokens, completionTokens });
    } finally {
      chat.dispose();
    }
    return reply.finish(basename(path, '.gguf'), (performance.now() - started) / 1000);
  }

  /** Memory goes to the job at hand, not to the model's whole window. */
  private async allocate(promptTokens: number, replyTokens: number): Promise<Sequence> {
    const needed = promptTokens + replyTokens;
    if (this.sequence && this.sequence.context.contextSize >= needed) return this.sequence;
    await this.sequence?.context.dispose();
    this.sequence = undefined;
    const contextSize = { min: promptTokens, max: windowFor(needed, this.window) };
    const context = await this.loaded.model.createContext({ contextSize, createSignal: this.context.signal });
    // A rewritten file mostly repeats the prompt, so the prompt predicts its next tokens.
    const tokenPredictor = this.speculates ? new this.loaded.engine.InputLookupTokenPredictor(LOOKUP) : undefined;
    return (this.sequence = context.getSequence({ tokenPredictor }));
  }
}
