import { differences } from '../text/differences';
import type { Problem } from '../reply/result';
import { splitLines } from '../text/lines';
import type { SyntaxFault } from '../syntax/outline';
import { quoted } from './quote';

/** A new file here may be broken on purpose, or be a template. */
export const mayBeBroken = (path: string): boolean =>
  /(?:^|[/_.-])(?:fixtures?|testdata|templates?|invalid|broken|malformed|bad)(?:$|[/_.-])/i.test(path);

/** Names the line to look at. A parser may give up far from the cause, so within its range a changed line is likeliest. */
export function syntaxProblem(path: string, before: string | undefined, after: string, fault: SyntaxFault): Problem {
  const lines = splitLines(after);
  const [first, last] = fault.range;
  const changed = differences(splitLines(before ?? ''), lines).find(
    ({ fresh }) => fresh.start >= first - 1 && fresh.start < last,
  );
  const line = Math.min(changed ? changed.fresh.start + 1 : first, lines.length);
  const cause = fault.cause ? ` (${fault.cause})` : '';
  const verb = before === undefined ? 'does not parse' : 'no longer parses';
  return { path, reason: `it ${verb}${cause}, near line ${line}: ${quoted(lines[line - 1] ?? '')}` };
}
