// Decides whether a failed check is the change's fault, by running the check without the change, and once more with it.
import { failsAlike, mayUse } from '../../core/check/judge';
import { essenceOf } from '../../core/check/output';
import type { CheckResult } from '../../core/check/result';
import { AgentError } from '../../core/errors';
import { pathsOf } from '../../core/task/changes';
import type { Can } from '../../effects';

const MOST_FAILING_FILES = 50;

export const FLAKY = 'the check is flaky: on the same files it failed, and then passed';

export const startFailure = ({ command, output }: CheckResult): AgentError =>
  new AgentError('usage', `the check cannot start: ${essenceOf(output)}`, [
    `it runs through sh, at the root of a copy of your files: ${command}`,
  ]);

export const withDoubts = (result: CheckResult, doubts: readonly string[]): CheckResult => ({
  ...result,
  doubts: [...(result.doubts ?? []), ...doubts],
});

/** The task may be to mend this very failure, so it is beyond the change's reach only on evidence. */
async function isOutOfReach(
  { verify }: Can<'verify'>,
  result: CheckResult,
  changed: readonly string[],
): Promise<boolean> {
  const errors = result.diagnostics?.filter(({ kind }) => kind !== 'warning') ?? [];
  const paths = [...new Set(pathsOf(errors))];
  if (paths.length === 0 || paths.length > MOST_FAILING_FILES) return false;
  const files = await verify.look(paths);
  return paths.every((path, at) => {
    const text = new TextDecoder().decode(files[at]?.bytes);
    return !changed.some((other) => mayUse({ path, text }, other));
  });
}

export interface Suspect {
  changed: readonly string[];
  base(): Promise<CheckResult>;
  /** Runs the same check again. Absent where flakiness has been ruled out. */
  again?: () => Promise<CheckResult>;
}

export async function assignBlame(
  fx: Can<'verify'>,
  failure: CheckResult,
  { changed, base, again }: Suspect,
): Promise<CheckResult> {
  // Finding out would take the whole time limit again.
  if (failure.timedOut) return failure;
  const before = await base();
  if (failsAlike(failure, before)) {
    if (failure.cannotStart) throw startFailure(failure);
    const summary = `${failure.summary}; it fails in the same way without the change`;
    return { ...failure, summary, unrelated: await isOutOfReach(fx, failure, changed) };
  }
  const second = before.passed ? await again?.() : undefined;
  return second?.passed ? withDoubts(second, [FLAKY]) : failure;
}
