// The prompt and completion types that all back ends share.
/** An earlier question and its answer. */
export interface Turn {
  user: string;
  reply: string;
}

/** What a back end is asked. A later round only adds to the end of `user`, so that a prefix cache holds the rest. */
export interface Prompt {
  system: string;
  /** The conversation before `user`, oldest first. */
  history?: readonly Turn[];
  user: string;
  /** How much of `user` every later round repeats. */
  opening?: number;
  /** How often a reply to this has been cut off. Each time doubles the output cap. */
  cutOffs?: number;
  /** The reply that would write every writable text back unchanged; only where whole texts are asked for. */
  expected?: string;
  /** GBNF for the reply, for back ends that have grammars. */
  grammar?: string;
  /** The least room, in tokens, in which a useful reply could end; absent for a plain question. */
  minReplyTokens?: number;
  /** A generous estimate of the reply's tokens, without reasoning; absent for a plain question. */
  replyTokens?: number;
  /** The files and attachments in `user`, so that a refusal can name the largest. */
  parts: readonly { name: string; bytes: number }[];
}

export interface Usage {
  promptTokens: number;
  /** Those of the prompt's that were not read again, where the back end says. */
  cachedTokens?: number;
  completionTokens: number;
  seconds: number;
}

export interface Completion {
  text: string;
  model: string;
  /** The reply hit the output cap or the end of the window, so it must not be applied. */
  cutOff: boolean;
  /** It was cut off because it kept repeating itself. */
  looped?: boolean;
  /** Whether the server speculated, where it says. */
  drafted?: boolean;
  /** The output cap was agent.maxTokens or the end of the window, so it cannot be raised. */
  capIsFinal?: boolean;
  usage: Usage;
}

export const CHARS_PER_TOKEN = 3.5;

/** A rough count, for where no tokenizer is at hand. */
export const estimateTokens = ({ length }: { length: number }): number => Math.ceil(length / CHARS_PER_TOKEN);
