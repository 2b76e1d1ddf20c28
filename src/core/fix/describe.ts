// Words the commit subject of a fix, and the line of its report that says how it was found.
import { failedTests, type CheckResult } from '../check/result';
import { somePaths, firstLine, plural, shorten } from '../text/wording';
import { workList } from './progress';

const LONGEST_SUBJECT = 72;

/** `places` are the changed definitions or files. Only a change that passes says what it mended. */
export function subjectOfFix(failure: CheckResult, places: readonly string[], passes: boolean): string {
  const where = somePaths(places, places.length > 2 ? 1 : 2);
  const [errors, tests] = [workList(failure), failedTests(failure)];
  // The cases of one test differ only in their parameters.
  const [name, other] = new Set(tests.map((test) => firstLine(test.name).replace(/\[.*/, '')));
  const subjects = !passes
    ? [`Try to fix ${where}`]
    : [
        ...(errors.length > 0 ? [`Fix ${plural(errors.length, 'error')} in ${where}`] : []),
        ...(name && other === undefined ? [`Fix ${where} so that ${/\s/.test(name) ? `"${name}"` : name} passes`] : []),
        ...(tests.length > 1 ? [`Fix ${where} so that ${tests.length} failing tests pass`] : []),
        `Fix ${where}`,
      ];
  return subjects.find(({ length }) => length <= LONGEST_SUBJECT) ?? shorten(subjects.at(-1) ?? '', LONGEST_SUBJECT);
}

export interface Tally {
  /** The distinct candidates that the check ran on. */
  tested: number;
  /** Other candidates that passed. */
  rivals: number;
  droppedHunks: number;
}

export const describeOrigin = (origins: readonly string[], { tested, rivals, droppedHunks }: Tally): string =>
  [
    `found by ${[...new Set(origins)].join(', then ')}`,
    ...(droppedHunks > 0 ? [`dropped ${plural(droppedHunks, 'hunk')} that the check does not need`] : []),
    `${plural(tested, 'candidate')} tested, and ${rivals > 0 ? `${plural(rivals, 'other')} passed too` : 'no other passed'}`,
  ].join('; ');
