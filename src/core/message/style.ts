// Tells the model, in words, the habits of the recent commit messages.
import { firstLine } from '../text/wording';

/** Paragraphs after the subject, other than trailers such as Signed-off-by. */
const hasBody = (message: string): boolean =>
  message
    .trim()
    .split('\n')
    .slice(1)
    .some((line) => line.trim() !== '' && !/^[\w-]+: /.test(line));

/** A small model follows a rule better than it follows examples. */
export function describeStyle(messages: readonly string[]): string {
  const isUsual = (test: (message: string) => boolean): boolean => messages.filter(test).length * 2 > messages.length;
  const subjectsAre = (pattern: RegExp): boolean => isUsual((message) => pattern.test(firstLine(message)));
  const start = subjectsAre(/^(?:feat|fix|docs|chore|refactor|test|build|ci|perf|style)(?:\(.+\))?!?: /)
    ? 'Start the subject with its type, such as "fix: " or "feat: ".'
    : subjectsAre(/^[\w./-]+: /)
      ? 'Start the subject with the area that changes and a colon.'
      : subjectsAre(/^\p{L}[^\s:]*(?: |$)/u) && 'Put no type or prefix before the subject.';
  const body = isUsual(hasBody)
    ? 'Write the subject, a blank line, and a body of one to three sentences.'
    : 'Write the subject line only.';
  return [start, body].filter(Boolean).join(' ');
}
