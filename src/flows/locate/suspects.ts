// Finds the lines that were changed last, for a failing check whose output names no code.
import { pathsOf } from '../../core/task/changes';
import { differences } from '../../core/text/differences';
import type { Mention } from '../../core/locate/query';
import { roleOf } from '../../core/locate/roles';
import { contains, splitLines } from '../../core/text/lines';
import type { Named } from '../../core/generate/tags';
import type { ShownFile } from '../../core/task/files';
import type { Can } from '../../effects';
import { changesOf } from '../proposal/proposals';

export interface Suspect extends Required<Mention> {
  /** The lines that were written there, from `line` on; none where lines were only removed. */
  added: string[];
}

/** A change with more hunks than this points at no one place, and is ignored. */
const MOST_SUSPECTS = 6;

/** The lines of code that a commit changed: the user's uncommitted work, or else their last commit. */
export async function latelyChanged(fx: Can<'read'>, commit: string): Promise<Suspect[]> {
  const [base] = (await fx.read.commit(commit))?.parents ?? [];
  const changes = base ? await changesOf(fx, { base, commit }) : [];
  const paths = pathsOf(changes.filter(({ path, before, after }) => before && after && roleOf(path) === 'code'));
  if (!base || paths.length === 0 || paths.length > MOST_SUSPECTS) return [];
  const [earlier = [], later = []] = await Promise.all([base, commit].map((own) => fx.read.loadFrom(own, paths)));
  const suspects = later.flatMap((file, index) => {
    const old = earlier[index];
    if (file.fault || !old || old.fault) return [];
    if (file.withheld || old.withheld) return [];
    const [before, after] = [splitLines(old.text), splitLines(file.text)];
    return differences(before, after).map((hunk) => ({
      path: file.path,
      line: hunk.fresh.start + 1,
      added: after.slice(hunk.fresh.start, hunk.fresh.end),
    }));
  });
  return suspects.length > MOST_SUSPECTS ? [] : suspects;
}

const LONGEST_CHANGE = 1500;

/**
 * Points out which of the shown lines were changed last. It quotes only what the model sees anyway: a removed line is
 * in no file that the user chose, and may have been removed because it was a secret.
 */
export function suspectChange(suspects: readonly Suspect[], files: readonly ShownFile[]): Named[] {
  const text = suspects
    .flatMap(({ path, line, added }) => {
      const file = files.find((shown) => shown.path === path);
      const isShown = (at: number): boolean => file?.ranges?.some((range) => contains(range, [at, at])) ?? !!file;
      if (added.length > 0) return added.filter((_, offset) => isShown(line + offset)).join('') || [];
      const next = file && isShown(line) && splitLines(file.text)[line - 1];
      return next ? `(lines were removed above the next one)\n${next}` : [];
    })
    .join('...\n');
  return text === '' || text.length > LONGEST_CHANGE
    ? []
    : [{ path: 'the lines that were changed last, which may be the cause', text }];
}
