// Runs the check for `fix`: within the budget, under a time limit that fits the measured run, and once for a candidate.
import { failedTests, testId, type CheckResult } from '../../../core/check/result';
import type { Settings } from '../../../core/settings';
import { pathsOf } from '../../../core/task/changes';
import type { Change } from '../../../core/task/files';
import { showPath } from '../../../core/text/quoting';
import type { CheckedChange, CheckOptions, Verify } from '../../../effects/verify';
import type { Profiler } from './coverage';

/** A run that takes longer than this, or than a sixtieth of the budget, is looked at for an endless loop. */
const PATIENCE_SECONDS = 10;
/** For a template where the check hangs, and so gives no measure. */
const UNMEASURED_SECONDS = 3;

const isText = (change: CheckedChange): change is Change => !change.after || 'text' in change.after;

export class CandidateRunner {
  /** The time of the check without any change; 0 until it has ended by itself. */
  seconds = 0;
  private readonly deadline: number;
  /** By candidate, and then by the tests that were asked for. */
  private readonly results = new Map<string, Map<string, CheckResult>>();
  private readonly screenedOut = new Map<string, CheckResult>();

  constructor(
    private readonly verify: Verify,
    private readonly profiler: Profiler,
    private readonly settings: Pick<Settings, 'budget' | 'checkTimeout'>,
    private readonly paths: readonly string[],
  ) {
    this.deadline = Date.now() + settings.budget * 1000;
  }

  get secondsLeft(): number {
    return Math.max(0, (this.deadline - Date.now()) / 1000);
  }

  get tested(): number {
    return this.results.size;
  }

  /** The verify effect under these rules, for the evaluator and the first run. */
  get effect(): Verify {
    return {
      ...this.verify,
      check: async (changes, options = {}) =>
        this.screenedOut.get(JSON.stringify(changes)) ?? this.patiently(changes.filter(isText), options),
    };
  }

  /** A quick look at one of many candidates: only the tests that failed, and little patience. */
  async screen(changes: readonly Change[], failure: CheckResult): Promise<CheckResult> {
    const seconds = this.limit(this.seconds > 0 ? 2 * this.seconds + 1 : UNMEASURED_SECONDS);
    const options = { paths: this.pathsFor(changes), only: failure.tests?.passed ? failedTests(failure) : [], seconds };
    const result = await this.once(changes, options, () => this.verify.check(changes, options));
    if (!result.passed && !result.timedOut) this.screenedOut.set(JSON.stringify(changes), result);
    return result;
  }

  checkWhole(changes: readonly Change[]): Promise<CheckResult> {
    return this.patiently(changes, { paths: this.pathsFor(changes) });
  }

  /** A run that has begun may end after the budget does, by as much as it should need. */
  limit(seconds: number): number {
    const left = Math.max(this.secondsLeft, 2 * this.seconds + 1);
    return Math.min(Math.ceil(Math.min(seconds, left)), this.settings.checkTimeout);
  }

  private pathsFor(changes: readonly Change[]): string[] {
    return [...new Set([...pathsOf(changes), ...this.paths])];
  }

  private async once(
    changes: readonly Change[],
    { only = [], seconds }: CheckOptions,
    run: () => Promise<CheckResult>,
  ): Promise<CheckResult> {
    const [key, tests] = [JSON.stringify(changes), only.map(testId).join('\n')];
    const known = this.results.get(key) ?? new Map<string, CheckResult>();
    const result = known.get('') ?? known.get(tests) ?? (await run());
    // A screening that ran out of time may only have been impatient.
    if (!result.timedOut || seconds === undefined) known.set(result.narrowed ? tests : '', result);
    this.results.set(key, known);
    return result;
  }

  /** Stops early at an endless loop, and otherwise waits for up to half of what is left of the budget. */
  private async patiently(changes: readonly Change[], options: CheckOptions): Promise<CheckResult> {
    const run = async (): Promise<CheckResult> => {
      const seconds = this.limit(Math.max(PATIENCE_SECONDS, this.settings.budget / 60, 4 * this.seconds));
      const first = await this.verify.check(changes, { ...options, seconds });
      if (!first.timedOut || this.secondsLeft < 1) return first;
      const loop = await this.profiler.findEndlessLoop(changes, this.limit(seconds / 2));
      if (loop)
        return {
          ...first,
          summary: `${first.summary}, in a loop at ${showPath(loop.path)}:${loop.line}`,
          diagnostics: [{ ...loop, kind: 'frame', message: '' }],
        };
      const longer = this.limit(this.secondsLeft / 2);
      return longer > seconds ? this.verify.check(changes, { ...options, seconds: longer }) : first;
    };
    if (changes.length > 0) return this.once(changes, options, run);
    const result = await run();
    if (!result.timedOut) this.seconds = Math.max(this.seconds, result.seconds ?? 0);
    return result;
  }
}
