// Runs a prompt on a loaded model.
import { randomInt } from 'node:crypto';
import { basename } from 'node:path';
import { AgentError } from '../../../core/errors';
import type { Completion, Prompt } from '../../../core/model/exchange';
import { asksForThought } from '../../../core/model/dialects';
import { Drafter } from '../../../core/model/drafting';
import { memoise } from '../../../core/model/memoise';
import { ReplyStream } from '../../../core/model/reply';
import { withoutSystem } from '../../../core/model/request';
import { localTemperature } from '../../../core/model/sampling';
import {
  allocatedTokens,
  outputCap,
  reasoningOf,
  shrinkingHints,
  thinksOnlyWithoutSystem,
  windowFor,
  type Reasoning,
} from '../../../core/model/window';
import type { PostOptions } from '../../../effects/post';
import type { ChatWrapper, HistoryItem, Sequence } from './api';
import { cacheOf } from './cache';
import { decode } from './decode';
import type { EngineContext, LoadedModel } from './engine';
import { StateCache } from './states';
import { onSpareCores } from './threads';

// The engine starts to drop old text just before its context is full.
const GUARD_TOKENS = 8;
/** Between two of these, progress is shown and Ctrl-C is heard. */
const READ_BATCH_TOKENS = 128;
/** A shorter start is read sooner than its state is loaded. */
const MIN_SAVED_TOKENS = 48;
const NO_THINKING = {
  qwen: { thoughts: 'discourage' },
  gemma4: { reasoning: false },
  jinjaTemplate: { reasoning: false },
};
const THINKING = { jinjaTemplate: { additionalRenderParameters: { thinking: true } } };
const FINISH: Record<string, string | undefined> = {
  eogToken: 'stop',
  stopGenerationTrigger: 'stop',
  maxTokens: 'length',
};

const historyOf = ({ system, history = [], user }: Prompt): HistoryItem[] => [
  ...(system ? [{ type: 'system', text: system } as const] : []),
  ...history.flatMap((turn): HistoryItem[] => [
    { type: 'user', text: turn.user },
    { type: 'model', response: [turn.reply] },
  ]),
  { type: 'user', text: user },
  { type: 'model', response: [] },
];

/** One loaded model. It answers one prompt at a time, and reads only what the last one lacked. */
export class Runner {
  readonly reasoning: Reasoning;
  private readonly wrapper = memoise((customWrapperSettings: object | undefined): ChatWrapper =>
    this.loaded.engine.resolveChatWrapper(this.loaded.model, { warningLogs: false, customWrapperSettings }),
  );
  private readonly template: string;
  private sequence?: Sequence;

  constructor(readonly loaded: LoadedModel) {
    this.template = loaded.model.fileInfo.metadata.tokenizer?.chat_template ?? '';
    this.reasoning = reasoningOf(this.template);
  }

  windowUnder({ settings }: EngineContext): number {
    return settings.context ?? this.loaded.model.trainContextSize;
  }

