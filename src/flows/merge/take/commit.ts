// `take --commit`: merges a change into HEAD, the index and the files, and commits it.
import { pathsOf } from '../../../core/task/changes';
import type { Changeset } from '../../../core/merge/file-history';
import { AgentError } from '../../../core/errors';
import { showPath } from '../../../core/text/quoting';
import { sameEntry } from '../../../core/merge/tree';
import type { Can } from '../../../effects';
import type { Staged } from '../../../effects/worktree';
import type { PathConflict } from '../merge';
import { MergedTree } from '../merged-tree';
import { refuseUncommittedDependencies } from './dependencies';
import { remediesFor, takeIntoFiles, type TakeFx } from './files';
import { correctHookEdits, followHookEdits } from './hook-edits';

export interface Committed {
  commit: string;
  /** The branch. */
  on: string;
  files: string[];
}

function refuse(conflicts: readonly PathConflict[], where: string, advice: string): void {
  if (conflicts.length === 0) return;
  const lines = conflicts.map(({ path, reason }) => `${showPath(path)} ${reason}, ${where}`);
  throw new AgentError(
    'conflict',
    lines.join('\n'),
    remediesFor(conflicts, advice).map((remedy) => `nothing was changed; ${remedy}`),
  );
}

/** Merges the change into HEAD, the index and the working files, each apart, so that the user's own work stays as it was. */
export async function takeAndCommit(
  fx: TakeFx & Can<'syntax'>,
  changeset: Changeset,
  message: string,
): Promise<Committed> {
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
  const uncommitted = await read.uncommitted();
  await refuseUncommittedDependencies(fx, changeset.base, inHead.changes, uncommitted);
  const { written, conflicts } = await takeIntoFiles(fx, changeset);
  refuse(conflicts, 'in your working tree', 'commit or stash your own changes first');
  const { commit, hookEdits } = await worktree.commit({
    changes: inHead.changes,
    message,
    written,
    correctHookEdits: (edits) => correctHookEdits(fx, edits, new Set(uncommitted)),
  });
  // The index and the files follow the new HEAD before post-commit runs, since the user may interrupt that hook.
  await worktree.stage(inIndex.changes);
  await followHookEdits(fx, commit, hookEdits);
  return { ...(await worktree.finishCommit()), files: pathsOf(inHead.changes) };
}
