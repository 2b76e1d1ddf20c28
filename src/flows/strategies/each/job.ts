// Runs or resumes an `each` job, and publishes its branch.
import type { CheckResult } from '../../../core/check/result';
import { EMPTY_REPORT, type Report } from '../../../core/evaluate/report';
import { filesByPath, pathsOf } from '../../../core/task/changes';
import { AgentError } from '../../../core/errors';
import { noProgress, type JobProgress } from '../../../core/session/job';
import { proseOf, subjectOf } from '../../../core/proposal/message';
import { patchOf } from '../../../core/proposal/patch';
import type { Proposal } from '../../../core/proposal/proposal';
import { shellWord, showPath } from '../../../core/text/quoting';
import { recipeFiles } from '../../../core/task/recipe';
import type { Content } from '../../../core/task/files';
import type { Can } from '../../../effects';
import type { JobLog } from '../../../effects/store';
import { describeChange } from '../../proposal/describe';
import { changesOf, listProposals } from '../../proposal/proposals';
import { publish, type CommitDraft } from '../../proposal/publish';
import { committedChange, reviewJob } from './review';
import type { FileFx, Job } from './file';
import { pieceCharsFor } from './pieces';
import { jobId, planJob, resumedPlan, selectFiles, type EachOptions } from './plan';
import { workThrough, type Failure } from './work';

type Fx = FileFx & Can<'read' | 'template' | 'journal'>;

type Setup = Omit<Job, 'plan' | 'paths' | 'log'>;

export interface JobResult {
  /** Null where no file changed. */
  branch: string | null;
  commit: string | null;
  base: string | null;
  files: string[];
  failures: Failure[];
  /** Of the branch as a whole. */
  report: Report;
  check?: CheckResult;
}

interface Target {
  branch: string;
  id: string;
  /** Where the branch pointed at the start. */
  tip?: string;
}

const NOTHING: JobResult = { branch: null, commit: null, base: null, files: [], failures: [], report: EMPTY_REPORT };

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
async function publishJob(
  fx: Fx,
  job: Job,
  progress: JobProgress,
  { branch, id, tip }: Target,
  complete: boolean,
  report: Report,
): Promise<string> {
  const { plan, log, promptConfig, words, meter } = job;
  const { instruction } = words;
  const parts = filesByPath(plan.parts ?? []);

  async function proseFor(path: string, after: Content | null): Promise<string> {
    if (job.message !== undefined) return job.message;
    const [before] = promptConfig.settings.describe ? await fx.read.loadFrom(plan.base, [path]) : [];
    const patch = before && !before.fault ? patchOf({ files: [before] }, [{ path, after }], 0) : undefined;
    const described = patch === undefined ? undefined : await describeChange(fx, { patch, instruction }, meter);
    return described ?? proseOf(`${subjectOf(instruction)} (${showPath(path)})`, instruction);
  }
  async function* drafts(): AsyncGenerator<CommitDraft> {
    for (const path of plan.paths) {
      const model = progress.changed.get(path);
      if (model === undefined) continue;
      const after = await log.resultOf(path);
      const files = recipeFiles(
        [...plan.context.filter((file) => file.path !== path), { path, ...parts.get(path), readOnly: false }],
        [{ path }],
      );
      yield {
        prose: await proseFor(path, after),
        model,
        recipe: { instruction, files },
        changes: await committedChange(fx, job, path),
      };
    }
  }
  const { commit } = await publish(fx, {
    branch,
    base: plan.base,
    drafts: drafts(),
    description: job.message ?? instruction,
    report,
    job: complete ? `${id} complete` : id,
    replacing: tip,
    onCommitted: (made) => log.record({ type: 'tip', commit: made }),
  });
  await log.record({ type: 'landed' });
  return commit;
}

/** A finished job keeps no progress file: its branch says that there is nothing left to ask. */
async function finishedEarlier(fx: Fx, { branch, id }: Target): Promise<JobResult> {
  const proposal: Proposal | undefined = (await listProposals(fx)).find((found) => found.branch === branch);
  if (proposal?.job !== `${id} complete`) throw notThisJobs(branch);
  const files = pathsOf(await changesOf(fx, proposal));
  for (const path of files) fx.ui.record({ path, status: 'changed', resumed: true });
  fx.ui.note(`${branch} is complete already`);
  const report = fx.read.report(proposal.commit) ?? EMPTY_REPORT;
  return {
    check: report.check ? { ...report.check, tests: undefined, output: report.check.output ?? '' } : undefined,
    branch,
    commit: proposal.commit,
    base: proposal.base,
    files,
    failures: [],
    report,
  };
}

async function carryOut(fx: Fx, order: EachOptions, setup: Setup, log: JobLog, target: Target): Promise<JobResult> {
  const { branch, tip } = target;
  if (tip && !log.earlier) return finishedEarlier(fx, target);
  if (tip && !log.earlier?.tips.has(tip)) throw notThisJobs(branch);
  await refuseCheckedOut(fx, target);
  await fx.verify.prepare();
  // Whoever deleted the branch after it landed wants a fresh start.
  const earlier = tip || !log.earlier?.landed ? log.earlier : undefined;
  let plan = earlier && (await resumedPlan(fx, earlier.plan, order));
  let largestBytes: number | undefined;
  if (!plan) {
    const selection = await selectFiles(fx, setup.promptConfig.scope, order);
    if (selection.files.length === 0) return NOTHING;
    plan = await planJob(fx, selection, order.inPieces ? pieceCharsFor(await fx.post.window()) : undefined);
    largestBytes = plan.pieceChars ?? selection.files.reduce((most, { bytes }) => Math.max(most, bytes), 0);
    await log.begin(plan);
  }
  const progress = earlier ?? noProgress();
  const done = progress.changed.size + progress.unchanged.size;
  fx.ui.note(
    earlier
      ? `resuming ${branch}: ${done} of ${plan.paths.length} files are done`
      : `if this stops, run it again with --branch ${shellWord(branch)}`,
  );

  const job = { ...setup, plan, paths: new Set(plan.paths), log, largestBytes };
  const failures = await workThrough(fx, job, progress);
  const files = plan.paths.filter((path) => progress.changed.has(path));
  if (files.length === 0) return { ...NOTHING, failures };
  await refuseCheckedOut(fx, target);
  const complete = failures.length === 0;
  const { report, check } = await reviewJob(fx, job, progress, complete && order.shard.count === 1);
  const commit = await publishJob(fx, job, progress, target, complete, report);
  return { branch, commit, base: plan.base, files, failures, report, check };
}

export async function runJob(fx: Fx, order: EachOptions, setup: Setup, branch: string): Promise<JobResult> {
  const id = jobId(fx, order);
  const log = await fx.journal.open(branch, id);
  let finished = false;
  try {
    const report = await carryOut(fx, order, setup, log, {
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
