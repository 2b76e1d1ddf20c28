// Reads what the probes recorded, and scores each probe by how much it belongs to the failing tests (Ochiai).

/** Each probe's hits, by test. The test is '' outside any, and under runners that do not name theirs. */
type Hits = Map<string, Map<number, number>>;

function parseHits(log: string): Hits {
  const hits: Hits = new Map();
  const testOfProcess = new Map<string, string>();
  for (const [, pid = '', test, probe, count] of log.matchAll(/^(\d+) (?:T (.*)|(\d+) (\d+))/gm)) {
    if (test !== undefined) testOfProcess.set(pid, test);
    else {
      const current = testOfProcess.get(pid) ?? '';
      const own = hits.get(current) ?? new Map<number, number>();
      // A count is written each time it doubles.
      hits.set(current, own.set(Number(probe), (own.get(Number(probe)) ?? 0) + Math.ceil(Number(count) / 2)));
    }
  }
  return hits;
}

function total(tests: readonly ReadonlyMap<number, number>[], weigh: (hits: number) => number): Map<number, number> {
  const sums = new Map<number, number>();
  for (const test of tests) for (const [probe, hits] of test) sums.set(probe, (sums.get(probe) ?? 0) + weigh(hits));
  return sums;
}

/** The probe in which a run that was stopped had been going round for a second or more, reaching no new line. */
export function spinningProbe(log: string): number | undefined {
  const [, probe, seconds] = /^\d+ (\d+) \d+ ([\d.]+)\n$(?![^])/m.exec(log.slice(-200)) ?? [];
  return Number(seconds) >= 1 ? Number(probe) : undefined;
}

/** What the failing tests ran only while they were loaded, as a share of the least that any other line scores. */
const LOADING_SHARE = 0.5;

/**
 * From 0 to 1, for the probes that the failing tests reach. `failing` is the log of a run of just those tests, where
 * there was one, which also shows them the code that runs only once in a process.
 */
export function scoreProbes(logs: { whole: string; failing?: string }, failed: readonly string[]): Map<number, number> {
  const whole = parseHits(logs.whole);
  const failing = logs.failing ? parseHits(logs.failing) : whole;
  const isFailed = (test: string): boolean => failed.some((name) => name !== '' && test.endsWith(name));
  const failedRuns = [...failing].flatMap(([test, hits]) => (isFailed(test) ? [hits] : []));
  const scores = new Map<number, number>();
  if (failedRuns.length === 0) {
    // With no test names, a probe scores by the share of its hits that the failing tests account for.
    const all = total([...whole.values()], (hits) => hits);
    for (const [probe, hits] of total([...failing.values()], (own) => own))
      scores.set(probe, Math.sqrt(hits / Math.max(hits, all.get(probe) ?? 0)));
    return scores;
  }
  const passedRuns = [...whole].flatMap(([test, hits]) => (test !== '' && !isFailed(test) ? [hits] : []));
  const passes = total(passedRuns, () => 1);
  for (const probe of failing.get('')?.keys() ?? []) scores.set(probe, LOADING_SHARE / Math.sqrt(whole.size));
  // Code that runs once in a process, for whichever test is first, serves them all.
  const inWhole = total(
    [...whole].flatMap(([test, hits]) => (isFailed(test) ? [hits] : [])),
    () => 1,
  );
  const ochiai = (failures: number, others: number): number =>
    failures / Math.sqrt(failedRuns.length * (failures + others));
  for (const [probe, failures] of total(failedRuns, () => 1)) {
    const runsOnce = inWhole.size > 0 && !inWhole.has(probe);
    scores.set(
      probe,
      runsOnce ? ochiai(failedRuns.length, passedRuns.length) : ochiai(failures, passes.get(probe) ?? 0),
    );
  }
  return scores;
}
