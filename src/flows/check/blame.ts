// Decides whether a failed check is the change's fault, by running the check without the change, and once more with it.
import { startFailure } from '../../core/check/command';
import { failsAlike, mayUse, moduleName } from '../../core/check/judge';
import type { CheckResult } from '../../core/check/result';
import { roleOf } from '../../core/locate/roles';
import { pathsOf } from '../../core/task/changes';
import type { Can } from '../../effects';

type Fx = Can<'read' | 'verify'>;

const MOST_FILES = 30;

export const FLAKY = 'the check is flaky: on the same files it failed, and then passed';

export const withDoubts = (result: CheckResult, doubts: readonly string[]): CheckResult => ({
  ...result,
  doubts: [...(result.doubts ?? []), ...doubts],
});

/** The task may be to mend this very failure, so it is out of reach only if no chain of imports can lead to the change. */
async function isOutOfReach({ read, verify }: Fx, result: CheckResult, changed: readonly string[]): Promise<boolean> {
  const paths = [...new Set(pathsOf(result.diagnostics?.filter(({ kind }) => kind !== 'warning') ?? []))];
  if (paths.length === 0 || paths.length > MOST_FILES) return false;
  const texts = (await verify.look(paths)).map((file) => new TextDecoder().decode(file?.bytes));
  const reached = new Set(changed);
  for (const used of reached) {
    if (reached.size > MOST_FILES || paths.some((path, at) => mayUse({ path, text: texts[at] ?? '' }, used)))
      return false;
    const users = await read.filesHoldingText([moduleName(used)], { asWords: true });
    for (const user of users) if (roleOf(user) === 'code') reached.add(user);
  }
  return true;
}

export interface BlameSubject {
  changed: readonly string[];
  base(): Promise<CheckResult>;
  /** Runs the same check again. Absent where flakiness has been ruled out. */
  again?: () => Promise<CheckResult>;
}

export async function assignBlame(
  fx: Fx,
  failure: CheckResult,
  { changed, base, again }: BlameSubject,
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
