// Asks the model for a fix, one batch of suspect places at a time.
import { AgentError } from '../../../core/errors';
import { workList } from '../../../core/fix/progress';
import type { Prompt } from '../../../core/model/exchange';
import { answerOf } from '../../../core/reply';
import type { Task } from '../../../core/task/task';
import type { Can } from '../../../effects';
import type { Evaluate } from '../../evaluate/evaluate';
import { attempt, isLocalFailure, type Round } from '../../generate/attempt';
import { keepingAsk, type Ask, type Meter, type Reply } from '../../generate/converse';
import type { LookUp } from '../../generate/dialogue';
import { describePlace } from '../../locate/places';
import { suspectChange, type RecentHunk } from '../../locate/suspects';
import { withLogsTrimmed } from '../../task/input';
import type { PromptConfig } from '../../task/prompt-config';
import { requestFor } from '../../task/request';
import type { Batch } from './batches';
import type { Footing, FixSearch } from './state';

export interface FixConversation {
  footing: Footing;
  batch: Batch;
  lookUp: LookUp;
  /** How often this batch has been shown on this footing before. */
  lap: number;
}

export interface Answer {
  /** Where a reply mended a part. */
  footing?: Footing;
  /** It offered a change that it had not offered before. */
  isNew: boolean;
  /** The model has explained why nothing here should change. */
  isDeclined: boolean;
}

const SLOW_REQUEST_SECONDS = 20;

function describeBatch({ files, places }: Batch): string {
  const namesIn = (path: string): string[] => [
    ...new Set(places.flatMap((place) => (place.path === path && place.name) || [])),
  ];
  const list = (readOnly: boolean): string =>
    files
      .filter((file) => file.readOnly === readOnly)
      .reverse()
      .map((file) => describePlace({ ...file, names: namesIn(file.path) }))
      .join(', ');
  return `found ${list(false)}${list(true) ? `; read-only: ${list(true)}` : ''}`;
}

export class ModelSearch {
  /** The rounds of each conversation. */
  readonly conversations: Round[][] = [];
  /** The last failure of a request. */
  error?: AgentError;
  /** No further request is of use: the server cannot be used, or the change needs a file that may not be written. */
  hasEnded = false;
  private readonly replies = new Set<string>();
  private hasBeenSlow = false;

  constructor(
    private readonly fx: Can<'read' | 'syntax' | 'post' | 'replies'>,
    private readonly search: FixSearch,
    private readonly given: {
      config: PromptConfig;
      task: Task;
      recent: readonly RecentHunk[];
      meter: Meter;
      readsFast: boolean;
    },
  ) {}

  /** The time that its requests have taken. */
  get seconds(): number {
    return this.given.meter.report().usage.seconds;
  }

  /** It is known to be slow, or has once shown itself so. */
  get isSlow(): boolean {
    const { usage, requests } = this.given.meter.report();
    return (this.hasBeenSlow ||= !this.given.readsFast || usage.seconds > SLOW_REQUEST_SECONDS * requests);
  }

  /** One request outside any conversation. Undefined if it fails or is cut off. */
  async askAlone(prompt: Prompt, attempt: number): Promise<Reply | undefined> {
    const ask = keepingAsk(this.fx, this.given.meter, { echo: false, attempt });
    const reply = await ask(prompt, 0).catch((error: unknown) => this.note(error));
    return reply?.cutOff ? undefined : reply;
  }

  /** Keeps the failure of a request. Any other error ends the search. */
  private note(error: unknown): undefined {
    // The end of the budget interrupts a request too.
    if (error instanceof AgentError && this.search.isOver) return;
    if (!(error instanceof AgentError) || error.kind === 'interrupted') throw error;
    [this.error, this.hasEnded] = [error, !isLocalFailure(error)];
    this.fx.ui.note(`no answer from the model: ${error.message}`);
  }

  async converse({ footing, batch, lookUp, lap }: FixConversation): Promise<Answer> {
    const { fx, search } = this;
    const { config, task, recent, meter } = this.given;
    const answer: Answer = { isNew: false, isDeclined: false };
    fx.ui.note(
      lap === 0 ? describeBatch(batch) : `asking again (${lap + 1}): ${describeBatch(batch).slice('found '.length)}`,
    );

    const hint = workList(footing.failure).length > 0 || footing.progress ? [] : suspectChange(recent, batch.files);
    const attachments = [...task.attachments, { path: 'check output', text: batch.output }, ...hint];
    // Whole definitions cost the most to write, so they come after two laps of short replies.
    const format = config.settings.format === 'auto' && lap % 3 === 2 ? 'whole' : config.settings.format;
    const request = await requestFor(
      { ...config, settings: { ...config.settings, format } },
      { ...task, ...withLogsTrimmed(fx, { ...task, attachments }) },
      { head: fx.read.head, files: batch.files },
    );
    const evaluate: Evaluate = async (step, failure) => {
      const outcome = await search.judge(footing, { ...step, origins: ['the model'] }, failure);
      answer.footing = await search.advance(footing, outcome);
      // The conversation goes on from the files that it was shown, which hold the footing's change already.
      return outcome.kind === 'evaluated' ? { ...outcome, unformatted: step.changes } : outcome;
    };
    const send = keepingAsk(fx, meter, { echo: false, attempt: lap });
    const wasSlow = this.isSlow;
    let isRepeat = false;
    const ask: Ask = async (prompt, round) => {
      const reply = await send(prompt, round).catch((error: unknown) => {
        throw search.isOver ? new AgentError('server', 'the budget ran out') : error;
      });
      const text = answerOf(reply.text).trim();
      isRepeat = this.replies.has(text);
      this.replies.add(text);
      return reply;
    };
    const isEnough = (rounds: readonly Round[]): boolean => {
      answer.isNew ||= !isRepeat && rounds.at(-1)?.kind !== 'unchanged';
      // A model that turns out to be slow gives way to the cheaper candidates.
      return (
        search.isOver ||
        answer.footing !== undefined ||
        this.isSlow !== wasSlow ||
        (isRepeat && this.conversations.length > 0)
      );
    };

    try {
      const retryIfUnchanged = this.conversations.length === 0 ? 'any' : 'echo';
      const rounds = await attempt(fx, request, {
        ask,
        evaluate,
        lookUp,
        retryIfUnchanged,
        isEnough,
        onRepair: fx.ui.note,
      });
      const last = rounds.at(-1);
      this.conversations.push(rounds);
      // A small model edits whatever it is shown, which is no sign that the change needs it.
      const isTelling = this.conversations.length === 1 && !this.isSlow;
      this.hasEnded = last?.kind === 'refused' && (isTelling || !!last.isFinal);
      answer.isDeclined = last?.kind === 'unchanged' && !!last.remarks?.length;
    } catch (error) {
      this.note(error);
    }
    return answer;
  }
}
