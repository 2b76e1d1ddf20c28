// Measures `review` on real commits: how many it objects to, and how many it notices once they are spoilt.
// Usage: npm run replay:review -- [--count N] [--skip N] [--renames N] [--gate NAME] [--verbose] CLONE...
import { basename, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { findLocation } from '../src/adapters/git/repository';
import { createSyntax } from '../src/adapters/syntax';
import { createTerminal } from '../src/adapters/terminal';
import { effectsFor } from '../src/cli/effects';
import { AgentError } from '../src/core/errors';
import type { FileDiff } from '../src/core/evaluate/gate';
import { formatAnnotations, GATE_NAMES, type Annotation, type Report } from '../src/core/evaluate/report';
import { resolveSettings } from '../src/core/settings';
import { languageOf } from '../src/core/syntax/languages';
import { table } from '../src/core/text/wording';
import { codebaseWith } from '../src/flows/evaluate/codebase';
import { GATE_NEEDS } from '../src/flows/evaluate/gate';
import { buildReport } from '../src/flows/evaluate/gates';
import { reviewRange } from '../src/flows/evaluate/review';
import { diffsIn } from '../src/flows/proposal/diffs';
import { leaveOutOfRename, misspellCall, type Spoilt } from './spoil';

const { values, positionals: clones } = parseArgs({
  allowPositionals: true,
  options: {
    count: { type: 'string', default: '70' },
    skip: { type: 'string', default: '0' },
    /** Renames are rare, so more commits are searched for them. */
    renames: { type: 'string', default: '600' },
    gate: { type: 'string' },
    verbose: { type: 'boolean' },
  },
});

const packageRoot = resolve(__dirname, '..');
const syntax = createSyntax((file) => resolve(packageRoot, 'node_modules', file));
const MOST_FILES_OF_A_RENAME = 20;

interface Tally {
  reports: Report[];
  misspelt: boolean[];
  renamed: boolean[];
}

const annotationsOf = ({ findings, doubts }: Report): Annotation[] => [...findings, ...doubts];

async function measure(clone: string): Promise<Tally> {
  const { env } = process;
  const location = await findLocation(resolve(clone), env);
  if (location.repository instanceof AgentError) throw location.repository;
  const { git } = location.repository;
  const resolved = resolveSettings({ flags: {}, env: {}, config: [] });
  const settings = { ...resolved.settings, skipGate: GATE_NAMES.filter((name) => name !== (values.gate ?? name)) };
  const host = { packageRoot, importModule: (url: string) => import(url), signal: new AbortController().signal };
  const context = { ...host, ...resolved, env, ui: createTerminal(env, false), cwd: location.cwd };
  const shell = { repl: () => Promise.reject(new Error('there is no repl here')) };
  const fx = { ...(await effectsFor(GATE_NEEDS, { context, location, session: undefined, shell })), syntax };

  const count = Number(values.count);
  const range = [`--skip=${values.skip}`, `--max-count=${Math.max(count, Number(values.renames))}`];
  const { text } = await git([
    'log',
    '--no-merges',
    '--min-parents=1',
    '--no-renames',
    '--name-only',
    '--format=%x00%H %P',
    ...range,
  ]);
  const tally: Tally = { reports: [], misspelt: [], renamed: [] };
  for (const [index, entry] of text.split('\0').slice(1).entries()) {
    const [commit = '', base = '', ...paths] = entry.trim().split(/\s+/);
    const codeFiles = paths.filter((path) => languageOf(path)).length;
    const mayRename = index < Number(values.renames) && codeFiles > 1 && paths.length <= MOST_FILES_OF_A_RENAME;
    if (index >= count && !mayRename) continue;
    const say = (line: string): void =>
      void (values.verbose && console.error(`${basename(clone)} ${commit.slice(0, 8)} ${line}`));
    const reviewed = index < count ? await reviewRange(fx, { base, commit }, settings) : undefined;
    const { diffs } = reviewed ?? (await diffsIn(fx, { base, commit }));
    const review = async (some: FileDiff[]): Promise<Report> =>
      (
        await buildReport(
          fx,
          { instruction: '', diffs: some, shown: [], codebase: codebaseWith(fx, some, base) },
          settings,
        )
      ).report;
    // Only what the real commit does not get as well counts.
    const isNoticed = async (spoilt: Spoilt): Promise<boolean> => {
      const usual = new Set(annotationsOf(reviewed?.report ?? (await review(diffs))).map(({ message }) => message));
      const noticed = annotationsOf(await review(spoilt.diffs)).some(({ message }) => !usual.has(message));
      if (!noticed) say(`missed: ${spoilt.what}`);
      return noticed;
    };
    const seed = parseInt(commit.slice(0, 7), 16);
    const isGone = async (word: string): Promise<boolean> =>
      !(await fx.read.filesHoldingText([word], { commit, asWords: true })).some((path) => languageOf(path));
    const misspelt = reviewed && misspellCall(diffs, seed);
    const renamed = mayRename && (await leaveOutOfRename(diffs, seed, isGone));
    if (reviewed) tally.reports.push(reviewed.report);
    if (reviewed) formatAnnotations(reviewed.report).slice(0, 3).forEach(say);
    if (misspelt) tally.misspelt.push(await isNoticed(misspelt));
    if (renamed) tally.renamed.push(await isNoticed(renamed));
  }
  return tally;
}

function share(outcomes: readonly boolean[]): string {
  const count = outcomes.filter(Boolean).length;
  return outcomes.length === 0 ? '-' : `${count}/${outcomes.length} (${((100 * count) / outcomes.length).toFixed(1)}%)`;
}

const ratesOf = (reports: readonly Report[], gate?: string): string[] =>
  (['findings', 'doubts'] as const).map((level) =>
    share(reports.map((report) => report[level].some((one) => one.gate === (gate ?? one.gate)))),
  );

async function main(): Promise<void> {
  if (clones.length === 0 || !(Number(values.count) >= 0))
    throw new Error('give one or more clones, and a number for --count');
  const rows = [['repository', 'with an error', 'with a warning', 'misspelt call noticed', 'half a rename noticed']];
  const all: Tally = { reports: [], misspelt: [], renamed: [] };
  const addRow = (name: string, { reports, misspelt, renamed }: Tally): number =>
    rows.push([name, ...ratesOf(reports), share(misspelt), share(renamed)]);
  for (const clone of clones) {
    const tally = await measure(clone);
    addRow(basename(resolve(clone)), tally);
    all.reports.push(...tally.reports);
    all.misspelt.push(...tally.misspelt);
    all.renamed.push(...tally.renamed);
  }
  addRow('all', all);
  const gates = GATE_NAMES.filter((name) => name === (values.gate ?? name)).map((gate) => [
    gate,
    ...ratesOf(all.reports, gate),
  ]);
  console.log([...table(rows), '', ...table([['gate', 'with an error', 'with a warning'], ...gates])].join('\n'));
}

void main();
