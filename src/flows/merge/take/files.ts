// `take`: merges a change into the working files, with conflict markers if asked.
import { pathsOf } from '../../../core/task/changes';
import type { Changeset } from '../../../core/merge/file-history';
import { AgentError } from '../../../core/errors';
import { showPath } from '../../../core/text/quoting';
import { sameBytes, sameEntry, type Version } from '../../../core/merge/tree';
import { somePaths } from '../../../core/text/wording';
import type { Can } from '../../../effects';
import type { Rewrite, WorkingFile } from '../../../effects/worktree';
import { mergeInto, type PathConflict } from '../merge';
import { MergedTree } from '../merged-tree';

export type TakeFx = Can<'read' | 'worktree'>;

export interface Taken {
  written: Rewrite[];
  conflicts: PathConflict[];
}

const MOST_TRIES = 3;

/** The distinct ways past these conflicts; `usual` serves for those that name none. */
export const remediesFor = (conflicts: readonly PathConflict[], usual: string): string[] => [
  ...new Set(conflicts.map(({ remedy }) => remedy ?? usual)),
];

/** Recording a conflict overwrites the index entry, so a file whose staged content exists nowhere else is skipped. */
async function markUnmerged({ read, worktree, ui }: TakeFx, conflicts: readonly PathConflict[]): Promise<void> {
  const paths = pathsOf(conflicts);
  const [staged, committed] = await Promise.all([worktree.staged(paths), read.entries(read.head, paths)]);
  const free = [];
  for (const { path, marked } of conflicts) {
    const [entry = null, ours] = [staged.get(path), marked?.stages[1]];
    const isElsewhere = async (oid: string, own: Version): Promise<boolean> =>
      'bytes' in own && (await read.blobs([oid])).every((bytes) => sameBytes(bytes, own.bytes));
    if (!marked || !ours) continue;
    if (!entry || sameEntry(entry, committed.get(path) ?? null) || (await isElsewhere(entry.oid, ours)))
      free.push({ path, stages: marked.stages });
    else ui.warn(`${showPath(path)} has staged changes, so git will not list it as unmerged`);
  }
  await worktree.markUnmerged(free);
}

/**
 * Merges every file in memory first. It writes only if all merged, or a `label` for markers can show each conflict.
 * A file that is saved meanwhile is merged again.
 */
export async function takeIntoFiles(fx: TakeFx, changeset: Changeset, label?: string): Promise<Taken> {
  const { read, worktree } = fx;
  const head = new MergedTree(fx, read.head);
  for (let tries = 1; ; tries += 1) {
    const seen = new Map<string, WorkingFile>();
    const look: typeof worktree.look = async (paths) => {
      const files = await worktree.look(paths);
      paths.forEach((path, index) => seen.set(path, files[index] ?? null));
      return files;
    };
    const { changes, conflicts } = await mergeInto(
      fx,
      { look, renamedSince: (base) => head.renamedSince(base) },
      changeset,
      label,
    );
    if (conflicts.some(({ marked }) => !marked)) return { written: [], conflicts };

    const written: Rewrite[] = [];
    for (const { path, after } of [
      ...changes,
      ...conflicts.map(({ path: own, marked }) => ({ path: own, after: marked?.file ?? null })),
    ]) {
      const found = seen.get(path);
      const bytes =
        after && ('oid' in after ? { mode: after.mode, bytes: await read.checkedOut(after.oid, path) } : after);
      written.push({ path, before: found && 'bytes' in found ? found : null, after: bytes });
    }
    const saved = await worktree.write(written);
    if (saved === undefined) {
      if (conflicts.length > 0) await markUnmerged(fx, conflicts);
      return { written, conflicts };
    }
    if (tries === MOST_TRIES)
      throw new AgentError('conflict', `${somePaths([saved])} keeps changing, so nothing was written`, [
        'let your editor or build finish, and try again',
      ]);
  }
}
