// Detects a bare diff that stops in the middle of its last hunk.
import { cutOff, type BadBlock, type Hunk, type Tail } from '../edit';
import { isBlank } from '../text';

const GIT_CONTEXT = 3;

function leavesBracketOpen({ lines }: Hunk): boolean {
  const depthOf = (text: string): number => text.split(/[([{]/).length - text.split(/[)\]}]/).length;
  const totalOf = (sign: string): number =>
    lines.reduce((sum, line) => sum + (line.sign === sign ? depthOf(line.text) : 0), 0);
  return depthOf(lines.at(-1)?.text ?? '') > 0 && totalOf('+') > totalOf('-');
}

/** Short of its counts, a hunk was cut off or miscounted. It passes if the counts are provably wrong and it looks whole. */
function stopsShort(
  hunk: Hunk,
  { missing, otherCountsWrong, endsMidLine }: Tail,
  following: readonly string[],
): boolean {
  const last = hunk.lines.at(-1);
  if (!missing) return endsMidLine;
  if (missing.old === 0 && missing.new === 0) return endsMidLine && leavesBracketOpen(hunk);
  if (endsMidLine) return true;
  if (missing.old <= 0 && missing.new <= 0) return false;
  const mayBeTrimmed = missing.old === missing.new && missing.old <= Math.min(following.length, GIT_CONTEXT);
  if (mayBeTrimmed && following.slice(0, missing.old).every(isBlank)) return false;
  const miscounted = otherCountsWrong || missing.old < 0 || missing.new < 0 || missing.old > following.length;
  const endsFile = following.length === 0 && (otherCountsWrong || missing.new <= missing.old);
  return !(miscounted && (last?.sign === ' ' || endsFile));
}

/** `following` gives the file's lines after the hunk. */
export function isCutOff(hunk: Hunk, following: () => readonly string[] = () => []): BadBlock | undefined {
  return hunk.tail && stopsShort(hunk, hunk.tail, following())
    ? cutOff('its last hunk is unfinished, or has fewer lines than its @@ header counts')
    : undefined;
}
