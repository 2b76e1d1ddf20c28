// Finds what a question is about, and asks a question whose answer may need look-ups.
import { AgentError } from '../../core/errors';
import { lookUpFeedback } from '../../core/generate/feedback';
import { needsIn, withoutNeeds } from '../../core/generate/needs';
import { fileTags } from '../../core/generate/tags';
import type { Completion, Prompt } from '../../core/model/exchange';
import { answerOf } from '../../core/reply';
import type { ShownFile } from '../../core/task/files';
import { shorten } from '../../core/text/wording';
import type { Can } from '../../effects';
import { converse, type Meter } from '../generate/converse';
import type { LookUp } from '../generate/dialogue';
import { asShown, withContext } from '../view/gather';
import { chooseAmply } from './ample';
import { describeExcerpts } from './excerpts';
import { charsToAdd, type LookUpOptions } from './look-up';
import { placesIn } from './places';
import { rankFiles, type FindFx } from './rank';

/** A question changes nothing, so a small model too may see a few guesses. */
const LEAST_VALUE = 0.2;

/** The `given` files, with the places that the topic is about. */
export async function findForQuestion(
  fx: FindFx,
  { topic, room }: Pick<LookUpOptions, 'topic' | 'room'>,
  given: readonly ShownFile[],
): Promise<ShownFile[]> {
  const [scope, found] = await Promise.all([fx.read.scope(), rankFiles(fx, { text: topic })]);
  const mayShow = (path: string): boolean => scope.fitsMask(path) && !given.some((file) => file.path === path);
  const ranking = { ...found, files: found.files.filter(({ file }) => mayShow(file.path)) };
  const chars = charsToAdd(room, topic, given);
  const excerpts = room.isAmple
    ? await chooseAmply(fx, ranking, { instruction: topic, chars, mayShow, required: new Set(), wantsChangelog: false })
    : await placesIn(fx, ranking, { chars, least: LEAST_VALUE });
  fx.ui.note(excerpts.length > 0 ? `found ${describeExcerpts(excerpts)}` : 'found no file for this');
  return [...excerpts.toReversed().map(({ file, ranges }) => ({ ...asShown(file, true), ranges })), ...given];
}

export interface Inquiry {
  lookUp: LookUp;
  /** The files that the prompt shows. */
  files: readonly ShownFile[];
  meter: Meter;
  model?: string;
  show?: (text: string) => void;
}

/** Asks until the model answers with something other than NEED lines. */
export async function inquire(
  fx: Can<'post'>,
  question: Prompt,
  { lookUp, files, meter, model, show }: Inquiry,
): Promise<Completion> {
  let user = [question.user, ...(lookUp.offer ? [lookUp.offer] : [])].join('\n\n');
  for (let left = lookUp.rounds; ; left -= 1) {
    const completion = await converse(fx, { ...question, user }, { model, show: show && withoutNeeds(show) });
    meter.add(completion);
    const needs = completion.cutOff ? [] : needsIn(answerOf(completion.text));
    if (needs.length === 0) return completion;
    if (left === 0) {
      throw new AgentError('reply', `the model gave no answer, and asks for ${shorten(needs.join(', '), 200)}`, [
        'raise --lookups',
      ]);
    }
    const more = await lookUp.answer(needs, { head: null, files: [...files] });
    files = withContext(files, more.files);
    const tags = more.files.flatMap((file) => fileTags({ ...file, readOnly: false }));
    user += `\n\n${lookUpFeedback(tags, more.missing, left > 1, 'Now answer.')}`;
  }
}
