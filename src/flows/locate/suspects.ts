import { pathsOf } from '../../core/task/changes';
import { differences, type Span } from '../../core/text/differences';
import type { Mention } from '../../core/locate/query';
import { roleOf } from '../../core/locate/roles';
import { contains, splitLines } from '../../core/text/lines';
import type { Named } from '../../core/generate/tags';
import type { ShownFile } from '../../core/task/files';
import type { Can } from '../../effects';
import { changesOf } from '../proposal/proposals';

export interface Suspect extends Required<Mention> {
  /** What was changed there, as the lines of a diff. */
  change: string;
}

/** In a larger change, to have been touched says little of any one place. */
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
    const signed = (sign: string, lines: readonly string[], { start, end }: Span): string[] =>
      lines.slice(start, end).map((line) => sign + line);
    return differences(before, after).map((hunk) => ({
      path: file.path,
      line: hunk.fresh.start + 1,
      change: [...signed('-', before, hunk.old), ...signed('+', after, hunk.fresh)].join(''),
    }));
  });
  return suspects.length > MOST_SUSPECTS ? [] : suspects;
}

const LONGEST_CHANGE = 1500;

/** The last change to the places that are shown, which is where a person would look first. */
export function suspectChange(suspects: readonly Suspect[], files: readonly ShownFile[]): Named[] {
  const isShown = ({ path, line }: Suspect): boolean =>
    files.some((file) => file.path === path && (file.ranges?.some((range) => contains(range, [line, line])) ?? true));
  const text = suspects
    .filter(isShown)
    .map(({ change }) => change)
    .join('...\n');
  return text === '' || text.length > LONGEST_CHANGE
    ? []
    : [{ path: 'the last change to this code, which may be the cause', text }];
}
