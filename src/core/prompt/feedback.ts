import { describeProblem } from '../edits';
import type { Problem } from '../edits/result';
import { tagged } from './build';

const MOST_PROBLEMS = 5;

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

export const checkFeedback = (output: string): string =>
  [
    'The files above hold your last change, and it fails the check:',
    tagged('check-output', output),
    'Fix this error. Do not repeat the files as they are.',
  ].join('\n');
