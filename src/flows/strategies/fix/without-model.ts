// The candidates that need no model: one hunk of the latest change undone, and one-step templates.
import type { Outcome } from '../../../core/evaluate/select';
import { findInlineTests } from '../../../core/fix/inline-tests';
import { faultCount } from '../../../core/fix/progress';
import { listMutations } from '../../../core/fix/templates';
import { SMALL_FILE_CHARS } from '../../../core/generate/format';
import type { ShownFile } from '../../../core/task/files';
import type { Candidate } from '../../../core/task/task';
import { contains, overlaps, splitLines, withLineEndingOf, type LineRange } from '../../../core/text/lines';
import { showPath } from '../../../core/text/quoting';
import type { Can } from '../../../effects';
import { rangeOfSuspect, type RecentHunk } from '../../locate/suspects';
import { combineSteps, onFooting, type Footing, type FixSearch } from './state';
import type { Suspicion } from './suspicion';

/** Replaces `count` lines from `line` on. */
interface Splice {
  file: ShownFile;
  line: number;
  count: number;
  text: string;
  /** Absent for an undone hunk. */
  template?: string;
  priority: number;
}

export interface ToolOptions {
  recent: readonly RecentHunk[];
  head: string | null;
  seconds: number;
}

const LINES_AROUND = 15;
const MOST_LINES = 150;
const MOST_TEMPLATES = 600;
/** After the first pass, this many more on the same line are tried, to learn whether the check can tell them apart. */
const MOST_RIVALS = 12;
const MOST_STEPS = 3;
const MOST_HOPES = 3;

const sameLines = (a: readonly string[], b: readonly string[]): boolean =>
  a.join('').replaceAll('\r', '') === b.join('').replaceAll('\r', '');

