import { cutOff, type Hunk, type Refusal } from '../edit';
import { isBlank } from '../text';

const GIT_CONTEXT = 3;

/**
 * An unfenced diff that stops short of its last header's counts was either cut off or miscounted. It passes only if
 * the counts are provably wrong and the hunk looks finished. `end` is the line of `lines` after the hunk.
 */
export function isCutOff(hunk: Hunk, lines: readonly string[], end: number): Refusal | undefined {
  const { shortfall } = hunk;
  if (!shortfall || (shortfall.old <= 0 && shortfall.new <= 0)) return undefined;
  const linesLeft = lines.length - end;
  const onlyBlanksTrimmed =
    shortfall.old === shortfall.new &&
    shortfall.old <= Math.min(linesLeft, GIT_CONTEXT) &&
    end >= 0 &&
    lines.slice(end, end + shortfall.old).every(isBlank);
  const miscounted = shortfall.otherCountsWrong || shortfall.old < 0 || shortfall.new < 0 || shortfall.old > linesLeft;
  const trailingContext = hunk.lines.length - 1 - hunk.lines.findLastIndex(({ sign }) => sign !== ' ');
  const looksFinished = trailingContext === GIT_CONTEXT || (linesLeft === 0 && trailingContext > 0);
  if (onlyBlanksTrimmed || (miscounted && looksFinished)) return undefined;
  return cutOff('its last hunk has fewer lines than its @@ header counts');
}