  async complete(prompt: Prompt, options: PostOptions, context: EngineContext): Promise<Completion> {
    const { settings, signal } = context;
    const { engine, llama, model, path } = this.loaded;
    const wantsThought =
      this.reasoning === 'always' || (this.reasoning === 'switchable' && asksForThought(settings.effort));
    const grammar = wantsThought ? undefined : prompt.grammar;
    const mayThink = grammar === undefined && settings.effort !== 'none';
    const chatWrapper = this.wrapper(wantsThought ? THINKING : mayThink ? undefined : NO_THINKING);
    const chatOf = (own: Prompt): HistoryItem[] =>
      historyOf(wantsThought && thinksOnlyWithoutSystem(this.template) ? withoutSystem(own) : own);
    const tokensOf = (own: Prompt): number[] =>
      chatWrapper.generateContextState({ chatHistory: chatOf(own) }).contextText.tokenize(model.tokenizer);
    const tokens = tokensOf(prompt);
    const room = {
      promptTokens: tokens.length + GUARD_TOKENS,
      maxTokens: settings.maxTokens,
      reasoning: this.reasoning,
    };
    const window = this.windowUnder(context);
    const wanted = Math.min(
      outputCap(prompt, { ...room, window }),
      settings.maxTokens ?? allocatedTokens(prompt, this.reasoning),
    );
    const sequence = await this.allocate(room.promptTokens, wanted, context);
    // Memory may have allowed less than the model does.
    const maxTokens = outputCap(prompt, { ...room, window: Math.min(window, sequence.context.contextSize) });

    const started = performance.now();
    const other = tokensOf({ ...prompt, history: [], user: '\u2603' });
    const fixed = tokens.findIndex((token, at) => token !== other[at]);
    const cachedTokens = await onSpareCores(llama, () =>
      this.read(sequence, tokens.slice(0, -1), fixed, options, context),
    );

    const reply = new ReplyStream(prompt, options);
    const expected = model.tokenize(prompt.expected ?? '');
    const drafter = settings.speculate && !sequence.needsCheckpoints ? new Drafter(expected, tokens) : undefined;
    const evaluate = sequence.evaluate;
    const decoding = { llama, model, sequence, drafter, evaluate: evaluate.bind(sequence) };
    // To sample again under the grammar takes a token back, which such a model cannot do cheaply.
    if (!sequence.needsCheckpoints) sequence.evaluate = (first, own) => decode(decoding, first, own);
    const chat = new engine.LlamaChat({ contextSequence: sequence, chatWrapper, autoDisposeSequence: false });
    const enough = new AbortController();
    let completionTokens = 0;
    try {
      const generating = chat.generateResponse(chatOf(prompt), {
        signal: AbortSignal.any([signal, enough.signal]),
        maxTokens,
        temperature: localTemperature({
          temperature: settings.temperature,
          attempt: options.attempt,
          thinks: wantsThought,
        }),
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
        onResponseChunk: ({ type, text, tokens: own }) => {
          const counts = {
            promptTokens: tokens.length,
            cachedTokens,
            completionTokens: (completionTokens += own.length),
          };
          reply.add({ ...counts, ...(type === 'segment' ? { reasoning: text } : { text }) });
          if (reply.isEnough) enough.abort();
        },
      });
      const { metadata } = await onSpareCores(llama, () => generating);
      reply.add({ finish: FINISH[metadata.stopReason] ?? metadata.stopReason });
    } catch (error) {
      if (!reply.isEnough) throw error;
    } finally {
      sequence.evaluate = evaluate;
      chat.dispose();
    }
    const completion = reply.finish(basename(path, '.gguf'), (performance.now() - started) / 1000);
    return { ...completion, capIsFinal: settings.maxTokens !== undefined || room.promptTokens + maxTokens >= window };
  }

  /** Brings the sequence to these tokens, of which the first `fixed` come again in later commands. Gives how many it had. */
  private async read(
    sequence: Sequence,
    tokens: number[],
    fixed: number,
    { onStage }: PostOptions,
    context: EngineContext,
  ): Promise<number> {
    const start = fixed >= MIN_SAVED_TOKENS ? tokens.slice(0, fixed) : [];
    const states = new StateCache(cacheOf(context).states, this.loaded.path);
    if (sequence.compareContextTokens(tokens).firstDifferentIndex < start.length) await states.load(sequence, start);
    await sequence.adaptStateToTokens(tokens, false);
    const known = sequence.nextTokenIndex;
    for (let at = known; at < tokens.length; at = sequence.nextTokenIndex) {
      context.signal.throwIfAborted();
      onStage?.({ name: 'reading', fraction: (at - known) / (tokens.length - known) });
      const end = Math.min(at + READ_BATCH_TOKENS, at < start.length ? start.length : tokens.length);
      await sequence.evaluateWithoutGeneratingNewTokens(tokens.slice(at, end));
      if (end === start.length) await states.save(sequence, start);
    }
    return known;
  }

  /** Memory goes to the job at hand, not to the model's whole window. A new context has read nothing, so it leaves room for repairs. */
  private async allocate(promptTokens: number, replyTokens: number, context: EngineContext): Promise<Sequence> {
    const window = this.windowUnder(context);
    const needed = promptTokens + replyTokens;
    if (this.sequence && this.sequence.context.contextSize >= needed) return this.sequence;
    await this.sequence?.context.dispose();
    this.sequence = undefined;
    const contextSize = { min: promptTokens, max: windowFor(needed * 1.5, window) };
    const made = await this.loaded.model.createContext({ contextSize, createSignal: context.signal });
    return (this.sequence = made.getSequence());
  }
}
