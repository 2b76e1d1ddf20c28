// What one run of the check or the formatter gave, and the part of that which a report keeps.
import * as z from 'zod/mini';

export interface CheckResult {
  command: string;
  passed: boolean;
  /** How it ended, as in `the check exited with 1`. */
  summary: string;
  /** Names files relative to the root. */
  output: string;
  /** Reasons not to trust the result. */
  doubts?: string[];
}

export interface CheckSummary {
  command: string;
  passed: boolean;
  summary: string;
}

export const checkSummarySchema: z.ZodMiniType<CheckSummary> = z.object({
  command: z.string(),
  passed: z.boolean(),
  summary: z.string(),
});

export const summarizeCheck = ({ command, passed, summary }: CheckResult): CheckSummary => ({
  command,
  passed,
  summary,
});

/** One line for the report. */
export const describeCheckSummary = ({ command, passed }: CheckSummary): string =>
  `${passed ? 'passed' : 'failed'}: ${command}`;
