// Has the model make a function use the parameter that an operation gave it.
import type { AddParameter } from '../../core/refactor/refactoring';
import { definitionsNamed } from '../../core/syntax/definitions';
import { accumulate, afterChanges } from '../../core/task/changes';
import type { Candidate, Task } from '../../core/task/task';
import { touchedRanges } from '../../core/text/differences';
import { splitLines } from '../../core/text/lines';
import type { Evaluate } from '../evaluate/evaluate';
import { skippingGates } from '../evaluate/gates';
import type { PromptConfig } from '../task/prompt-config';
import { extendView } from '../view/extend';
import type { Ask } from './converse';
import { askStep, type StepFx } from './step';

const DONE_ALREADY =
  'The parameter and the calls are done already. Change only the body, so that it uses the parameter.';

/** Wraps `evaluate`, so that the first candidate is finished before it is judged. */
export function finishingBody(
  fx: StepFx,
  config: PromptConfig,
  task: Task,
  { path, name, parameter }: AddParameter,
  evaluate: Evaluate,
  ask: Ask,
): Evaluate {
  let isFirst = true;

  async function finish(candidate: Candidate): Promise<Candidate> {
    const { view, changes, doubts = [] } = candidate;
    const file = afterChanges(view.files, changes).find((one) => one.path === path);
    const outline = file && (await fx.syntax.outline(file.path, file.text));
    const range = outline && definitionsNamed(outline, name)[0]?.range;
    if (!file || !range) return candidate;
    fx.ui.note(`asking for the body of ${name}`);
    const step = {
      instruction: `${task.instruction}\n${DONE_ALREADY}`,
      attachments: task.attachments,
      scope: task.scope,
      head: view.head,
      file,
      range,
    };
    const text = await askStep(fx, { ...config, settings: skippingGates(config.settings, ['instruction']) }, ask, step);
    // The calls rely on the parameter as it is.
    const signature = splitLines(file.text)
      .slice(range[0] - 1)
      .find((line) => line.includes(parameter));
    if (signature === undefined || !text?.includes(signature)) return candidate;
    const original = view.files.find((one) => one.path === path)?.text ?? '';
    const wider = await extendView(fx, task, view, new Map([[file.path, touchedRanges(original, text)]]));
    if ('kind' in wider) return candidate;
    return {
      ...candidate,
      view: wider,
      changes: accumulate(wider.files, changes, [{ path: file.path, text }]),
      doubts: doubts.filter((doubt) => doubt.path !== path || doubt.line < range[0] || doubt.line > range[1]),
    };
  }

  return async (candidate, failure) => {
    const finished = isFirst && candidate.skipGate ? await finish(candidate) : candidate;
    isFirst = false;
    return evaluate(finished, failure);
  };
}
