// Runs the check on the user's files as they are, with no change.
import { startFailure } from '../../core/check/command';
import { doubtsOfPass } from '../../core/check/judge';
import type { CheckResult } from '../../core/check/result';
import type { Can } from '../../effects';
import { FLAKY, withDoubts } from './blame';

/** A check that takes longer is believed the first time. */
const LONGEST_REPEATED_SECONDS = 10;

/** A failure is confirmed by a second run, since any change would seem to mend a flaky check. */
export async function checkAsItStands({ verify, ui }: Can<'verify'>, paths: readonly string[]): Promise<CheckResult> {
  const progress = ui.progress('checking the files as they are');
  try {
    await verify.prepare();
    const first = await verify.check([], { paths });
    if (first.cannotStart) throw startFailure(first);
    if (first.passed) return withDoubts(first, doubtsOfPass(first));
    if (first.timedOut || (first.seconds ?? 0) > LONGEST_REPEATED_SECONDS) return first;
    const second = await verify.check([], { paths });
    return second.passed ? withDoubts(second, [FLAKY]) : first;
  } finally {
    progress.stop();
  }
}
