import { AgentError, ServerUnusable, type ErrorKind } from '../../core/errors';
import type { JobPlan, StoredReply } from '../../core/job';
import { policyError, type Refusal, type Scope } from '../../core/policy/scope';
import { allowChanges } from '../../core/policy/writing';
import type { Change, Content, ShownFile } from '../../core/session';
import type { TreeChange } from '../../core/tree';
import type { Can } from '../../effects';
import type { JobLog } from '../../effects/store';
import { attempt, type Ask, type Attempt } from '../attempt';
import { trialCommit } from '../base';
import { requestFor, type Briefing } from '../briefing';
import { endingEarly, type Meter } from '../converse';
import { checkFailure, replyFailure } from '../failures';
import type { GateTools } from '../gates/tools';
import { withContext } from '../gather';
import type { Words } from '../request';

export type FileFx = Can<'syntax' | 'post' | 'save' | 'verify'>;

export interface Job {
  plan: JobPlan;
  log: JobLog;
  briefing: Briefing;
  words: Words;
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
  | { path: string; status: 'changed'; model: string; after: Content | null }
  | { path: string; status: 'unchanged' }
  /** Under --parts, `partly` holds what the other pieces made of the file, and which pieces to ask for again. */
  | {
      path: string;
      status: 'failed';
      error: FileError;
      partly?: { model: string; after: Content | null; failed: number[] };
    };

const NO_SURROUNDINGS = { folders: new Map(), converted: new Set<string>() };

const strays = (path: string, changes: readonly Change[]): Refusal[] =>
  changes
    .filter((change) => change.path !== path)
    .map((stray) => ({ path: stray.path, reason: 'is not the file that this request may write' }));

/** A request may write its own file and no other. The text came from a commit, so it is stored as it is. */
export function ownFileOnly(scope: Scope, path: string, changes: readonly Change[]): TreeChange[] {
  if (strays(path, changes).length > 0) throw policyError(strays(path, changes));
  const targets = changes.map((change) => ({ ...change, shown: 'writable' as const, deleted: !change.after }));
  return allowChanges(scope, targets, NO_SURROUNDINGS).map(({ path: allowed, after }) => ({
    path: allowed,
    after: after && { mode: after.mode, bytes: new TextEncoder().encode(after.text) },
  }));
}

export function gateTools(fx: FileFx, { plan: { base }, briefing: { scope, settings } }: Job, path: string): GateTools {
  const silent = { update: () => undefined, stop: () => undefined };
  return {
    ...fx,
    settings,
    refusalsOf: async ({ changes }) => strays(path, changes),
    trials: {
      // The job has one spinner for all its files.
      ...{ ...fx, ui: { ...fx.ui, progress: () => silent } },
      commit: async ({ changes }) => ({
        commit: await trialCommit(fx, base, ownFileOnly(scope, path, changes)),
        setUpOn: base,
      }),
    },
  };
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

/** What is wrong with one request is its result; what would be wrong with every request is thrown. */
export async function askAbout(
  fx: FileFx,
  job: Job,
  file: ShownFile,
  gates: GateTools,
  send: Ask,
): Promise<Attempt | AgentError> {
  const view = { head: job.plan.base, files: withContext(job.plan.context, [file]) };
  try {
    const result = await attempt(await requestFor(job.briefing, job.words, view), {
      ask: send,
      gates,
      window: fx.post.window,
    });
    if (result.kind === 'changed') return result.check?.passed === false ? checkFailure(result.check) : result;
    return result.kind === 'unchanged' ? result : replyFailure(result, result.reply);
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
  const result = await askAbout(fx, job, file, gateTools(fx, job, path), storingAsk(fx, job, path, stored));
  if (result instanceof AgentError) return { path, status: 'failed', error: errorOf(result) };
  if (result.kind !== 'changed') return { path, status: 'unchanged' };
  return { path, status: 'changed', model: result.reply.model, after: result.changes[0]?.after ?? null };
}
