// Reads the files that a run left: its runners' reports, and what probes wrote.
import { readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import type { TestRunner, TestCase } from '../../core/check/result';
import { statAt } from '../disk';
import { entriesOf, unlessUnreadable } from './copy';

const LARGEST_FILE = 64 * 2 ** 20;
const JUNIT_FOLDERS = ['target/surefire-reports', 'target/failsafe-reports', 'build/test-results/test'];

/** Follows no link, by which a confined command could have us read a file that it cannot see. */
export function readLeftFile(file: string, since = 0): string | undefined {
  return unlessUnreadable(() => {
    const stats = statAt(file);
    const isOwn =
      stats?.isFile() && stats.size <= LARGEST_FILE && stats.mtimeMs >= since && realpathSync(file) === file;
    return isOwn ? readFileSync(file, 'utf8') : undefined;
  });
}

const jestReport = z.object({
  testResults: z.array(
    z.object({
      name: z.string(),
      status: z.string(),
      assertionResults: z.array(
        z.object({ ancestorTitles: z.array(z.string()), title: z.string(), status: z.string() }),
      ),
    }),
  ),
});

/** Vitest writes jest's format. A file that failed to load is a test with no name. */
const parseJest = (json: string, runner: TestRunner): TestCase[] =>
  jestReport.parse(JSON.parse(json)).testResults.flatMap(({ name: file, status, assertionResults }): TestCase[] =>
    status === 'failed' && assertionResults.length === 0
      ? [{ runner, suite: file, name: '', status }]
      : assertionResults.map(({ ancestorTitles, title, status: own }) => ({
          runner,
          suite: [file, ...ancestorTitles].join('::'),
          name: title,
          status: own === 'passed' || own === 'failed' ? own : 'skipped',
        })),
  );

/** `projects` are the folders with a Maven or Gradle build, whose reports count if they were written `since` the start. */
export async function readReports(
  folder: string,
  projects: readonly string[],
  since: number,
): Promise<Map<TestRunner, TestCase[]>> {
  const junitFiles = projects
    .flatMap((project) => JUNIT_FOLDERS.map((name) => join(project, name)))
    .flatMap((place) => entriesOf(place).flatMap(({ name }) => (/^TEST-.*\.xml$/.test(name) ? join(place, name) : [])));
  const files: (readonly [TestRunner, string])[] = [
    ['pytest', join(folder, 'pytest.xml')],
    ['jest', join(folder, 'jest.json')],
    ['vitest', join(folder, 'vitest.json')],
    ...junitFiles.map((file) => ['junit', file] as const),
  ];
  const reported = new Map<TestRunner, TestCase[]>();
  for (const [runner, file] of files) {
    const text = readLeftFile(file, runner === 'junit' ? since : 0);
    if (!text) continue;
    const parse = file.endsWith('.xml') ? (await import('./junit.lazy')).parseJUnit : parseJest;
    try {
      reported.set(runner, [...(reported.get(runner) ?? []), ...parse(text, runner)]);
    } catch {
      // A runner that was stopped leaves half a report. Its output still counts.
    }
  }
  return reported;
}
