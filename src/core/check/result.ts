// What one run of the check or the formatter gave, and the part of that which a report keeps.
import * as z from 'zod/mini';
import { plural } from '../text/wording';
import { essenceOf } from './output';

export type TestRunner = 'pytest' | 'unittest' | 'jest' | 'vitest' | 'mocha' | 'node' | 'go' | 'cargo' | 'junit';

export interface TestCase {
  runner: TestRunner;
  /** The test's own name, by which its runner selects it. */
  name: string;
  /** The file, class or package that holds it; empty where the runner does not say. */
  suite: string;
  status: 'passed' | 'failed' | 'skipped';
}

/** The same for one test in every run. */
export const testId = ({ suite, name }: TestCase): string => (suite ? `${suite}::${name}` : name);

export type TestCounts = Record<TestCase['status'], number>;

export interface TestResults extends TestCounts {
  /** Some runners name only the tests that failed, so this may hold fewer than the counts say. */
  cases: TestCase[];
}

/** A line of the output that points into a file of the repository. */
export interface PrintedDiagnostic {
  /** From the root. */
  path: string;
  line: number;
  column?: number;
  /** A `frame` is a step of a stack trace. */
  kind: 'error' | 'warning' | 'frame';
  message: string;
}

export interface CheckResult {
  command: string;
  passed: boolean;
  /** How it ended, as in `the check exited with 1`. */
  summary: string;
  /** Names files relative to the root, and holds no known secret. Of a long output: both ends and the failures. */
  output: string;
  /** Reasons not to trust the result. */
  doubts?: string[];
  /** Absent where no known test runner ran. */
  tests?: TestResults;
  /** In the order printed, from the whole output. */
  diagnostics?: PrintedDiagnostic[];
  /** The command's own time. */
  seconds?: number;
  timedOut?: boolean;
  /** Only the chosen tests ran, so a pass is not yet a pass of the check. */
  narrowed?: boolean;
  /** The changed files that the command never opened. Absent where the file system does not record that. */
  unread?: string[];
  /** What the command appended to PROBE_FILE. */
  probes?: string;
  /** A program or script that the command names does not exist. */
  cannotStart?: boolean;
  /** It fails in the same way without the change, for a cause that another try at the same files would not mend. */
  unrelated?: boolean;
  /** The mode that was in force: `off` also where the system offers no sandbox. */
  sandbox?: 'on' | 'network' | 'off';
  /** HEAD of the working tree that was copied. */
  head?: string | null;
}

export interface CheckSummary {
  command: string;
  passed: boolean;
  summary: string;
  /** The telling part of the output, where it failed. */
  output?: string;
  tests?: TestCounts;
  /** The folder in which it ran, from the root. */
  folder?: string;
  /** It ran on the working files, with the change, when HEAD was this commit. */
  head?: string | null;
  confined?: boolean;
  sandbox?: CheckResult['sandbox'];
}

export const checkSummarySchema: z.ZodMiniType<CheckSummary> = z.object({
  command: z.string(),
  passed: z.boolean(),
  summary: z.string(),
  output: z.optional(z.string()),
  tests: z.optional(z.object({ passed: z.number(), failed: z.number(), skipped: z.number() })),
  folder: z.optional(z.string()),
  head: z.optional(z.nullable(z.string())),
  confined: z.optional(z.boolean()),
  sandbox: z.optional(z.enum(['on', 'network', 'off'])),
});

export const summarizeCheck = ({
  command,
  passed,
  summary,
  output,
  tests,
  head,
  sandbox,
}: CheckResult): CheckSummary => ({
  command,
  passed,
  summary,
  ...(!passed && { output: essenceOf(output) }),
  ...(tests && { tests: { passed: tests.passed, failed: tests.failed, skipped: tests.skipped } }),
  ...(sandbox && { folder: '.', head, confined: sandbox !== 'off', sandbox }),
});

export const failedTests = (result: CheckResult | undefined): TestCase[] =>
  result?.tests?.cases.filter(({ status }) => status === 'failed') ?? [];

const describeCounts = ({ passed, failed, skipped }: TestCounts): string =>
  [
    `${plural(passed, 'test')} passed`,
    ...(failed > 0 ? [`${failed} failed`] : []),
    ...(skipped > 0 ? [`${skipped} skipped`] : []),
  ].join(', ');

const CONFINEMENT = { on: 'sandboxed', network: 'sandboxed, with the network', off: 'unconfined' };

/** One line for the report. */
export function describeCheckSummary({ command, passed, tests, head, sandbox }: CheckSummary): string {
  const place = `at the root of a copy of your files${head ? ` on ${head.slice(0, 7)}` : ''}`;
  const details = [...(tests ? [describeCounts(tests)] : []), ...(sandbox ? [place, CONFINEMENT[sandbox]] : [])];
  return `${passed ? 'passed' : 'failed'}: ${command}${details.length > 0 ? ` (${details.join('; ')})` : ''}`;
}
