// Follows a change to the uses that it breaks: one small request for each, or none where an earlier one shows the way.
import type { Annotation } from '../../core/evaluate/report';
import type { Evaluated, Refused } from '../../core/evaluate/select';
import { learnPatterns, type Pattern } from '../../core/operations/pattern';
import { patchOf } from '../../core/proposal/patch';
import { definitionAround } from '../../core/syntax/definitions';
import { accumulate, afterChanges, diffsOf, filesByPath } from '../../core/task/changes';
import type { ShownFile } from '../../core/task/files';
import type { Candidate, Task } from '../../core/task/task';
import { sharedLines, touchedRanges } from '../../core/text/differences';
import { splitLines, type LineRange } from '../../core/text/lines';
import { showPath } from '../../core/text/quoting';
import { plural, shorten } from '../../core/text/wording';
import type { Can } from '../../effects';
import type { Evaluate } from '../evaluate/evaluate';
import { skippingGates } from '../evaluate/gates';
import type { PromptConfig } from '../task/prompt-config';
import { extendView } from '../view/extend';
import type { Ask } from './converse';
import { askStep, type StepFx } from './step';

const MOST_STEPS = 200;
const LONGEST_EDIT = 2500;
/** A use is shown in its whole function up to this many lines, and else with the lines around it. */
const LONGEST_DEFINITION = 15;
const [LINES_ABOVE, LINES_BELOW] = [2, 5];

/** The findings, if each is on a line that the change left alone. Any other is the first request's to mend. */
function brokenUses({ candidate: { view, changes }, report: { findings } }: Evaluated): Annotation[] {
  const diffs = filesByPath(diffsOf(view.files, changes));
  const isUse = ({ gate, path, line }: Annotation): boolean => {
    const { before = '', after } = diffs.get(path) ?? {};
    const isOld =
      after === undefined || sharedLines(splitLines(before), splitLines(after)).some(([, at]) => at + 1 === line);
    return isOld && (gate === 'names' || gate === 'diagnostics');
  };
  return findings.every(isUse) ? findings : [];
}

async function placeAround({ syntax }: Can<'syntax'>, { path, text }: ShownFile, line: number): Promise<LineRange> {
  const outline = await syntax.outline(path, text);
  const own = outline?.imports.find(([first, last]) => first <= line && line <= last);
  const [first, last] = own ?? (outline && definitionAround(outline, line)?.range) ?? [1, Infinity];
  return own || last - first < LONGEST_DEFINITION
    ? [first, last]
    : [Math.max(first, line - LINES_ABOVE), Math.min(last, line + LINES_BELOW, splitLines(text).length)];
}

/** The new text of each file in which a pattern mends some use. */
function applyPatterns(
  files: ReadonlyMap<string, ShownFile>,
  uses: readonly Annotation[],
  patterns: readonly Pattern[],
): Map<string, string> {
  const texts = new Map<string, string>();
  for (const { path, line } of uses) {
    const lines = splitLines(texts.get(path) ?? files.get(path)?.text ?? '');
    const old = splitLines(files.get(path)?.text ?? '')[line - 1] ?? '';
    const mended = patterns.map((pattern) => pattern(old)).find((text) => text !== undefined && text !== old);
    if (mended !== undefined) texts.set(path, lines.with(line - 1, mended).join(''));
  }
  return texts;
}

/** Wraps `evaluate`, so that a candidate whose only faults are broken uses is completed before it is judged. */
export function followingUses(fx: StepFx, config: PromptConfig, task: Task, evaluate: Evaluate, ask: Ask): Evaluate {
  const settings = skippingGates(config.settings, ['names', 'diagnostics', 'instruction']);

  async function askAbout(
    firstEdit: string,
    { view }: Candidate,
    file: ShownFile,
    use: Annotation,
  ): Promise<string | undefined> {
    const instruction = [
      task.instruction,
      `The attached edit is made already. Change only this use to fit it: ${splitLines(file.text)[use.line - 1]?.trim()}`,
      use.message,
    ].join('\n');
    const range = await placeAround(fx, file, use.line);
    const attachments = [{ path: 'the edit', text: firstEdit }];
    return askStep(fx, { ...config, settings }, ask, {
      instruction,
      attachments,
      scope: task.scope,
      head: view.head,
      file,
      range,
    });
  }

  return async (first, failure): Promise<Evaluated | Refused> => {
    const outcome = await evaluate(first, failure);
    const firstEdit = shorten(patchOf(first.view, first.changes, 0), LONGEST_EDIT);
    const patterns: Pattern[] = [];
    let current = outcome;
    for (let steps = 0; current.kind === 'evaluated' && current.report.findings.length > 0; steps += 1) {
      const uses = brokenUses(current);
      const [use] = uses;
      if (!use || steps === MOST_STEPS) return outcome;
      const { candidate } = current;
      const reached = await extendView(fx, task, candidate.view, new Map(uses.map(({ path }) => [path, []])));
      if ('kind' in reached) return reached;

      const files = filesByPath(afterChanges(reached.files, candidate.changes));
      const texts = applyPatterns(files, uses, patterns);
      const file = files.get(use.path);
      if (texts.size > 0) fx.ui.note(`mended the like uses in ${plural(texts.size, 'file')}`);
      else if (file) {
        fx.ui.note(`following the change to ${showPath(use.path)}:${use.line}, of ${plural(uses.length, 'use')} left`);
        const text = await askAbout(firstEdit, candidate, file, use);
        if (text === undefined) return outcome;
        texts.set(use.path, text);
        patterns.push(...learnPatterns(file.text, text));
      }

      const edits = Array.from(texts, ([path, text]) => ({ path, text }));
      const changes = accumulate(reached.files, candidate.changes, edits);
      const originals = filesByPath(reached.files);
      const places = edits.map(
        ({ path, text }) => [path, touchedRanges(originals.get(path)?.text ?? '', text)] as const,
      );
      const view = await extendView(fx, task, candidate.view, new Map(places));
      if ('kind' in view) return view;
      current = await evaluate({ ...candidate, view, changes }, failure);
    }
    return current;
  };
}
