// Reads a failed check as work that is left: failing tests, or a compiler's or linter's list of errors.
import { failedTests, testId, type CheckResult, type PrintedDiagnostic } from '../check/result';

/** The errors of a compiler or a linter, or its warnings where it has no errors. Empty where code ran and failed. */
export function workList({ tests, diagnostics = [], timedOut }: CheckResult): PrintedDiagnostic[] {
  if (timedOut || tests?.failed || diagnostics.some(({ kind }) => kind === 'frame')) return [];
  const errors = diagnostics.filter(({ kind }) => kind === 'error');
  return errors.length > 0 ? errors : diagnostics;
}

/** For comparing two failures of one check. A run that says nothing countable is the worst. */
export const faultCount = (result: CheckResult): number =>
  result.passed ? 0 : result.tests?.failed || workList(result).length || Infinity;

/** A message may name a line, and lines move. */
export const withoutNumbers = (text: string): string => text.replace(/\d+/g, '');

/** Whether a whole run mends some of what failed before, and breaks nothing. */
export function isProgress(before: CheckResult, after: CheckResult): boolean {
  if (after.command !== before.command || after.narrowed || after.timedOut) return false;
  const errors = workList(before);
  // A syntax error hides all others from a compiler, so a shorter list counts only if nothing in it is new.
  const isOld = ({ path, message }: PrintedDiagnostic): boolean =>
    errors.some((old) => old.path === path && withoutNumbers(old.message) === withoutNumbers(message));
  // Tests that run at last, where the build or the linter had stopped them, are a step on too.
  if (errors.length > 0)
    return after.tests?.failed ? !before.tests : faultCount(after) < errors.length && workList(after).every(isOld);
  if (!before.tests || !after.tests?.failed) return false;
  const known = new Set(failedTests(before).map(testId));
  return (
    after.tests.failed < before.tests.failed &&
    after.tests.passed > before.tests.passed &&
    failedTests(after).every((test) => known.has(testId(test)))
  );
}
