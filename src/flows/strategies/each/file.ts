// One request of an `each` job: the pipeline up to selection, for one file or piece.
import { takesPaths } from '../../../core/check/command';
import { AgentError, ServerUnusable, type ErrorKind } from '../../../core/errors';
import type { GateName } from '../../../core/evaluate/report';
import { isPublishable, select, type Evaluated } from '../../../core/evaluate/select';
import type { JobPlan, StoredReply } from '../../../core/session/job';
import type { Settings } from '../../../core/settings';
import type { Content, ShownFile } from '../../../core/task/files';
import type { Task, UserInput } from '../../../core/task/task';
import type { Can } from '../../../effects';
import type { JobLog } from '../../../effects/store';
import { createEvaluator, type Evaluate, type EvaluateFx } from '../../evaluate/evaluate';
import { skippingGates } from '../../evaluate/gates';
import { attempt } from '../../generate/attempt';
import { endingEarly, type Ask, type Meter } from '../../generate/converse';
import { checkFailure, replyFailure } from '../../generate/failures';
import type { PromptConfig } from '../../task/prompt-config';
import { requestFor } from '../../task/request';
import { withContext } from '../../view/gather';

export type FileFx = EvaluateFx & Can<'post'>;

export interface Job {
  plan: JobPlan;
  /** The plan's paths. */
  paths: ReadonlySet<string>;
  log: JobLog;
  promptConfig: PromptConfig;
  words: UserInput;
  meter: Meter;
  /** Unknown in a resumed job. */
  largestBytes?: number;
  /** The message of every commit, where the user gave one. */
  message?: string;
}

export interface FileError {
  kind: ErrorKind;
  message: string;
}

export type FileResult =
  | { path: string; status: 'changed'; model: string; after: Content | null; caveats?: string[] }
  | { path: string; status: 'unchanged' }
  /** Under --parts, `partly` holds what the other pieces made of the file, and which pieces to ask for again. */
  | {
      path: string;
      status: 'failed';
      error: FileError;
      partly?: { model: string; after: Content | null; failed: number[] };
    };

/** These judge the job as a whole, at its end: one file alone need not hold all that the instruction asks for. */
const WHOLE_JOB_GATES: readonly GateName[] = ['instruction', 'diagnostics'];

/** A request may write its own file and no other. */
export const taskFor = ({ plan, paths, promptConfig, words }: Job, path: string): Task => ({
  ...words,
  scope: { ...promptConfig.scope, onlyPath: path },
  commit: plan.base,
  isPending: (other) => other !== path && paths.has(other),
});

export function evaluatorFor(fx: FileFx, job: Job, path: string, settings: Settings): Evaluate {
  // The job has one spinner for all its files.
  const silent = { ...fx.ui, progress: () => ({ update: () => undefined, stop: () => undefined }) };
  // A check without {} tests the whole tree, which one file of a right change may well break.
  const check = settings.check && takesPaths(settings.check) ? settings.check : undefined;
  const own = skippingGates({ ...settings, check }, WHOLE_JOB_GATES);
  return createEvaluator({ ...fx, ui: silent }, taskFor(job, path), own);
}

/** Replays the replies that an interrupted run stored for this request, and only then asks. */
export const storingAsk =
  (
    { post }: FileFx,
    { log, meter, largestBytes }: Job,
    path: string,
    stored: readonly StoredReply[],
    piece?: number,
  ): Ask =>
  async (prompt, round) => {
    const replayed = stored.filter((reply) => reply.piece === piece)[round];
    if (replayed) return replayed;
    const completion = await endingEarly(post, prompt, { largestBytes });
    const { text, model, cutOff } = completion;
    meter.add(completion);
    await log.record({ type: 'reply', path, piece, text, model, cutOff });
    return completion;
  };

/**
 * Undefined where the file needs no change. What is wrong with one request is its result; what would be wrong with every
 * request is thrown.
 */
export async function askAbout(
  fx: FileFx,
  job: Job,
  file: ShownFile,
  evaluate: Evaluate,
  ask: Ask,
): Promise<Evaluated | AgentError | undefined> {
  const view = { head: job.plan.base, files: withContext(job.plan.context, [file]) };
  try {
    const request = await requestFor(job.promptConfig, taskFor(job, file.path), view);
    const best = select(await attempt(fx, request, { ask, evaluate }));
    if (isPublishable(best)) return best.check?.passed === false ? checkFailure(best.check) : best;
    return best.kind === 'unchanged' ? undefined : replyFailure(best);
  } catch (error) {
    const local = error instanceof AgentError && ['server', 'reply', 'policy'].includes(error.kind);
    if (!local || error instanceof ServerUnusable) throw error;
    return error;
  }
}

export const errorOf = ({ kind, message }: FileError): FileError => ({ kind, message });

export async function workOnFile(
  fx: FileFx,
  job: Job,
  file: ShownFile,
  stored: readonly StoredReply[],
): Promise<FileResult> {
  const { path } = file;
  const evaluate = evaluatorFor(fx, job, path, job.promptConfig.settings);
  const result = await askAbout(fx, job, file, evaluate, storingAsk(fx, job, path, stored));
  if (result instanceof AgentError) return { path, status: 'failed', error: errorOf(result) };
  if (!result) return { path, status: 'unchanged' };
  const { author, changes, caveats } = result.candidate;
  return { path, status: 'changed', model: author, after: changes[0]?.after ?? null, caveats };
}
