// Locates the fault of a failed check: what to show the model, in turn, and which lines to try templates on.
import { describeCheck, essenceOf } from '../../../core/check/output';
import { failedTests, type PrintedDiagnostic } from '../../../core/check/result';
import { AgentError } from '../../../core/errors';
import { rankExcerpts, scoreLines, type Evidence, type Excerpt } from '../../../core/fix/excerpts';
import { workList } from '../../../core/fix/progress';
import { isCheckConfiguration, isTestFile } from '../../../core/locate/roles';
import { languageOf } from '../../../core/syntax/languages';
import { filesByPath, pathsOf } from '../../../core/task/changes';
import type { ShownFile } from '../../../core/task/files';
import type { UserInput } from '../../../core/task/task';
import { splitLines, type LineRange } from '../../../core/text/lines';
import { shownText } from '../../../core/view/extent';
import type { Can } from '../../../effects';
import type { LookUp } from '../../generate/dialogue';
import { viewByFinding } from '../../locate/locate';
import { loadSendable } from '../../locate/rank';
import { ifFew, type Suspect } from '../../locate/suspects';
import type { PromptConfig } from '../../task/prompt-config';
import type { Chosen } from '../../view/choose';
import { asShown, withContext } from '../../view/gather';
import { batchErrors, batchExcerpts, type Batch } from './batches';
import type { Profiler } from './coverage';
import type { Runner } from './runner';
import { onFooting, type Footing } from './state';

export interface Setting {
  config: PromptConfig;
  advice: UserInput;
  /** As typed, and as expanded. */
  paths: readonly string[];
  chosen: Chosen;
  /** `--with`, as typed and as loaded. */
  context: readonly string[];
  contextFiles: readonly ShownFile[];
  /** False also for a file of which only a part may be written. */
  mayWrite(path: string): boolean;
  recent: readonly Suspect[];
  /** How much code one prompt holds. */
  chars: number;
  profiler: Profiler;
  runner: Runner;
}

export interface Suspicion {
  /** The likeliest first. */
  batches: Batch[];
  /** The writable files under suspicion, each with a score for its lines. */
  files: { file: ShownFile; lines: Map<number, number> }[];
  /** The failing test, and what the user gave as context. */
  context: ShownFile[];
  /** Whether the check ran the code. A template may silence a linter, but cannot be right by that. */
  isRun: boolean;
  lookUp: LookUp;
}

type LocateFx = Can<'read' | 'search' | 'syntax' | 'post'>;

const MOST_FILES = 60;
/** Coverage costs two runs, and is worth no more than this share of what is left of the budget. */
const COVERAGE_SHARE = 1 / 3;

async function findByWords(
  fx: LocateFx,
  setting: Setting,
  footing: Footing,
  mayFindNothing: boolean,
): ReturnType<typeof viewByFinding> {
  const { config, advice, paths, context, recent } = setting;
  // Each batch is announced when it is used.
  const quiet = {
    ...fx,
    ui: { ...fx.ui, note: (text: string) => void (text.startsWith('found ') || fx.ui.note(text)) },
  };
  const input = {
    ...advice,
    attachments: [...advice.attachments, { path: 'check output', text: footing.failure.output }],
  };
  const scope = { paths, context, protects: config.scope.isProtected, suspects: ifFew(recent), mayFindNothing };
  const { view, lookUp } = await viewByFinding(quiet, config, input, scope);
  const current = (files: readonly ShownFile[]): ShownFile[] => files.map((file) => onFooting(footing, file));
  return {
    view: { ...view, files: current(view.files) },
    lookUp: {
      ...lookUp,
      answer: (needs, shown) => lookUp.answer(needs, shown).then((more) => ({ ...more, files: current(more.files) })),
    },
  };
}

const wholeRange = ({ text }: ShownFile): LineRange[] => [[1, splitLines(text).length]];

