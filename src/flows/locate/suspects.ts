// Finds the lines of code that were changed last, which may be the cause of a failing check.
import { pathsOf } from '../../core/task/changes';
import { differences } from '../../core/text/differences';
import type { Mention } from '../../core/locate/query';
import { roleOf } from '../../core/locate/roles';
import { allowRecorded } from '../../core/policy/writing';
import { contains, splitLines, type LineRange } from '../../core/text/lines';
import type { Named } from '../../core/generate/tags';
import type { ShownFile } from '../../core/task/files';
import type { Can } from '../../effects';
import { asChanges, trialCommit } from '../proposal/base';
import { changesOf } from '../proposal/proposals';

export interface RecentHunk extends Required<Mention> {
  /** The lines that were written there, from `line` on; none where lines were only removed. */
  added: string[];
  /** The lines that stood there. They are never sent to the model. */
  removed: string[];
}

/** A larger change is ignored. */
const MOST_HUNKS = 40;
/** With more hunks than this, a change points at no one place, though each can still be undone. */
const MOST_SUSPECTS = 6;

export const rangeOfSuspect = ({ line, added }: RecentHunk): LineRange => [line, line + Math.max(0, added.length - 1)];

export const ifFew = (suspects: readonly RecentHunk[]): readonly RecentHunk[] =>
  suspects.length > MOST_SUSPECTS ? [] : suspects;

/** A commit whose change is the latest work on the code: HEAD, or one that no branch holds, of the uncommitted edits. */
async function latestWork(fx: Can<'read' | 'save'>): Promise<string | null> {
  const { read } = fx;
  const code = (await read.uncommitted()).filter((path) => roleOf(path) === 'code');
  const tracked = await read.entries(read.head, code);
  const inspected = await read.inspect(code.filter((path) => tracked.has(path)));
  const loaded = await read.load(pathsOf(inspected.filter((file) => !file.fault && !file.withheld)));
  const edits = asChanges(loaded.flatMap((file) => (file.fault ? [] : file)));
  return edits.length > 0 ? trialCommit(fx, read.head, allowRecorded(edits)) : read.head;
}

/** The hunks of the user's uncommitted work, or else of their last commit. */
export async function latelyChanged(fx: Can<'read' | 'save'>): Promise<RecentHunk[]> {
  const commit = await latestWork(fx);
  if (!commit) return [];
  const [base] = (await fx.read.commit(commit))?.parents ?? [];
  const changes = base ? await changesOf(fx, { base, commit }) : [];
  const paths = pathsOf(changes.filter(({ path, before, after }) => before && after && roleOf(path) === 'code'));
  if (!base || paths.length === 0 || paths.length > MOST_HUNKS) return [];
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
      removed: before.slice(hunk.old.start, hunk.old.end),
    }));
  });
  return suspects.length > MOST_HUNKS ? [] : suspects;
}

const LONGEST_CHANGE = 1500;

/**
 * Points out which of the shown lines were changed last. It quotes only what the model sees anyway: a removed line is
 * in no file that the user chose, and may have been removed because it was a secret.
 */
export function suspectChange(suspects: readonly RecentHunk[], files: readonly ShownFile[]): Named[] {
  const text = ifFew(suspects)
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
