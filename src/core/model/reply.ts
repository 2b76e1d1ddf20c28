// Assembles a streamed reply, and separates reasoning from the answer.
import { AgentError } from '../errors';
import { type Completion, estimateTokens, type Prompt } from './exchange';
import { inMebibytes, LIMITS } from '../limits';
import { type Chunk, wasCutOff } from './chunks';
import { overlap, SecretGuard, unexpectedSecrets } from './secrets';
import type { PromptCount } from './truncation';
import { estimatePrompt, messageTexts } from './window';

export interface Listeners {
  onText?: (text: string) => void;
  isEnough?: () => boolean;
  onReasoning?: (text: string) => void;
}

const OPEN = '<think>';
const CLOSE = '</think>';
const MAX_LEADING_SPACE = 64;
const encoder = new TextEncoder();

/** Gathers the chunks of one reply, and judges how it ended. */
export class ReplyStream {
  /** The caller has all that it wants, so the back end should stop. Later chunks are ignored. */
  isEnough = false;
  private readonly answer: SecretGuard;
  private readonly thoughts: SecretGuard;
  private text = '';
  private bytes = 0;
  private last: Chunk = {};
  // Only a leading block is reasoning: an edited file may hold the same tags.
  private place: 'start' | 'thinking' | 'afterThinking' | 'answer' = 'start';
  private undecided = '';

  constructor(
    private readonly prompt: Prompt,
    { onText, onReasoning, isEnough }: Listeners,
    secrets: readonly string[] = [],
  ) {
    const watched = unexpectedSecrets(secrets, messageTexts(prompt));
    this.thoughts = new SecretGuard(watched, (text) => onReasoning?.(text));
    this.answer = new SecretGuard(watched, (text) => {
      this.text += text;
      onText?.(text);
      this.isEnough ||= isEnough?.() ?? false;
    });
  }

  /** What the server said that it read, if it did say. */
  get promptCount(): PromptCount {
    return this.last;
  }

  get hasBegun(): boolean {
    return this.bytes > 0;
  }

  add({
    text = '',
    reasoning = '',
    finish,
    model,
    promptTokens,
    cachedTokens,
    completionTokens,
    drafted,
  }: Chunk): void {
    if (this.isEnough) return;
    this.bytes += encoder.encode(text + reasoning).length;
    if (this.bytes > LIMITS.replyBytes) throw replyTooLarge();
    if (reasoning) this.thoughts.push(reasoning);
    if (text) this.route(this.undecided + text);
    this.last = {
      finish: this.last.finish || finish,
      model: model || this.last.model,
      promptTokens: promptTokens ?? this.last.promptTokens,
      cachedTokens: cachedTokens ?? this.last.cachedTokens,
      drafted: drafted ?? this.last.drafted,
      completionTokens: completionTokens ?? this.last.completionTokens,
    };
  }

  finish(askedModel: string | undefined, seconds: number): Completion {
    const cutOff = !this.isEnough && wasCutOff(this.last.finish, this.text);
    if (!this.isEnough) {
      if (this.place === 'start') this.answer.push(this.undecided);
      this.answer.end();
    }
    this.thoughts.end();
    if (!cutOff && !this.text.trim()) {
      throw new AgentError('reply', 'the model gave an empty reply', [
        'some servers answer so when the prompt overflows their window; agent.context says how large it is',
      ]);
    }
    const { model = askedModel ?? 'unknown', promptTokens = estimatePrompt(this.prompt) } = this.last;
    const completionTokens = this.last.completionTokens ?? estimateTokens({ length: this.bytes });
    return {
      text: this.text,
      model,
      cutOff,
      drafted: this.last.drafted,
      usage: { promptTokens, cachedTokens: this.last.cachedTokens, completionTokens, seconds },
    };
  }

  private route(text: string): void {
    this.undecided = '';
    if (this.place === 'answer') this.answer.push(text);
    else if (this.place === 'thinking') this.routeThought(text);
    else if (this.place === 'start') this.routeStart(text);
    else if (text.trim()) this.enter('answer', text.trimStart());
  }

  private routeStart(text: string): void {
    const start = text.trimStart();
    if (start.startsWith(OPEN)) this.enter('thinking', start.slice(OPEN.length));
    else if (OPEN.startsWith(start) && text.length < MAX_LEADING_SPACE) this.undecided = text;
    else this.enter('answer', text);
  }

  private routeThought(text: string): void {
    const close = text.indexOf(CLOSE);
    const end = close < 0 ? text.length - overlap(text, CLOSE) : close;
    this.thoughts.push(text.slice(0, end));
    if (close < 0) this.undecided = text.slice(end);
    else this.enter('afterThinking', text.slice(end + CLOSE.length));
  }

  private enter(place: ReplyStream['place'], text: string): void {
    this.place = place;
    this.route(text);
  }
}

export const replyTooLarge = (): AgentError =>
  new AgentError('reply', `the reply is larger than the limit of ${inMebibytes(LIMITS.replyBytes)}`);
