// Runs the user's formatter and check on candidates.
import type { CheckResult } from '../../core/check/result';
import type { Range } from '../../core/merge/tree';
import type { Settings } from '../../core/settings';
import { accumulate, pathsOf } from '../../core/task/changes';
import type { Change } from '../../core/task/files';
import type { Candidate, Task } from '../../core/task/task';
import type { Can } from '../../effects';
import { baseOf, snapshotPaths, trialCommit, type Base } from '../proposal/base';
import { changesOf } from '../proposal/proposals';
import { committable } from './policy';

export interface Checker {
  /** Gives the formatted changes, or the formatter's failure. */
  format(candidate: Candidate): Promise<{ changes?: Change[]; failure?: CheckResult }>;
  check(candidate: Candidate): Promise<CheckResult>;
}

export function createChecker(fx: Can<'read' | 'save' | 'verify'>, task: Task, settings: Settings): Checker {
  const bases = new Map<string, Promise<Base>>();
  async function commitOf({ view, changes }: Candidate): Promise<string> {
    const key = snapshotPaths(view).join('\0');
    const base =
      bases.get(key) ??
      baseOf(fx, view).then(async (fresh) => {
        // A check may take long enough for a `git gc`.
        if (key !== '') await fx.save.hold(fresh.base);
        return fresh;
      });
    bases.set(key, base);
    return trialCommit(fx, (await base).parent, await committable(fx, task, view, changes));
  }
  return {
    async format(candidate) {
      const { view, changes } = candidate;
      const commit = await commitOf(candidate);
      const progress = fx.ui.progress(`formatting: ${settings.formatter}`);
      const { result, texts } = await fx.verify.format(commit, pathsOf(changes), task.commit).finally(progress.stop);
      const edits = Array.from(texts, ([path, text]) => ({ path, text }));
      return result.passed ? { changes: accumulate(view.files, changes, edits) } : { failure: result };
    },
    async check(candidate) {
      const commit = await commitOf(candidate);
      const paths = [...new Set([...pathsOf(candidate.changes), ...(task.fix?.paths ?? [])])];
      const progress = fx.ui.progress(`checking: ${settings.check}`);
      return fx.verify.check(commit, paths, task.commit).finally(progress.stop);
    },
  };
}

/** Checks a change that is in git already. */
export async function checkRange(fx: Can<'read' | 'verify'>, range: Range): Promise<CheckResult> {
  const paths = pathsOf(await changesOf(fx, range));
  const progress = fx.ui.progress('checking');
  return fx.verify.check(range.commit, paths).finally(progress.stop);
}
