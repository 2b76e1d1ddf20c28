// Reads which tests ran from a runner's output, for runs that left no report file.
import * as z from 'zod/mini';
import { detached } from './log';
import { testId, type TestRunner, type TestCase, type TestCounts, type TestResults } from './result';

const MOST_CASES = 50_000;

type Status = TestCase['status'];
type Groups = Partial<Record<string, string>>;

const statusOf = (word: string): Status =>
  /skip|ignored|todo|pending|xfail|expected failure|↓|﹣/i.test(word)
    ? 'skipped'
    : /fail|error|not ok|cancelled|unexpected|[✕✖×●]|^\d+\)/i.test(word)
      ? 'failed'
      : 'passed';

/** Lines that name one test. */
const CASES: readonly (readonly [TestRunner, RegExp])[] = [
  ['pytest', /^(?<status>FAILED|ERROR|PASSED) (?<suite>\S+\.py(?:::\w+)*)::(?<name>\w+(?:\[.*?\])?)(?: - |$)/],
  ['pytest', /^(?<suite>\S+\.py(?:::\w+)*)::(?<name>\w+(?:\[.*\])?) (?<status>PASSED|FAILED|ERROR|SKIPPED|XFAIL)\b/],
  ['unittest', /^(?<status>FAIL|ERROR): (?<name>\w+) \((?<suite>[\w.]+?)(?:\.\k<name>)?\)/],
  ['unittest', /^(?<name>\w+) \((?<suite>[\w.]+?)(?:\.\k<name>)?\) \.\.\. (?<status>ok|FAIL|ERROR|skipped)/],
  ['cargo', /^test (?<name>.+?)(?: - should panic)? \.\.\. (?<status>ok|FAILED|ignored)/],
  ['cargo', /^---- (?<name>.+) stdout ----$/],
  ['go', /^\s*--- (?<status>PASS|FAIL|SKIP): (?<name>\S+)/],
  ['node', /^\s*(?<status>not ok|ok) \d+ (?:- )?(?<name>.*?)(?: # (?<directive>SKIP|TODO).*)?$/],
  ['node', /^\s*(?<status>[✔✖﹣]) (?<name>.+) \([\d.]+ms\)(?: # (?<directive>SKIP|TODO))?$/],
  ['jest', /^ {2}(?<status>●) (?!Console$)(?:(?<suite>.+) › )?(?<name>.+)$/],
  ['vitest', /^ (?<status>FAIL) {2}(?<suite>.+) > (?<name>.+)$/],
  ['mocha', /^ {2,}(?<status>✔|\d+\)) (?<name>.+?)(?: \(\d+ms\))?$/],
];

/** Lines that count tests, as `3 passed, 1 failed` or `failures=1`. With a `total`, the rest have passed. */
const TOTALS: readonly (readonly [TestRunner, RegExp])[] = [
  ['pytest', /^(?:=+ )?(?<counts>(?:\d+ [a-z]+(?:, )?)+|no tests ran) in [\d.]+s/],
  ['unittest', /^Ran (?<total>\d+) tests? in /],
  ['unittest', /^(?:OK|FAILED) \((?<counts>[a-z ]+=\d.*)\)$/],
  ['cargo', /^test result: \w+\. (?<counts>.*? ignored)/],
  ['go', /^(?:\? +\t\S+\t\[no test files\]|ok +\t.*\[no tests to run\])$/],
  ['node', /^[#ℹ] (?<counts>(?:pass|fail|cancelled|skipped|todo) \d+)$/],
  ['jest', /^Tests: +(?<counts>.*\d+ total)$|^No tests found/],
  ['vitest', /^ +Tests {2}(?<counts>.*)$|^No test files found/],
  ['mocha', /^ {2}(?<counts>\d+ (?:passing|failing|pending))\b/],
  ['junit', /^(?:\[\w+\] )?Tests run: (?<total>\d+), (?<counts>Failures: \d+, Errors: \d+, Skipped: \d+)$/],
  ['junit', /^\[INFO\] (?:No tests to run|Tests are skipped)\.$/],
];

const COUNT = /(\d+) ([a-z]+)|((?:expected )?[a-z]+)(?:=|: | )(\d+)/gi;
const COUNTED = /pass|fail|error|skip|ignored|todo|pending|cancelled/i;
/** Without -v, go names a package that passed and none of its tests. */
const GO_PACKAGE_PASSED = /^ok +\t\S+\t(?!.*no tests to run)/;

const goEvent = z.object({
  Action: z.string(),
  Package: z.optional(z.string()),
  Test: z.optional(z.string()),
  Output: z.optional(z.string()),
});

function parseGoEvent(line: string): z.infer<typeof goEvent> | undefined {
  if (!/^\{"(Time|ImportPath|Action)":/.test(line)) return undefined;
  try {
    return goEvent.safeParse(JSON.parse(line)).data;
  } catch {
    return undefined;
  }
}

function countCases(cases: readonly TestCase[]): TestCounts {
  const counts = { passed: 0, failed: 0, skipped: 0 };
  for (const { status } of cases) counts[status] += 1;
  return counts;
}

/** The runner's own totals count, but go prints none, and unittest counts each subtest that fails. */
function reconcileCounts(runner: TestRunner, totals: TestCounts | undefined, named: TestCounts): TestCounts {
  if (!totals || runner === 'go') return named;
  const subtests = runner === 'unittest' && named.failed > 0 ? Math.max(0, totals.failed - named.failed) : 0;
  return { ...totals, passed: totals.passed + subtests, failed: totals.failed - subtests };
}

export class TestReader {
  private readonly cases = new Map<string, TestCase>();
  private readonly totals = new Map<TestRunner, TestCounts>();
  private hasUnnamedGoTests = false;

  /** Gives the line as a person would read it, which differs for an event of `go test -json`. */
  add(line: string): string {
    const event = parseGoEvent(line);
    if (!event) {
      this.readText(line.slice(0, 1000).trimEnd());
      return line;
    }
    const { Action: action, Package: suite = '', Test: name, Output: output = '' } = event;
    this.totalOf('go');
    if (name && /^(pass|fail|skip)$/.test(action)) this.keep('go', { suite, name, status: action });
    return /^(=== [A-Z]+ |\s*--- PASS: )/.test(output) ? '' : output;
  }

  /** The cases of a runner's report file replace what its output gave, but for its own counts. */
  results(reported: ReadonlyMap<TestRunner, readonly TestCase[]> = new Map()): TestResults | undefined {
    const printed = [...this.cases.values()];
    // A line that only looks like a test's counts for nothing without that runner's summary.
    const runners = new Set([...this.totals.keys(), ...reported.keys()]);
    if (printed.some(({ runner }) => runner === 'go')) runners.add('go');
    const results: TestResults = { passed: 0, failed: 0, skipped: 0, cases: [] };
    for (const runner of runners) {
      const cases = reported.get(runner) ?? printed.filter((one) => one.runner === runner);
      const counts = reconcileCounts(runner, this.totals.get(runner), countCases(cases));
      for (const status of ['passed', 'failed', 'skipped'] as const) results[status] += Math.max(0, counts[status]);
      results.cases = results.cases.concat(cases);
    }
    const isUnknown = runners.size === 0 || (this.hasUnnamedGoTests && results.passed + results.failed === 0);
    return isUnknown ? undefined : results;
  }

  private readText(text: string): void {
    this.hasUnnamedGoTests ||= GO_PACKAGE_PASSED.test(text);
    for (const [runner, pattern] of CASES) {
      const groups = pattern.exec(text)?.groups;
      // After its summary, mocha numbers the failures again, by their suites.
      if (groups && !(runner === 'mocha' && this.totals.has(runner))) this.keep(runner, groups);
    }
    for (const [runner, pattern] of TOTALS) {
      const match = pattern.exec(text);
      if (match) this.count(runner, match.groups ?? {});
    }
  }

  private keep(runner: TestRunner, { name = '', suite = '', status = 'failed', directive }: Groups): void {
    const one: TestCase = { runner, name, suite, status: statusOf(directive ?? status) };
    const key = `${runner} ${testId(one)}`;
    const hasRoom = this.cases.size < (one.status === 'failed' ? 2 : 1) * MOST_CASES;
    if (hasRoom && this.cases.get(key)?.status !== 'failed')
      this.cases.set(detached(key), { ...one, name: detached(name), suite: detached(suite) });
  }

  private totalOf(runner: TestRunner): TestCounts {
    const totals = this.totals.get(runner) ?? { passed: 0, failed: 0, skipped: 0 };
    this.totals.set(runner, totals);
    return totals;
  }

  private count(runner: TestRunner, { total = '0', counts = '' }: Groups): void {
    const totals = this.totalOf(runner);
    totals.passed += Number(total);
    for (const match of counts.matchAll(COUNT)) {
      const [word, count] = [match[2] ?? match[3] ?? '', Number(match[1] ?? match[4])];
      if (!COUNTED.test(word)) continue;
      totals[statusOf(word)] += count;
      if (runner === 'unittest' || runner === 'junit') totals.passed -= count;
    }
  }
}
