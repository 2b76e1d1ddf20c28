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
  usage: Usage;
}

export const CHARS_PER_TOKEN = 3.5;

/** A rough count, for where no tokenizer is at hand. */
export const estimateTokens = ({ length }: { length: number }): number => Math.ceil(length / CHARS_PER_TOKEN);
