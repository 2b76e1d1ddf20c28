import { pathsOf } from '../../../core/task/changes';
import type { Changeset } from '../../../core/merge/file-history';
import { AgentError } from '../../../core/errors';
import { allowRecorded } from '../../../core/policy/writing';
import { showPath } from '../../../core/text/quoting';
import { sameEntry } from '../../../core/merge/tree';
import type { Staged } from '../../../effects/worktree';
import type { Conflict } from '../merge';
import { changesOf } from '../../proposal/proposals';
import { MergedTree } from '../merged-tree';
import { takeIntoFiles, type TakeFx } from './files';

export interface Committed {
  commit: string;
  /** The branch. */
  on: string;
  files: string[];
}

function refuse(conflicts: readonly Conflict[], where: string, advice: string): void {
  if (conflicts.length === 0) return;
  const lines = conflicts.map(({ path, reason }) => `${showPath(path)} ${reason}, ${where}`);
  throw new AgentError('conflict', lines.join('\n'), [`nothing was changed; ${advice}`]);
}

/** A hook may have changed what was committed. Where the user had staged nothing, the index follows the commit. */
async function stagedAfter(fx: TakeFx, commit: string, merged: readonly Staged[]): Promise<Staged[]> {
  const { head } = fx.read;
  const made = head ? await changesOf(fx, { base: head, commit }) : [];
  const staged = await fx.worktree.staged(pathsOf(made));
  const untouched = made.filter(({ path, before }) => sameEntry(staged.get(path) ?? null, before));
  return [...merged, ...allowRecorded(untouched)];
}

/** Merges the change into HEAD, the index and the working files, each apart, so that the user's own work stays as it was. */
export async function takeAndCommit(fx: TakeFx, changeset: Changeset, message: string): Promise<Committed> {
  const { read, worktree } = fx;
  const [obstacle] = await Promise.all([worktree.obstacleToCommit(), read.committer()]);
  if (obstacle)
    throw new AgentError('conflict', `cannot commit, since ${obstacle}`, ['nothing was changed; finish that first']);
  const inHead = await new MergedTree(fx, read.head).merge(changeset);
  refuse(inHead.conflicts, 'in HEAD', 'commit the work that it builds on first, or make it again with git agent redo');
  const inIndex = await new MergedTree(fx, read.head, worktree.staged).merge(changeset);
  refuse(inIndex.conflicts, 'in your staged changes', 'commit or unstage those first');
  if (inHead.changes.length === 0) {
    // An earlier take --commit may have been killed between its commit and the index.
    const staged = await read.entries(read.head, pathsOf(inIndex.changes));
    const isBehind = ({ path, after }: Staged): boolean =>
      (!after || 'oid' in after) && sameEntry(after, staged.get(path) ?? null);
    await worktree.stage(inIndex.changes.filter(isBehind));
    throw new AgentError('nothing', 'HEAD holds this change already');
  }
  const { written, conflicts } = await takeIntoFiles(fx, changeset);
  refuse(conflicts, 'in your working tree', 'commit or stash your own changes first');
  const made = await worktree.commit(inHead.changes, message, written);
  await worktree.stage(await stagedAfter(fx, made.commit, inIndex.changes));
  return { ...made, files: pathsOf(inHead.changes) };
}
