import { pathsOf } from '../../core/changes';
import { AgentError } from '../../core/errors';
import { noProgress, type JobProgress } from '../../core/job';
import { newStamp, proseOf, shortLine, withTrailers } from '../../core/message';
import { notesFor, type Proposal } from '../../core/proposal';
import { shellWord, showPath } from '../../core/quoting';
import type { Can } from '../../effects';
import type { JobLog } from '../../effects/store';
import type { CommitPlan } from '../../effects/write';
import type { Meter } from '../converse';
import { changesOf, listProposals } from '../proposals';
import { ownFileOnly, type FileFx, type Job } from './file';
import { jobId, planJob, resumedPlan, selectFiles, type Order } from './plan';
import { workThrough, type Failure } from './work';

type Fx = FileFx & Can<'read' | 'journal'>;

export interface Report {
  /** Null where no file changed. */
  branch: string | null;
  commit: string | null;
  base: string | null;
  files: string[];
  failures: Failure[];
}

interface Target {
  branch: string;
  id: string;
  /** Where the branch pointed at the start. */
  tip?: string;
}

const NOTHING: Report = { branch: null, commit: null, base: null, files: [], failures: [] };

const notThisJobs = (branch: string): AgentError =>
  new AgentError('usage', `the branch ${branch} exists, and is not as this job left it`, [
    'only the same instruction, paths, --grep and --shard resume a branch, and only until you commit on it; choose another --branch',
  ]);

/** To move it would change that worktree's HEAD under its files. */
async function refuseCheckedOut({ read }: Fx, { branch, tip }: Target): Promise<void> {
  if (!tip || !(await read.branches()).tips.some(({ ref, checkedOut }) => checkedOut && ref === `refs/heads/${branch}`))
    return;
  throw new AgentError('usage', `the branch ${branch} is checked out, so the job cannot add to it`, [
    'switch to another branch, and run the same command again',
  ]);
}

/** A commit for each changed file, in path order, whatever order the replies came in. */
async function land(
  { save }: Fx,
  { plan, log, shared }: Job,
  progress: JobProgress,
  { branch, id, tip }: Target,
  complete: boolean,
): Promise<string> {
  const trailers = { base: plan.base, branch, time: newStamp(), job: complete ? `${id} complete` : id };
  async function* plans(): AsyncGenerator<CommitPlan> {
    for (const path of plan.paths) {
      const model = progress.changed.get(path);
      if (model === undefined) continue;
      const prose = proseOf(`${shortLine(shared.instruction)} (${showPath(path)})`, shared.instruction);
      yield {
        message: withTrailers(prose, { ...trailers, model }),
        changes: ownFileOnly(shared, path, [{ path, after: await log.resultOf(path) }]),
      };
    }
  }
  const commit = await save.commits(plan.base, plans(), 'proposal');
  await log.record({ type: 'tip', commit });
  await save.annotate(branch, notesFor('ready', commit, shared.instruction));
  await save.point(branch, commit, tip);
  await log.record({ type: 'landed' });
  return commit;
}

/** A finished job keeps no progress file: its branch says that there is nothing left to ask. */
async function finishedEarlier(fx: Fx, { branch, id }: Target): Promise<Report> {
  const proposal: Proposal | undefined = (await listProposals(fx)).find((found) => found.branch === branch);
  if (proposal?.job !== `${id} complete`) throw notThisJobs(branch);
  const files = pathsOf(await changesOf(fx, proposal));
  for (const path of files) fx.ui.record({ path, status: 'changed', resumed: true });
  fx.ui.note(`${branch} is complete already`);
  return { branch, commit: proposal.commit, base: proposal.base, files, failures: [] };
}

async function carryOut(
  fx: Fx,
  order: Order,
  { shared, meter }: Pick<Job, 'shared' | 'meter'>,
  log: JobLog,
  target: Target,
): Promise<Report> {
  const { branch, tip } = target;
  if (tip && !log.earlier) return finishedEarlier(fx, target);
  if (tip && !log.earlier?.tips.has(tip)) throw notThisJobs(branch);
  await refuseCheckedOut(fx, target);
  // Whoever deleted the branch after it landed wants a fresh start.
  const earlier = tip || !log.earlier?.landed ? log.earlier : undefined;
  let plan = earlier && (await resumedPlan(fx, earlier.plan, order));
  if (!plan) {
    const selection = await selectFiles(fx, shared.scope, order);
    if (selection.files.length === 0) return NOTHING;
    plan = await planJob(fx, selection);
    await log.begin(plan);
  }
  const progress = earlier ?? noProgress();
  const done = progress.changed.size + progress.unchanged.size;
  fx.ui.note(
    earlier
      ? `resuming ${branch}: ${done} of ${plan.paths.length} files are done`
      : `if this stops, run it again with --branch ${shellWord(branch)}`,
  );

  const job = { plan, log, shared, meter };
  const failures = await workThrough(fx, job, progress);
  const files = plan.paths.filter((path) => progress.changed.has(path));
  if (files.length === 0) return { ...NOTHING, failures };
  await refuseCheckedOut(fx, target);
  return {
    branch,
    commit: await land(fx, job, progress, target, failures.length === 0),
    base: plan.base,
    files,
    failures,
  };
}

export async function runJob(
  fx: Fx,
  order: Order,
  shared: Job['shared'],
  meter: Meter,
  branch: string,
): Promise<Report> {
  const id = jobId(fx, order);
  const log = await fx.journal.open(branch, id);
  let finished = false;
  try {
    const report = await carryOut(fx, order, { shared, meter }, log, {
      branch,
      id,
      tip: await fx.save.prepare(branch),
    });
    finished = report.failures.length === 0;
    return report;
  } finally {
    await log.close(finished);
  }
}
