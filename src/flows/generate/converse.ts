// Makes one request to the model, shows its progress, and stores the reply.
import { Ending } from '../../core/reply/read/ending';
import { AgentError, ServerUnusable } from '../../core/errors';
import { estimateTokens, type Completion, type Prompt, type Usage } from '../../core/model/exchange';
import { addUsage, describeUsage, NO_USAGE, usageReport } from '../../core/model/usage';
import type { Can } from '../../effects';
import type { Post, PostOptions, Stage } from '../../effects/post';

export interface Reply {
  text: string;
  model: string;
  cutOff: boolean;
  looped?: boolean;
  capIsFinal?: boolean;
  /** The tool has written it, as the operations that the model's answers came to. */
  isDecided?: boolean;
  /** Where the raw reply is stored. */
  file?: string;
}

/** `round` counts the requests of one attempt, from 0. */
export type Ask = (prompt: Prompt, round: number) => Promise<Reply>;

const THOUGHT_TAIL = 60;

/** Repeated lines may be meant, and edits may follow prose, so a reply is stopped only after this long without useful output. */
const PATIENCE_MS = 2000;

/** Stops a reply to a change once it can only go on with remarks, or has begun to loop. A loop counts as cut off. */
export async function endingEarly(post: Post, prompt: Prompt, options: PostOptions): Promise<Completion> {
  if (prompt.minReplyTokens === undefined) return post.complete(prompt, options);
  const ending = new Ending(prompt);
  let [lastNews, looped, isOver] = [Date.now(), false, false];
  const onText = (text: string): void => {
    const wasIdle = ending.isLooping || ending.isPausing;
    ending.add(text);
    if (!wasIdle) lastNews = Date.now();
    const isCostly = Date.now() - lastNews > PATIENCE_MS;
    looped ||= ending.isLooping && isCostly;
    isOver = ending.isOver && isCostly;
    options.onText?.(text);
  };
  const completion = await post.complete(prompt, { ...options, onText, isEnough: () => looped || isOver });
  return looped ? { ...completion, cutOff: true, looped } : completion;
}

/** One request, with a spinner that gives way to the reply where `show` prints it. */
export async function converse(
  { post, ui }: Can<'post'>,
  prompt: Prompt,
  { show, onText, ...options }: PostOptions & { show?: (text: string) => void },
): Promise<Completion> {
  const progress = ui.progress('waiting for the model');
  let [thought, received, atLineStart] = ['', 0, true];
  const onReasoning = (text: string): void => {
    thought = (thought + text).replace(/\s+/g, ' ').slice(-THOUGHT_TAIL);
    progress.update(`thinking: ${thought}`);
  };
  const onStage = ({ name, fraction }: Stage): void =>
    progress.update(
      `${name} the ${name === 'loading' ? 'model' : 'prompt'}${fraction === undefined ? '' : `: ${Math.floor(fraction * 100)}%`}`,
    );
  let firstText: number | undefined;
  const writing = (): string => {
    const [tokens, seconds] = [estimateTokens({ length: received }), (Date.now() - (firstText ??= Date.now())) / 1000];
    return `writing: about ${tokens} tokens${seconds < 1 ? '' : `, ${(tokens / seconds).toFixed(1)} a second`}`;
  };
  const onChunk = (text: string): void => {
    onText?.(text);
    received += text.length;
    if (!show) return progress.update(writing());
    progress.stop();
    // A CR may be cut off from its LF, and would then be spelt out.
    show(text.replaceAll('\r', ''));
    if (text !== '') atLineStart = text.endsWith('\n');
  };
  const completion = await endingEarly(post, prompt, { ...options, onStage, onReasoning, onText: onChunk }).finally(
    () => {
      progress.stop();
      if (!atLineStart) show?.('\n');
    },
  );
  ui.note(`${completion.model}: ${describeUsage(completion.usage)}`);
  return completion;
}

/** Counts the requests of one command. */
export class Meter {
  requests = 0;
  private usage: Usage = NO_USAGE;

  add({ usage }: Completion): void {
    this.requests += 1;
    this.usage = addUsage(this.usage, usage);
  }

  /** Requests that overlap give the time on the clock. */
  report(seconds = this.usage.seconds): { usage: ReturnType<typeof usageReport>; requests: number } {
    return { usage: usageReport({ ...this.usage, seconds }), requests: this.requests };
  }
}

export const savedAt = (file: string | undefined): string[] => (file ? [`the raw reply is saved in ${file}`] : []);

/** Asks, and stores each reply, even a broken one, before anything else is done with it. */
export const keepingAsk =
  (fx: Can<'post' | 'replies'>, meter: Meter, { echo, attempt }: { echo: boolean; attempt?: number }): Ask =>
  async (prompt, round) => {
    let partial = '';
    const show = echo ? (round === 0 ? fx.ui.stream : fx.ui.aside) : undefined;
    try {
      const completion = await converse(fx, prompt, { attempt, show, onText: (text) => (partial += text) });
      meter.add(completion);
      return { ...completion, file: await fx.replies.keep(completion.text) };
    } catch (error) {
      if (!(error instanceof AgentError) || partial === '') throw error;
      const hints = [...error.hints, ...savedAt(await fx.replies.keep(partial))];
      throw error instanceof ServerUnusable
        ? new ServerUnusable(error.message, hints)
        : new AgentError(error.kind, error.message, hints);
    }
  };
