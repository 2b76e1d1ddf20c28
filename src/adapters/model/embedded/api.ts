/** The part of node-llama-cpp that we use. It is installed on demand, so its own types are not at hand. */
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
  InputLookupTokenPredictor: new (options: {
    patternLength: { min: number };
    predictionLength: { max: number };
  }) => object;
}

export interface Llama {
  maxThreads: number;
  readonly cpuMathCores: number;
  loadModel(options: { modelPath: string; loadSignal: AbortSignal }): Promise<Model>;
  createGrammar(options: { grammar: string }): Promise<object>;
}

export interface Model {
  readonly trainContextSize: number;
  readonly tokenizer: unknown;
  readonly fileInfo: { metadata: { tokenizer?: { chat_template?: string } } };
  createContext(options: {
    contextSize: { min: number; max: number };
    createSignal: AbortSignal;
  }): Promise<ModelContext>;
}

export interface ModelContext {
  readonly contextSize: number;
  getSequence(options: { tokenPredictor?: object }): Sequence;
  dispose(): Promise<void>;
}

export interface Sequence {
  readonly context: ModelContext;
}

export type HistoryItem = { type: 'system' | 'user'; text: string } | { type: 'model'; response: [] };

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
