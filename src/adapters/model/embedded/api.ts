// Types for the part of node-llama-cpp that we use. It is installed on demand, so its own are not at hand.
import type { Detokenize, Vocabulary } from '../../../core/model/detokenize';

export interface Engine {
  getLlama(options: {
    build: 'never';
    skipDownload: true;
    progressLogs: false;
    logLevel: 'error';
    logger: (level: string, message: string) => void;
  }): Promise<Llama>;
  resolveChatWrapper(model: Model, options: { warningLogs: false; customWrapperSettings?: object }): ChatWrapper;
  LlamaChat: new (options: { contextSequence: Sequence; chatWrapper: ChatWrapper; autoDisposeSequence: false }) => Chat;
}

export interface Llama {
  maxThreads: number;
  readonly cpuMathCores: number;
  loadModel(options: {
    modelPath: string;
    loadSignal: AbortSignal;
    onLoadProgress?: (fraction: number) => void;
  }): Promise<Model>;
  createGrammar(options: { grammar: string }): Promise<object>;
  /** Not public, but the only way to ask a grammar about one token. The engine's version is pinned. */
  readonly _bindings: {
    AddonSampler: {
      canBeNextTokenForGrammarEvaluationState(state: unknown, token: number): boolean;
      acceptGrammarEvaluationStateToken(state: unknown, token: number): void;
    };
  };
}

export interface Model {
  readonly trainContextSize: number;
  readonly tokenizer: unknown;
  readonly fileInfo: { metadata: { tokenizer?: { chat_template?: string; ggml?: Vocabulary } } };
  /** The native model. Not public, but the engine's version is pinned. */
  readonly _model: { detokenize: Detokenize };
  detokenize(tokens: number[]): string;
  tokenize(text: string): number[];
  isEogToken(token: number): boolean;
  createContext(options: {
    contextSize: { min: number; max: number };
    createSignal: AbortSignal;
  }): Promise<ModelContext>;
}

export interface ModelContext {
  readonly contextSize: number;
  getSequence(): Sequence;
  dispose(): Promise<void>;
}

export interface Sampling {
  temperature?: number;
  minP?: number;
  topK?: number;
  topP?: number;
  seed?: number;
}

export interface EvaluateOptions extends Sampling {
  grammarEvaluationState?: () => { _state: unknown } | undefined;
}

/** Gives the next token each time, and may be handed others to go on from instead. */
export type Evaluation = AsyncGenerator<number, void, number | number[] | undefined>;

export interface Sequence {
  readonly context: ModelContext;
  readonly nextTokenIndex: number;
  /** Its state cannot simply be rolled back, as that of a recurrent model cannot. */
  readonly needsCheckpoints: boolean;
  evaluate(tokens: number[], options: EvaluateOptions): Evaluation;
  evaluateWithoutGeneratingNewTokens(tokens: number[]): Promise<void>;
  controlledEvaluate(
    input: (number | [number, { generateNext: { token: true; options: Sampling } }])[],
  ): Promise<({ next: { token?: number | null } } | undefined)[]>;
  eraseContextTokenRanges(ranges: { start: number; end: number }[]): Promise<void>;
  compareContextTokens(tokens: number[]): { firstDifferentIndex: number };
  adaptStateToTokens(tokens: number[], allowShift: false): Promise<void>;
  clearHistory(): Promise<void>;
  saveStateToFile(file: string): Promise<unknown>;
  loadStateFromFile(file: string, consent: { acceptRisk: true }): Promise<void>;
}

export type HistoryItem = { type: 'system' | 'user'; text: string } | { type: 'model'; response: string[] };

export interface ChatWrapper {
  generateContextState(options: { chatHistory: HistoryItem[] }): {
    contextText: { tokenize(tokenizer: unknown): number[] };
  };
}

export interface Chat {
  generateResponse(
    history: HistoryItem[],
    options: {
      signal: AbortSignal;
      maxTokens: number;
      temperature: number;
      seed: number;
      grammar?: object;
      repeatPenalty: false;
      contextShift: { strategy: () => never };
      onResponseChunk: (chunk: { type?: 'segment'; text: string; tokens: number[] }) => void;
    },
  ): Promise<{ metadata: { stopReason: string } }>;
  dispose(): void;
}
