// Words what a later round adds to the prompt: problems, check output and look-ups.
import { differences } from '../text/differences';
import { describeProblem } from '../reply';
import type { Problem } from '../reply/result';
import { mergeRanges, splitLines, type LineRange } from '../text/lines';
import { shownText } from '../view/extent';
import { formatText, IN_FULL, type Templates } from './prompt';
import { rewrites, SMALL_FILE_CHARS, type Format } from './format';
import { fileTags, partTags, tagged, type File } from './tags';

const MOST_PROBLEMS = 5;
const LINES_AROUND = 3;

export function replyFeedback(problems: readonly Problem[]): string {
  const details = problems
    .slice(0, MOST_PROBLEMS)
    .map(
      (problem) =>
        describeProblem(problem) + (problem.nearest ? `\nThe nearest real lines are:\n${problem.nearest}` : ''),
    );
  return [
    'Your last reply could not be used, and none of it was applied:',
    tagged('problems', details.join('\n\n')),
    'Answer again in full, in the required format.',
  ].join('\n');
}

/** The system text stays as it was, so that a prefix cache holds it, and the new format comes last instead. */
export const formatFeedback = (templates: Templates, format: Format, files: readonly File[]): string =>
  [
    `Use another format this time. ${formatText(templates, format, files)}`,
    ...(rewrites(format) && files.some(({ ranges, readOnly }) => ranges && !readOnly) ? [IN_FULL] : []),
  ].join('\n');

function changedRanges(before: string, after: string): LineRange[] {
  const lines = splitLines(after);
  return mergeRanges(
    differences(splitLines(before), lines).map(({ fresh }) => [
      Math.max(1, fresh.start + 1 - LINES_AROUND),
      Math.min(lines.length, fresh.end + LINES_AROUND),
    ]),
  );
}

/** What a change made of the files: all that the model must write back, or for edits just the changed lines. */
export function changedTexts(before: readonly File[], after: readonly File[], format: Format): string[] {
  const old = new Map(before.map(({ path, text }) => [path, text]));
  return after
    .filter(({ path, text }) => old.get(path) !== text)
    .flatMap((file) =>
      rewrites(format) || shownText(file).length <= SMALL_FILE_CHARS
        ? file.ranges
          ? partTags(file, file.ranges, false)
          : fileTags(file)
        : partTags(file, changedRanges(old.get(file.path) ?? '', file.text), false),
    );
}

export const changeFeedback = (texts: readonly string[]): string =>
  ['Your change has been applied, and this is the text now:', ...texts].join('\n\n');

export const checkFeedback = (output: string): string =>
  [
    'With your last change it fails the check:',
    tagged('check-output', output),
    'Fix this error. Do not repeat the files as they are.',
  ].join('\n');

export const SAME_FAILURE =
  'With your last change it fails the check just as before. Look for the fault in another line of the code.';

export const UNCHANGED: Problem = {
  reason: 'it leaves the text as it is; make the change that the instruction asks for',
};

export const lookUpFeedback = (
  tags: readonly string[],
  missing: readonly string[],
  mayGoOn: boolean,
  next = 'Now follow the instruction.',
): string =>
  [
    ...(tags.length > 0 ? ['Here is what you asked for:', ...tags] : []),
    ...(missing.length > 0 ? [tagged('left-out', missing.join('\n'))] : []),
    mayGoOn ? next : `Nothing more can be shown. ${next}`,
  ].join('\n\n');