export async function locateFault(fx: LocateFx, setting: Setting, footing: Footing): Promise<Suspicion> {
  const { runner, mayWrite, chars, chosen, contextFiles } = setting;
  const { failure, progress } = footing;
  const load = async (paths: readonly string[]): Promise<ShownFile[]> =>
    (await loadSendable(fx, [...new Set(paths)].filter(mayWrite).slice(0, MOST_FILES))).map((file) =>
      onFooting(footing, asShown(file, false)),
    );
  const errors = workList(failure);
  const listed = errors.filter(({ path }) => mayWrite(path));
  let nothingFound: AgentError | undefined;
  const { view, lookUp } = await findByWords(fx, setting, footing, listed.length > 0 || !!progress).catch(
    (error: unknown) => {
      if (!(error instanceof AgentError && error.kind === 'nothing')) throw error;
      nothingFound = error;
      return findByWords(fx, setting, footing, true);
    },
  );
  const found = view.files.filter(({ readOnly }) => !readOnly);
  const context = view.files.filter(({ readOnly }) => readOnly);
  const output = describeCheck(failure);
  const byWords: Batch[] = found.length > 0 ? [{ files: view.files, output, names: [] }] : [];
  const named = found.filter(({ path }) => chosen.named.has(path));
  const around =
    (others: readonly ShownFile[]) =>
    (batch: Batch): Batch => ({
      ...batch,
      files: withContext([...others, ...named.filter(({ path }) => !pathsOf(batch.files).includes(path))], batch.files),
    });
  if (listed.length > 0) {
    const batches = await batchErrors(fx, await load(pathsOf(listed)), listed, chars, output);
    return { batches: [...batches.map(around(contextFiles)), ...byWords], files: [], context, isRun: false, lookUp };
  }

  const traced: readonly PrintedDiagnostic[] = failure.diagnostics ?? [];
  const seconds = runner.limit(Math.min(5 * runner.seconds + 10, (runner.secondsLeft * COVERAGE_SHARE) / 2));
  const leads = [
    ...pathsOf([...traced, ...view.files, ...setting.recent]),
    ...failedTests(failure).map(({ suite }) => suite),
  ];
  const spinner = fx.ui.progress('measuring what the failing tests run');
  const coverage = await (
    runner.seconds < seconds
      ? setting.profiler.measure(progress?.candidate.changes ?? [], failure, leads, seconds)
      : Promise.resolve(new Map<string, Map<number, number>>())
  ).finally(spinner.stop);

  const peak = (path: string): number => [...(coverage.get(path)?.values() ?? [])].reduce((a, b) => Math.max(a, b), 0);
  const covered = [...coverage.keys()].sort((a, b) => peak(b) - peak(a));
  const used = await filesDefiningConstants(fx, await load(covered), coverage);
  const files = filesByPath([
    ...found,
    ...(await load([...pathsOf([...found, ...traced, ...setting.recent]), ...covered, ...used])),
  ]);
  const evidence: Evidence[] = [];
  for (const { path, text } of files.values()) {
    const shown = found.find((file) => file.path === path);
    evidence.push({
      path,
      text,
      outline: await fx.syntax.outline(path, text),
      coverage: coverage.get(path) ?? new Map(),
      traced: traced.filter((one) => one.path === path && one.kind !== 'warning').map(({ line }) => line),
      recent: ifFew(setting.recent).flatMap((one): LineRange[] =>
        one.path === path ? [[one.line, one.line + Math.max(0, one.added.length - 1)]] : [],
      ),
      found: shown ? (shown.ranges ?? wholeRange(shown)) : [],
    });
  }
  const words = [setting.advice.instruction, essenceOf(failure.output), ...context.map(shownText)].join('\n');
  const excerpts: Excerpt[] = rankExcerpts(evidence, words, Math.max(chars / 4, SHORTEST_EXCERPT));
  const free = [...files.values()].filter(({ path }) => mayWrite(path));
  const batches = coverage.size > 0 ? batchExcerpts(free, excerpts, chars, output).map(around(context)) : byWords;
  if (batches.length === 0 && nothingFound) throw nothingFound;
  return {
    batches,
    files: evidence.flatMap((own) => {
      const file = files.get(own.path);
      const mayChange = ([line]: [number, number]): boolean =>
        file?.ranges?.some(([first, last]) => first <= line && line <= last) ?? true;
      // Even where the user lets the model change a test, only the model may.
      return file && !isTestFile(own.path) && !isCheckConfiguration(own.path, failure.command)
        ? { file, lines: new Map([...scoreLines(own, excerpts)].filter(mayChange)) }
        : [];
    }),
    context,
    isRun: errors.length === 0 && (coverage.size > 0 || !!failure.tests?.failed || traced.length > 0),
    lookUp,
  };
}

const SHORTEST_EXCERPT = 1200;
const MOST_CONSTANTS = 40;

/** A file of only constants and tables has no probe, so it is found by the names that the lines which ran use. */
async function filesDefiningConstants(
  { read }: Can<'read'>,
  files: readonly ShownFile[],
  coverage: ReadonlyMap<string, ReadonlyMap<number, number>>,
): Promise<string[]> {
  const uses = files.flatMap(({ path, text }) => {
    const lines = splitLines(text);
    return [...(coverage.get(path) ?? [])].flatMap(([line, score]) =>
      (lines[line - 1]?.match(/\b[A-Z][A-Z\d_]{2,}\b/g) ?? []).map((name) => ({ name, score })),
    );
  });
  const names = [...new Set(uses.sort((a, b) => b.score - a.score).map(({ name }) => name))].slice(0, MOST_CONSTANTS);
  const definitions = names.flatMap((name) => [`${name} =`, `${name}:`]);
  return names.length > 0 ? (await read.filesHoldingText(definitions, {})).filter((path) => languageOf(path)) : [];
}