async function listUndos(
  { syntax }: Can<'syntax'>,
  { files }: Suspicion,
  recent: readonly RecentHunk[],
): Promise<Splice[]> {
  const splices: Splice[] = [];
  for (const suspect of recent) {
    const { path, line, added, removed } = suspect;
    const { file, lines: scores } = files.find((own) => own.file.path === path) ?? {};
    if (!file || !scores) continue;
    const lines = splitLines(file.text);
    const range = rangeOfSuspect(suspect);
    const tests = (await syntax.readTree(path, file.text, (root) => findInlineTests(root, lines))) ?? [];
    const comments = (await syntax.outline(path, file.text))?.comments ?? [];
    // A doctest stands in a comment or a docstring, and so does not follow code on its line.
    const documentation = comments.filter(
      ([first, last]) => last > first || /^\s*(\W{2,3}|#)\s/.test(lines[first - 1] ?? ''),
    );
    if ([...tests, ...documentation].some((other) => overlaps(other, range))) continue;
    if (file.ranges?.every((part) => !contains(part, range))) continue;
    if (!sameLines(lines.slice(line - 1, line - 1 + added.length), added)) continue;
    const text = withLineEndingOf(file.text, removed.join(''));
    splices.push({ file, line, count: added.length, text, priority: scores.get(line) ?? 0 });
  }
  return splices.sort((a, b) => b.priority - a.priority);
}

async function listTemplates({ syntax }: Can<'syntax'>, { files }: Suspicion, footing: Footing): Promise<Splice[]> {
  const least = files.flatMap(({ lines }) => [...lines.values()]).sort((a, b) => b - a)[MOST_LINES] ?? 0;
  const splices: Splice[] = [];
  for (const { file: located, lines } of files) {
    const file = onFooting(footing, located);
    const wanted = [...lines].flatMap(([line, score]) => (score >= least ? line : []));
    if (wanted.length === 0) continue;
    const mutations = await syntax.readTree(file.path, file.text, (root, { name }) =>
      listMutations(root, name, file.text, wanted),
    );
    for (const { line, text, kind, likelihood } of mutations ?? [])
      splices.push({ file, line, count: 1, text, template: kind, priority: likelihood * (lines.get(line) ?? 0) });
  }
  return splices.sort((a, b) => b.priority - a.priority).slice(0, MOST_TEMPLATES);
}

function toCandidate(
  { file, line, count, text, template }: Splice,
  context: readonly ShownFile[],
  head: string | null,
): Candidate {
  const { path, mode } = file;
  const lines = splitLines(file.text).toSpliced(line - 1, count, text);
  const message = template
    ? `a template made this change (${template}), and only the check speaks for it`
    : 'this undoes a part of your latest change, which you may have meant';
  // The recipe keeps these lines as what was shown, and a redo should not send the whole of a large file.
  const around: LineRange = [
    Math.max(1, line - LINES_AROUND),
    Math.min(splitLines(file.text).length, line + count + LINES_AROUND),
  ];
  const shown = file.ranges || file.text.length <= SMALL_FILE_CHARS ? file : { ...file, ranges: [around] };
  return {
    view: { head, files: [...context.filter((other) => other.path !== path), shown] },
    changes: [{ path, after: { text: lines.join(''), mode } }],
    author: template ? 'git-agent template' : 'git-agent undo',
    caveats: [],
    doubts: [{ path, line: Math.max(1, Math.min(line, splitLines(lines.join('')).length)), message }],
    origins: [
      template ? `a template (${template}), with no model` : 'undoing a hunk of your latest change, with no model',
    ],
    skipGate: ['collateral', 'instruction'],
  };
}

/** Tries them, likeliest first, for up to `seconds`. Templates that mend a part are built on, by further templates. */
export async function searchWithoutModel(
  fx: Can<'syntax'>,
  search: FixSearch,
  start: Footing,
  suspicion: Suspicion,
  { recent, head, seconds }: ToolOptions,
): Promise<void> {
  const { runner } = search;
  // One candidate alone could take more than all the time.
  if (runner.seconds > seconds) return;
  const stopAt = Math.max(0, runner.secondsLeft - seconds);
  const candidateOf = (splice: Splice): Candidate => toCandidate(splice, suspicion.readOnly, head);

  /** Gives those that mended some of the failing tests, the best first. */
  async function screenAll(footing: Footing, splices: readonly Splice[]): Promise<Splice[]> {
    if (splices.length === 0) return [];
    const hopes: { splice: Splice; left: number }[] = [];
    const priorities = new Map<Outcome, number>();
    const spinner = fx.ui.progress('trying changes that need no model');
    let [queue, done, isRivalry] = [[...splices], 0, false];
    const work = async (): Promise<void> => {
      for (let splice; runner.secondsLeft > stopAt && (splice = queue.shift());) {
        const { file, line, template = 'undoing a hunk' } = splice;
        spinner.update(`trying ${(done += 1)} of ${splices.length}: ${template} at ${showPath(file.path)}:${line}`);
        const result = await runner.screen(combineSteps(footing, candidateOf(splice)).changes, footing.failure);
        const left = faultCount(result);
        if (result.passed) priorities.set(await search.judge(footing, candidateOf(splice)), splice.priority);
        if (splice.template && left < faultCount(footing.failure)) hopes.push({ splice, left });
        if (search.passing.length === 0 || isRivalry) continue;
        isRivalry = true;
        queue = queue.filter((other) => other.file === file && other.line === line).slice(0, MOST_RIVALS);
      }
    };
    // Two checks at once could meet on a port or a file, unless each is confined.
    await Promise.all(footing.failure.sandbox === 'on' ? [work(), work()] : [work()]).finally(spinner.stop);
    // Two at once may finish out of turn.
    search.passing.sort((a, b) => (priorities.get(b) ?? 0) - (priorities.get(a) ?? 0));
    return hopes.sort((a, b) => a.left - b.left).map(({ splice }) => splice);
  }

  // An undone hunk is never built on: its lines may have been removed as a secret, and must not reach the model.
  await screenAll(start, await listUndos(fx, suspicion, recent));
  let footing: Footing | undefined = start;
  for (let step = 0; footing && step < MOST_STEPS && !search.isOver; step += 1) {
    const from: Footing = footing;
    const templates = await listTemplates(fx, suspicion, from);
    if (step === 0 && templates.length > 0)
      fx.ui.note(`trying up to ${templates.length} templates, for at most ${Math.ceil(seconds)} s`);
    const hopes = await screenAll(from, templates);
    footing = undefined;
    for (const splice of hopes.slice(0, MOST_HOPES))
      if (!footing && !search.isOver)
        footing = await search.advance(from, await search.judge(from, candidateOf(splice)));
    search.templateProgress = footing?.progress ?? search.templateProgress;
  }
}
