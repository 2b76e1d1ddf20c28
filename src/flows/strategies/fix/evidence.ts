// Gathers what points at the fault of a failed check: its words, its trace, its coverage and the latest change.
import { failedTests } from '../../../core/check/result';
import { AgentError } from '../../../core/errors';
import type { Evidence } from '../../../core/fix/excerpts';
import { languageOf } from '../../../core/syntax/languages';
import { filesByPath, pathsOf } from '../../../core/task/changes';
import type { ShownFile } from '../../../core/task/files';
import { splitLines, type LineRange } from '../../../core/text/lines';
import type { LookUp } from '../../generate/dialogue';
import { viewByFinding } from '../../locate/locate';
import { loadSendable } from '../../locate/rank';
import { ifFew, rangeOfSuspect } from '../../locate/suspects';
import { asShown } from '../../view/gather';
import type { FixContext, LocateFx } from './context';
import type { Coverage } from './coverage';
import { onFooting, type Footing } from './state';

const MOST_FILES = 60;
const MOST_CONSTANTS = 40;
/** Each of the two runs for coverage is worth no more than this share of what is left of the budget. */
const COVERAGE_SHARE = 1 / 6;

export interface FoundByWords {
  files: ShownFile[];
  lookUp: LookUp;
  /** It found nothing to change, or the best place may not be written. Coverage may know better. */
  error?: AgentError;
}

/** Searches as `run --find` does, from the output and the user's advice. */
export async function findByWords(fx: LocateFx, context: FixContext, footing: Footing): Promise<FoundByWords> {
  const { config, advice, recent } = context;
  // Each batch is announced when it is used.
  const note = (text: string): void => void (text.startsWith('found ') || fx.ui.note(text));
  const input = {
    ...advice,
    attachments: [...advice.attachments, { path: 'check output', text: footing.failure.output }],
  };
  const scope = {
    paths: context.paths,
    context: context.context,
    protects: config.scope.isProtected,
    suspects: ifFew(recent),
  };
  const current = (files: readonly ShownFile[]): ShownFile[] => files.map((file) => onFooting(footing, file));
  async function find(mayFindNothing: boolean): Promise<FoundByWords> {
    const { view, lookUp } = await viewByFinding({ ...fx, ui: { ...fx.ui, note } }, config, input, {
      ...scope,
      mayFindNothing,
    });
    return {
      files: current(view.files),
      lookUp: {
        ...lookUp,
        answer: (needs, shown) => lookUp.answer(needs, shown).then((more) => ({ ...more, files: current(more.files) })),
      },
    };
  }
  try {
    return await find(footing.progress !== undefined);
  } catch (error) {
    if (!(error instanceof AgentError && ['nothing', 'policy'].includes(error.kind))) throw error;
    return { ...(await find(true)), error };
  }
}

export const loadWritable = async (
  fx: LocateFx,
  { mayWrite }: FixContext,
  footing: Footing,
  paths: readonly string[],
): Promise<ShownFile[]> =>
  (await loadSendable(fx, [...new Set(paths)].filter(mayWrite).slice(0, MOST_FILES))).map((file) =>
    onFooting(footing, asShown(file, false)),
  );

/** Empty where the check is too slow for it, or runs no file that takes probes. */
export async function measureCoverage(
  { ui }: LocateFx,
  { runner, profiler, recent }: FixContext,
  { failure, progress }: Footing,
  found: readonly ShownFile[],
): Promise<Coverage> {
  const seconds = runner.limit(Math.min(5 * runner.seconds + 10, runner.secondsLeft * COVERAGE_SHARE));
  if (runner.seconds >= seconds) return new Map();
  const leads = [
    ...pathsOf([...(failure.diagnostics ?? []), ...found, ...recent]),
    ...failedTests(failure).map(({ suite }) => suite),
  ];
  const spinner = ui.progress('measuring what the failing tests run');
  return profiler.measure(progress?.candidate.changes ?? [], failure, leads, seconds).finally(spinner.stop);
}

/** A file of only constants and tables has no probe, so it is found by the names that the lines which ran use. */
async function filesDefiningConstants(
  { read }: LocateFx,
  files: readonly ShownFile[],
  coverage: Coverage,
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

/** The writable files that anything points at. One of which only a part may be written keeps its `ranges`. */
export async function gatherEvidence(
  fx: LocateFx,
  context: FixContext,
  footing: Footing,
  { found, coverage }: { found: readonly ShownFile[]; coverage: Coverage },
): Promise<(Evidence & { file: ShownFile })[]> {
  const traced = footing.failure.diagnostics?.filter(({ kind }) => kind !== 'warning') ?? [];
  const peaks = [...coverage].map(([path, lines]) => ({
    path,
    peak: [...lines.values()].reduce((a, b) => Math.max(a, b), 0),
  }));
  const pointedAt = pathsOf([...found, ...traced, ...context.recent, ...peaks.sort((a, b) => b.peak - a.peak)]);
  const loaded = await loadWritable(fx, context, footing, pointedAt);
  const constants = await loadWritable(fx, context, footing, await filesDefiningConstants(fx, loaded, coverage));
  const evidence: (Evidence & { file: ShownFile })[] = [];
  for (const file of filesByPath([...found, ...loaded, ...constants]).values()) {
    const { path, text } = file;
    const own = <T extends { path: string }>(items: readonly T[]): T[] => items.filter((item) => item.path === path);
    evidence.push({
      file,
      path,
      text,
      outline: await fx.syntax.outline(path, text),
      coverage: coverage.get(path) ?? new Map(),
      traced: own(traced).map(({ line }) => line),
      recent: own(ifFew(context.recent)).map(rangeOfSuspect),
      found: own(found).flatMap(({ ranges }): LineRange[] => ranges ?? [[1, splitLines(text).length]]),
    });
  }
  return evidence;
}
