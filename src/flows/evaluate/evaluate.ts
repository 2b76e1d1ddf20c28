// Evaluates a candidate: the file policy, the formatter, the gates and the check. It prints and publishes nothing.
import type { CheckResult } from '../../core/check/result';
import type { GateInput } from '../../core/evaluate/gate';
import type { Evaluated, Refused } from '../../core/evaluate/select';
import type { Settings } from '../../core/settings';
import { diffsOf } from '../../core/task/changes';
import type { Candidate, Task } from '../../core/task/task';
import type { Can } from '../../effects';
import { createChecker } from './check';
import { codebaseWith } from './codebase';
import type { GateFx } from './gate';
import { buildReport, skippingGates, type GateSettings, type ReportOptions } from './gates';
import { refusalsOf } from './policy';

export type EvaluateFx = GateFx & Can<'save' | 'verify'>;

/** `failure` is the failed check that the candidate is meant to mend. */
export type Evaluate = (candidate: Candidate, failure?: CheckResult) => Promise<Evaluated | Refused>;

type GateTask = Pick<Task, 'instruction' | 'commit' | 'isPending'>;

async function runGates(
  fx: GateFx,
  { instruction, commit, isPending }: GateTask,
  settings: GateSettings,
  candidate: Candidate,
  { check, ...options }: Pick<GateInput, 'check'> & ReportOptions = {},
): Promise<Evaluated> {
  const { view, changes, caveats, doubts, skipGate = [] } = candidate;
  const diffs = diffsOf(view.files, changes);
  const codebase = codebaseWith(fx, diffs, view.onto?.commit ?? commit);
  const input = { instruction, diffs, shown: view.files, codebase, check };
  const result = await buildReport(fx, input, skippingGates(settings, skipGate), {
    ...options,
    isPending,
    toolDoubts: doubts,
  });
  return { kind: 'evaluated', candidate, report: { ...result.report, caveats }, check: result.check };
}

/** Only the gates. A ruck meets the file policy when it is committed, and runs none of the user's commands. */
export const createGateEvaluator =
  (fx: GateFx, task: GateTask, settings: GateSettings): Evaluate =>
  (candidate) =>
    runGates(fx, task, settings, candidate);

export function createEvaluator(fx: EvaluateFx, task: Task, settings: Settings): Evaluate {
  const checker = createChecker(fx, task, settings);
  return async (written, failure = task.fix?.failure) => {
    const refusals = await refusalsOf(fx, task.scope, written.view, written.changes);
    if (refusals.length > 0) return { kind: 'refused', refusals };
    const { changes = written.changes, failure: formatterFailure } = settings.formatter
      ? await checker.format(written)
      : {};
    const candidate = { ...written, changes };
    const check = settings.check ? { command: settings.check, failure, isOwnFailure: !task.fix } : undefined;
    const runCheck = formatterFailure ? async () => formatterFailure : check && (() => checker.check(candidate));
    const unformatted = diffsOf(written.view.files, written.changes);
    const evaluated = await runGates(fx, task, settings, candidate, { check, runCheck, unformatted });
    return { ...evaluated, unformatted: written.changes };
  };
}
