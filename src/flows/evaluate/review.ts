// Evaluates a change that is in git already, whoever made it.
import { INTENT_GATES } from '../../core/evaluate/gate';
import type { CheckResult } from '../../core/check/result';
import type { Report } from '../../core/evaluate/report';
import type { Range } from '../../core/merge/tree';
import type { Settings } from '../../core/settings';
import { diffsIn, type CommittedDiff } from '../proposal/diffs';
import { checkRange } from './check';
import { codebaseWith } from './codebase';
import type { EvaluateFx } from './evaluate';
import type { GateFx } from './gate';
import { buildReport, type GateSettings, type ReportOptions } from './gates';

export interface Review {
  report: Report;
  check?: CheckResult;
  diffs: CommittedDiff[];
  /** The changed files that are not text. */
  others: string[];
}

export async function reviewRange(
  fx: GateFx,
  range: Range,
  settings: GateSettings,
  { instruction = '', ...options }: ReportOptions & { instruction?: string } = {},
): Promise<Review> {
  const { diffs, others } = await diffsIn(fx, range);
  const codebase = codebaseWith(fx, diffs, range.commit);
  const input = { instruction, diffs, shown: [], codebase };
  return { ...(await buildReport(fx, input, settings, options)), diffs, others };
}

/**
 * Evaluates, as one, changes that have each passed the gates alone. Only what they do to one another can be news, so
 * the gates that read an instruction give doubts here.
 */
export async function reviewTogether(
  fx: EvaluateFx,
  range: Range,
  settings: Settings,
  instruction?: string,
): Promise<Review> {
  const runCheck = settings.check ? () => checkRange(fx, range) : undefined;
  return reviewRange(fx, range, settings, { instruction, runCheck, advisory: INTENT_GATES });
}
