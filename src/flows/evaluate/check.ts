// Runs the user's formatter and check on candidates, and on changes that are in git already.
import { startFailure } from '../../core/check/command';
import { doubtsOfPass } from '../../core/check/judge';
import { failedTests, type CheckResult } from '../../core/check/result';
import type { Range } from '../../core/merge/tree';
import type { Settings } from '../../core/settings';
import { accumulate, pathsOf } from '../../core/task/changes';
import type { Change } from '../../core/task/files';
import type { Candidate, Task } from '../../core/task/task';
import { mostRepairs } from '../../core/generate/repairs';
import type { Can } from '../../effects';
import type { CheckOptions } from '../../effects/verify';
import { assignBlame, withDoubts } from '../check/blame';
import { filesAfterTake, type TakenFiles } from '../check/taken';
import { trialCommit } from '../proposal/base';
import { committable } from './policy';

export interface Checker {
  /** Gives the formatted changes, or the formatter's failure. */
  format(candidate: Candidate): Promise<{ changes?: Change[]; failure?: CheckResult }>;
  check(candidate: Candidate): Promise<CheckResult>;
}

/** Below this, a run of only the failing tests saves less than it costs the candidate that passes. */
const SLOW_CHECK_SECONDS = 2;

const judged = (result: CheckResult, { doubts }: TakenFiles): CheckResult =>
  withDoubts(result, [...doubts, ...doubtsOfPass(result)]);

export function createChecker(fx: Can<'read' | 'save' | 'verify'>, task: Task, settings: Settings): Checker {
  const { verify, ui } = fx;
  // An `each` job has too many files to set up for every one.
  const setUpOnce = task.isPending !== undefined;
  let lastWhole = task.fix?.failure;
  let base: Promise<CheckResult> | undefined;
  let rounds = 0;

  /** A follow-up's files are the earlier proposal's, so they must be merged with the user's. */
  async function filesOf({ view, changes }: Candidate): Promise<TakenFiles> {
    if (!view.onto) return { changes, paths: pathsOf(changes), doubts: [] };
    const commit = await trialCommit(fx, view.onto.commit, await committable(fx, task, view, changes));
    return { ...(await filesAfterTake(fx, { base: view.onto.base, commit })), paths: pathsOf(changes) };
  }

  /** A test may fail only because it runs alone, so the last round is always judged by the whole check. */
  async function failingTestsFirst({ changes }: TakenFiles, options: CheckOptions): Promise<CheckResult> {
    const isWorthIt = (lastWhole?.seconds ?? 0) >= SLOW_CHECK_SECONDS && rounds <= mostRepairs(settings);
    const first = await verify.check(changes, { ...options, only: isWorthIt ? failedTests(lastWhole) : [] });
    if (first.narrowed && !first.passed && failedTests(first).length > 0)
      return { ...first, summary: `${first.summary}, on only the tests that had failed` };
    return (lastWhole = first.narrowed ? await verify.check(changes, options) : first);
  }

  async function check(candidate: Candidate): Promise<CheckResult> {
    rounds += 1;
    const files = await filesOf(candidate);
    const options = { paths: [...new Set([...files.paths, ...(task.fix?.paths ?? [])])], setUpOnce };
    const result = await failingTestsFirst(files, options);
    if (result.passed || result.narrowed || task.fix) return judged(result, files);
    const suspect = {
      changed: pathsOf(files.changes),
      base: () => (base ??= verify.check([], options)),
      again: base ? undefined : () => verify.check(files.changes, options),
    };
    return judged(await assignBlame(fx, result, suspect), files);
  }

  return {
    async format({ view, changes }) {
      const progress = ui.progress(`formatting: ${settings.formatter}`);
      const options = { setUpOnce, asStored: task.commit !== undefined };
      const { result, texts } = await verify.format(changes, options).finally(progress.stop);
      const edits = Array.from(texts, ([path, text]) => ({ path, text }));
      return result.passed ? { changes: accumulate(view.files, changes, edits) } : { failure: result };
    },
    check(candidate) {
      const progress = ui.progress(`checking: ${settings.check}`);
      return check(candidate).finally(progress.stop);
    },
  };
}

/** Checks the working files as `take` would leave them with this change. */
export async function checkRange(
  fx: Can<'read' | 'verify'>,
  range: Range,
  given: Pick<CheckOptions, 'pathByPath' | 'setUpOnce'> = {},
): Promise<CheckResult> {
  const progress = fx.ui.progress('checking');
  try {
    const files = await filesAfterTake(fx, range);
    const options = { ...given, paths: files.paths };
    const again = (): Promise<CheckResult> => fx.verify.check(files.changes, options);
    const result = await again();
    if (result.cannotStart && files.changes.length === 0) throw startFailure(result);
    // Where the user has taken the change, the files without it are gone.
    if (result.passed || files.changes.length === 0) return judged(result, files);
    const suspect = { changed: files.paths, base: () => fx.verify.check([], options), again };
    return judged(await assignBlame(fx, result, suspect), files);
  } finally {
    progress.stop();
  }
}
