// Ends a search for a fix: chooses the candidate, says how it was found, and publishes it.
import type { CheckResult } from '../../../core/check/result';
import { AgentError } from '../../../core/errors';
import { isAccepted, isPublishable, select, type Evaluated } from '../../../core/evaluate/select';
import { describeOrigin, subjectOfFix } from '../../../core/fix/describe';
import { faultCount, workList } from '../../../core/fix/progress';
import { patchOf } from '../../../core/proposal/patch';
import type { Settings } from '../../../core/settings';
import { definitionAround } from '../../../core/syntax/definitions';
import { diffsOf, pathsOf } from '../../../core/task/changes';
import type { Candidate, Task } from '../../../core/task/task';
import { differences } from '../../../core/text/differences';
import { splitLines } from '../../../core/text/lines';
import type { Can } from '../../../effects';
import { savedAt } from '../../generate/converse';
import { replyFailure } from '../../generate/failures';
import type { PipelineFx, ProposeOptions } from '../../pipeline';
import { describeChange } from '../../proposal/describe';
import { markRefusal } from '../../proposal/publish';
import { previewCandidate, publishCandidate, type Proposed } from '../../proposal/publish-candidate';
import { minimize } from './minimize';
import type { Footing, FixSearch } from './state';
import type { ModelSearch } from './with-model';

export interface SearchEnd {
  task: Task;
  settings: Settings;
  /** Of the user's files. */
  failure: CheckResult;
  /** Where the search got to. */
  footing: Footing;
  search: FixSearch;
  model: ModelSearch;
}

/** The definitions that the change touches, or the file where that is none. */
async function changedPlaces({ syntax }: Can<'syntax'>, { view, changes }: Candidate): Promise<string[]> {
  const places = new Set<string>();
  for (const { path, before = '', after = '' } of diffsOf(view.files, changes)) {
    const outline = await syntax.outline(path, after);
    for (const { fresh } of differences(splitLines(before), splitLines(after)))
      places.add((outline && definitionAround(outline, fresh.start + 1)?.name) ?? path);
  }
  return places.size > 2 || places.size === 0 ? pathsOf(changes) : [...places];
}

/** Real progress; else the model's change that fails least, the latest among equals. */
function bestFailure({ footing, search, model }: SearchEnd): Evaluated | undefined {
  const count = ({ check }: Evaluated): number => Math.min(check ? faultCount(check) : Infinity, Number.MAX_VALUE);
  const [leastBad] = model.conversations
    .flat()
    .filter(isPublishable)
    .reverse()
    .sort((a, b) => count(a) - count(b));
  return footing.progress ?? leastBad ?? (search.runner.secondsLeft === 0 ? search.templateProgress : undefined);
}

/** Why there is no candidate. The first conversation saw the likeliest places, so its answer says the most. */
async function explainNothing(
  fx: PipelineFx,
  { task, settings, search, model }: SearchEnd,
  options: ProposeOptions,
): Promise<AgentError> {
  const lasts = model.conversations.flatMap((rounds) => rounds.at(-1) ?? []);
  const last = lasts.find((round) => round.kind !== 'unchanged' || round.remarks?.length) ?? lasts[0];
  if (last?.kind === 'refused' && options.branch) await markRefusal(fx, settings, options.message ?? task.instruction);
  if (!last && model.error) return model.error;
  const hint = 'give a hint as TEXT, or the path of the file';
  if (search.runner.secondsLeft > 0)
    return last ? replyFailure(last) : new AgentError('nothing', 'found no place to change', [hint]);
  if (model.hasEnded && last?.kind === 'refused') return replyFailure(last);
  return new AgentError('nothing', `found no fix in ${settings.budget} s`, [
    hint,
    'or give a larger --budget, or a quicker check',
  ]);
}

export async function conclude(fx: PipelineFx, ending: SearchEnd, options: ProposeOptions): Promise<Proposed> {
  const { task, settings, failure, search, model } = ending;
  const { branch, message, meter } = options;
  const chosen = search.passing.length > 0 ? select(search.passing) : bestFailure(ending);
  if (!chosen) throw await explainNothing(fx, ending, options);
  const passes = isAccepted(chosen);
  if (!passes && search.runner.secondsLeft === 0) fx.ui.note(`the budget of ${settings.budget} s ran out`);
  const tested = search.runner.tested;
  // Each hunk for a list of errors has an error behind it.
  const mayShrink = passes && workList(failure).length <= 1;
  const { best, droppedHunks } = mayShrink ? await minimize(fx, search, chosen) : { best: chosen, droppedHunks: 0 };
  const { candidate } = best;
  const origins = candidate.origins ?? [];
  const origin = describeOrigin(origins, { tested, rivals: Math.max(0, search.passing.length - 1), droppedHunks });
  const evaluated = { ...best, report: { ...best.report, ...(passes && { origin }) } };
  if (!branch) return previewCandidate(evaluated);

  try {
    // Only the model's own change is described by it: an undone hunk holds lines that it may not see.
    const mayDescribe =
      settings.describe && origins.every((own) => own === 'the model') && search.runner.secondsLeft > 0;
    const change = { patch: patchOf(candidate.view, candidate.changes, 0), instruction: task.instruction };
    const described = message ?? (mayDescribe ? await describeChange(fx, change, meter) : undefined);
    const subject = described ?? subjectOfFix(failure, await changedPlaces(fx, candidate), passes);
    return await publishCandidate(fx, task, evaluated, { branch, message: subject });
  } catch (error) {
    savedAt(model.conversations.at(-1)?.at(-1)?.reply.file).forEach(fx.ui.note);
    throw error;
  }
}
