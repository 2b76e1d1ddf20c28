import { AgentError, ServerUnusable, type ErrorKind } from '../../core/errors';
import type { JobPlan, StoredReply } from '../../core/job';
import { allowAll, writeRefusals } from '../../core/policy/writing';
import type { Change, Content, ShownFile } from '../../core/session';
import type { TreeChange } from '../../core/tree';
import type { Can } from '../../effects';
import type { JobLog } from '../../effects/store';
import type { CheckResult } from '../../effects/verify';
import type { Meter } from '../converse';
import { checkFailure, replyFailure } from '../failures';
import { propose, type Ask } from '../propose';
import type { Request } from '../request';

export type FileFx = Can<'post' | 'save' | 'verify'>;

export interface Job {
  plan: JobPlan;
  log: JobLog;
  shared: Omit<Request, 'view'>;
  meter: Meter;
}

export type FileResult =
  | { path: string; status: 'changed'; model: string; after: Content | null }
  | { path: string; status: 'unchanged' }
  | { path: string; status: 'failed'; error: { kind: ErrorKind; message: string } };

const NO_SURROUNDINGS = { folders: new Map(), converted: new Set<string>() };

/** A request may write its own file and no other. The text came from a commit, so it is stored as it is. */
export function ownFileOnly({ scope }: Job['shared'], path: string, changes: readonly Change[]): TreeChange[] {
  const strays = changes.filter((change) => change.path !== path);
  const refusals = [
    ...writeRefusals(scope, [{ path, shown: 'writable', deleted: false }], NO_SURROUNDINGS),
    ...strays.map((stray) => ({ path: stray.path, reason: 'is not the file that this request may write' })),
  ];
  return allowAll(changes, refusals).map((change) => ({
    path: change.path,
    after: change.after && { mode: change.after.mode, bytes: new TextEncoder().encode(change.after.text) },
  }));
}

const requestFor = ({ plan, shared }: Job, file: ShownFile): Request => ({
  ...shared,
  view: { head: plan.base, files: [...plan.context.filter(({ path }) => path !== file.path), file] },
});

/** Replays the replies that an interrupted run stored for this file, and only then asks. */
const storingAsk =
  ({ post }: FileFx, { log, meter }: Job, path: string, stored: readonly StoredReply[]): Ask =>
  async (prompt, round) => {
    const replayed = stored[round];
    if (replayed) return replayed;
    const completion = await post.complete(prompt);
    const { text, model, cutOff } = completion;
    meter.add(completion);
    await log.record({ type: 'reply', path, text, model, cutOff });
    return completion;
  };

const failure = (path: string, { kind, message }: Pick<AgentError, 'kind' | 'message'>): FileResult => ({
  path,
  status: 'failed',
  error: { kind, message },
});

/** What is wrong with one file is its result; what would be wrong with every file is thrown. */
export async function workOn(
  fx: FileFx,
  job: Job,
  file: ShownFile,
  stored: readonly StoredReply[],
): Promise<FileResult> {
  const { path } = file;
  const { base } = job.plan;
  async function judge(proposed: readonly Change[]): Promise<CheckResult | undefined> {
    const changes = ownFileOnly(job.shared, path, proposed);
    if (!job.shared.settings.check) return undefined;
    return fx.verify.checkFile(base, await fx.save.commits(base, [{ message: 'Trial\n', changes }], 'trial'), path);
  }
  try {
    const proposed = await propose(requestFor(job, file), { ask: storingAsk(fx, job, path, stored), judge });
    if (proposed.kind === 'unchanged') return { path, status: 'unchanged' };
    if (proposed.kind === 'unusable') return failure(path, replyFailure(proposed));
    const { check, changes, answer } = proposed;
    if (check?.passed === false) return failure(path, checkFailure(check));
    return { path, status: 'changed', model: answer.model, after: changes[0]?.after ?? null };
  } catch (error) {
    const local = error instanceof AgentError && ['server', 'reply', 'policy'].includes(error.kind);
    if (!local || error instanceof ServerUnusable) throw error;
    return failure(path, error);
  }
}
