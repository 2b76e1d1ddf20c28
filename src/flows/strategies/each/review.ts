// Evaluates the result of an `each` job as a whole, since files that pass alone may fail together.
import { INTENT_GATES } from '../../../core/evaluate/gate';
import { takesPaths } from '../../../core/check/command';
import type { CheckResult } from '../../../core/check/result';
import { GATE_NAMES, type Report } from '../../../core/evaluate/report';
import type { TreeChange } from '../../../core/merge/tree';
import type { JobProgress } from '../../../core/session/job';
import { showPath } from '../../../core/text/quoting';
import { committable } from '../../evaluate/policy';
import { checkRange } from '../../evaluate/check';
import { reviewRange } from '../../evaluate/review';
import { taskFor, type FileFx, type Job } from './file';

/** The recorded result for one file, in the form that can be committed. */
export async function committedChange(fx: FileFx, job: Job, path: string): Promise<TreeChange[]> {
  const file = { path, text: '', mode: '100644', readOnly: false, dirty: false } as const;
  const view = { head: job.plan.base, files: [file] };
  return committable(fx, taskFor(job, path), view, [{ path, after: await job.log.resultOf(path) }]);
}

/** A shard, or a job with failed files, is only a part of the change. The gates give it only doubts. */
export async function reviewJob(
  fx: FileFx,
  job: Job,
  progress: JobProgress,
  isWhole: boolean,
): Promise<{ report: Report; check?: CheckResult }> {
  const { plan, words, promptConfig } = job;
  const { settings } = promptConfig;
  async function* trialPlans(): AsyncGenerator<{ message: string; changes: TreeChange[] }> {
    for (const path of progress.changed.keys())
      yield { message: 'Trial\n', changes: await committedChange(fx, job, path) };
  }
  const range = { base: plan.base, commit: await fx.save.commits(plan.base, trialPlans(), 'trial') };
  const pathByPath = takesPaths(settings.check ?? '');
  const isChecked = settings.check && (isWhole || !pathByPath);
  const runCheck = isChecked ? () => checkRange(fx, range, { pathByPath, setUpOnce: pathByPath }) : undefined;
  // The advisory gates have judged each file against the instruction already.
  const { report, check } = isWhole
    ? await reviewRange(fx, range, settings, { instruction: words.instruction, runCheck, advisory: INTENT_GATES })
    : await reviewRange(fx, range, { ...settings, strict: false }, { runCheck, advisory: GATE_NAMES });
  const caveats = [...progress.caveats].flatMap(([path, own]) => own.map((text) => `${showPath(path)}: ${text}`));
  return { report: { ...report, caveats }, check };
}
