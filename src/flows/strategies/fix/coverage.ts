// Runs the check on a copy of the code that has probes in it, to learn which lines the failing tests reach.
import { failedTests, type CheckResult } from '../../../core/check/result';
import { linesOfRange } from '../../../core/fix/excerpts';
import { instrument, takesProbes } from '../../../core/fix/probes';
import { scoreProbes, spinningProbe } from '../../../core/fix/spectrum';
import { looksGenerated } from '../../../core/locate/origin';
import { hasGeneratedName, subjectOfFile } from '../../../core/locate/roles';
import { languageOf } from '../../../core/syntax/languages';
import { filesByPath, pathsOf } from '../../../core/task/changes';
import type { Change } from '../../../core/task/files';
import type { LineRange } from '../../../core/text/lines';
import { folderOf } from '../../../core/text/paths';
import type { Can } from '../../../effects';
import { PROBE_FILE } from '../../../effects/verify';
import { LARGEST_FILE, loadSendable } from '../../locate/rank';

/** The score of each line that ran, by file. */
export type Coverage = Map<string, Map<number, number>>;

export interface Profiler {
  /** Where the check, with these changes, is going round in a loop after this long. */
  findEndlessLoop(changes: readonly Change[], seconds: number): Promise<{ path: string; line: number } | undefined>;
  /** `leads` are files that other evidence points at. In a large project, only their surroundings get probes. */
  measure(
    changes: readonly Change[],
    failure: CheckResult,
    leads: readonly string[],
    seconds: number,
  ): Promise<Coverage>;
}

/** Parsing this much takes a few seconds. */
const PROBED_BYTES = 2_000_000;
const PROBED_FILES = 400;

interface Probed {
  changes: Change[];
  /** By probe. */
  regions: { path: string; range: LineRange }[];
}

export function createProfiler(
  fx: Can<'read' | 'search' | 'syntax' | 'verify'>,
  mayWrite: (path: string) => boolean,
  checkPaths: readonly string[],
): Profiler {
  let loopLog: string | undefined;

  async function chooseFiles(leads: readonly string[]): Promise<string[]> {
    const fits = (path: string): boolean =>
      takesProbes(languageOf(path)?.name) && !/\.(pyi|d\.ts|vue|svelte)$/.test(path);
    const listed = await fx.read.filesIn(['.'], (path) => fits(path) && mayWrite(path) && !hasGeneratedName(path));
    const [subjects, folders] = [new Set(leads.map(subjectOfFile)), new Set(leads.map(folderOf))];
    const nearness = (path: string): number =>
      leads.includes(path) ? 4 : 2 * Number(subjects.has(subjectOfFile(path))) + Number(folders.has(folderOf(path)));
    const nearest = listed
      .map((path) => ({ path, value: nearness(path) }))
      .sort((a, b) => b.value - a.value)
      .slice(0, PROBED_FILES);
    let room = PROBED_BYTES;
    return [...fx.search.sizes(pathsOf(nearest))].flatMap(([path, size]) =>
      size <= LARGEST_FILE && (room -= size) >= 0 ? path : [],
    );
  }

  async function addProbes(changes: readonly Change[], leads: readonly string[]): Promise<Probed> {
    const [all, regions]: [Map<string, Change>, Probed['regions']] = [filesByPath(changes), []];
    for (const file of await loadSendable(fx, await chooseFiles([...pathsOf(changes), ...leads]))) {
      const { path } = file;
      const content = all.has(path) ? all.get(path)?.after : file;
      if (!content || looksGenerated(path, content.text)) continue;
      const text = content.text.replace(/^\ufeff/, '').replaceAll('\r\n', '\n');
      const probed = await fx.syntax.readTree(path, text, (root, { name }) =>
        root.hasError ? undefined : instrument(root, name, text, { firstProbe: regions.length, file: PROBE_FILE }),
      );
      if (!probed?.regions.length) continue;
      all.set(path, { path, after: { text: probed.text, mode: content.mode } });
      for (const range of probed.regions) regions.push({ path, range });
    }
    return { changes: [...all.values()], regions };
  }

  const run = ({ changes }: Probed, seconds: number, failure?: CheckResult): Promise<CheckResult> =>
    fx.verify.check(changes, { paths: checkPaths, probes: true, seconds, only: failedTests(failure) });

  return {
    async findEndlessLoop(changes, seconds) {
      const probed = await addProbes(changes, []);
      const result = probed.regions.length > 0 ? await run(probed, seconds) : undefined;
      const loop = result?.timedOut ? probed.regions[spinningProbe(result.probes ?? '') ?? -1] : undefined;
      if (loop && changes.length === 0) loopLog = result?.probes;
      return loop && { path: loop.path, line: loop.range[0] };
    },
    async measure(changes, failure, leads, seconds) {
      const known = changes.length === 0 ? loopLog : undefined;
      const probed = await addProbes(changes, known ? [] : leads);
      const coverage: Coverage = new Map();
      if (probed.regions.length === 0) return coverage;
      const first = known ? { probes: known, narrowed: false } : await run(probed, seconds, failure);
      const second = first.narrowed && first.probes && failure.tests?.passed ? await run(probed, seconds) : undefined;
      const logs = second ? { whole: second.probes ?? '', failing: first.probes } : { whole: first.probes ?? '' };
      const scores = scoreProbes(
        logs,
        failedTests(failure).map(({ name }) => name),
      );
      for (const [probe, { path, range }] of probed.regions.entries()) {
        const score = scores.get(probe);
        if (score && !coverage.has(path)) coverage.set(path, new Map());
        for (const line of linesOfRange(range))
          if (score) coverage.get(path)?.set(line, score);
          else coverage.get(path)?.delete(line);
      }
      return coverage;
    },
  };
}
