// Drops the hunks of a passing change that the check does not need.
import { isAccepted, type Evaluated } from '../../../core/evaluate/select';
import { accumulate, diffsOf } from '../../../core/task/changes';
import type { Candidate } from '../../../core/task/task';
import { differences, type Span } from '../../../core/text/differences';
import { contains, splitLines } from '../../../core/text/lines';
import type { Can } from '../../../effects';
import type { FixSearch } from './state';

const MOST_HUNKS = 12;

/** The candidate without each of its hunks in turn, the last first. A hunk of only comments is not the check's to judge. */
async function withoutEachHunk({ syntax }: Can<'syntax'>, candidate: Candidate): Promise<Candidate[]> {
  const { view, changes } = candidate;
  const smaller: Candidate[] = [];
  for (const { path, before, after } of diffsOf(view.files, changes)) {
    if (before === undefined || after === undefined) continue;
    const [oldLines, newLines] = [splitLines(before), splitLines(after)];
    const [oldOutline, newOutline] = [await syntax.outline(path, before), await syntax.outline(path, after)];
    const hasCode = (lines: string[], { start, end }: Span, comments = newOutline?.comments ?? []): boolean =>
      lines
        .slice(start, end)
        .some(
          (text, at) => text.trim() && !comments.some((range) => contains(range, [start + at + 1, start + at + 1])),
        );
    for (const { old, fresh } of differences(oldLines, newLines)) {
      if (!hasCode(newLines, fresh) && !hasCode(oldLines, old, oldOutline?.comments)) continue;
      const text = [
        ...newLines.slice(0, fresh.start),
        ...oldLines.slice(old.start, old.end),
        ...newLines.slice(fresh.end),
      ].join('');
      smaller.unshift({ ...candidate, changes: accumulate(view.files, changes, [{ path, text }]) });
    }
  }
  return smaller;
}

/** A hunk goes only if the gates and the whole check accept the rest, with no new doubt. */
export async function minimize(
  fx: Can<'syntax'>,
  search: FixSearch,
  passing: Evaluated,
): Promise<{ best: Evaluated; droppedHunks: number }> {
  let [best, droppedHunks] = [passing, 0];
  for (let kept = 0; search.runner.secondsLeft > 0;) {
    const smaller = await withoutEachHunk(fx, best.candidate);
    const next = smaller[kept];
    if (!next || smaller.length < 2 || smaller.length > MOST_HUNKS) break;
    const outcome = await search.evaluate(next);
    const isAsGood =
      outcome.kind === 'evaluated' && isAccepted(outcome) && outcome.report.doubts.length <= best.report.doubts.length;
    if (isAsGood && droppedHunks < MOST_HUNKS) [best, droppedHunks] = [outcome, droppedHunks + 1];
    else kept += 1;
  }
  return { best, droppedHunks };
}
