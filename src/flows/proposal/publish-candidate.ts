// Makes a proposal of one evaluated candidate, or shows what it would be.
import type { CheckResult } from '../../core/check/result';
import type { Report } from '../../core/evaluate/report';
import type { Evaluated } from '../../core/evaluate/select';
import type { Range } from '../../core/merge/tree';
import { proseOf } from '../../core/proposal/message';
import { patchOf } from '../../core/proposal/patch';
import { pathsOf } from '../../core/task/changes';
import { recipeFiles } from '../../core/task/recipe';
import type { Task } from '../../core/task/task';
import type { Can } from '../../effects';
import { committable } from '../evaluate/policy';
import { announceSnapshot, baseOf, snapshotPaths } from './base';
import { publish } from './publish';

export interface Proposed {
  /** Absent after a dry run, as is the range. */
  branch?: string;
  range?: Range;
  files: string[];
  report: Report;
  /** The check behind the report, with its output. */
  check?: CheckResult;
  /** It carries on a change that failed its check, and no check has run since. */
  stillFailed?: boolean;
  patch: () => string;
}

export const previewCandidate = ({ candidate: { view, changes }, report, check }: Evaluated): Proposed => ({
  files: pathsOf(changes),
  report,
  check,
  patch: () => patchOf(view, changes),
});

export async function publishCandidate(
  fx: Can<'read' | 'save'>,
  task: Task,
  evaluated: Evaluated,
  { branch, message }: { branch: string; message?: string },
): Promise<Proposed> {
  const { instruction } = task;
  const { candidate, report } = evaluated;
  const { view, author } = candidate;
  const [base, changes] = await Promise.all([baseOf(fx, view), committable(fx, task, view, candidate.changes)]);
  const recipe = { instruction, files: recipeFiles(view.files, changes), fix: task.fix && true };
  const drafts = [{ prose: message ?? proseOf(undefined, instruction), model: author, recipe, changes }];
  const range = await publish(fx, { ...base, branch, drafts, description: message ?? instruction, report });
  announceSnapshot(fx, snapshotPaths(view));
  return { ...previewCandidate(evaluated), branch, range };
}
