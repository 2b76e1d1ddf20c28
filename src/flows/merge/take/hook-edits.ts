// Decides what of a pre-commit hook's staging goes into the commit, and carries that into the index and the files.
import { fileHistoriesThrough, type Changeset } from '../../../core/merge/file-history';
import { asText } from '../../../core/merge/three-way';
import { sameEntry, type Entry, type EntryChange, type Version } from '../../../core/merge/tree';
import { allowRecorded } from '../../../core/policy/writing';
import { showPath } from '../../../core/text/quoting';
import type { HookEdit, Staged } from '../../../effects/worktree';
import { loadVersion, mergeFile } from '../merge-file';
import { MergedTree } from '../merged-tree';
import { takeIntoFiles, type TakeFx } from './files';

/** A file's lines without what a formatter changes: spacing, quotes and other punctuation. */
async function normalizedLines(fx: TakeFx, version: Version | null): Promise<Set<string>> {
  const text = asText((await loadVersion(fx, version))?.bytes ?? new Uint8Array());
  return new Set(text.split('\n').flatMap((line) => line.replace(/[^\w\x80-\xff]/g, '') || []));
}

/** Applies the hook's own edit of the working file to the planned version. Undefined if the user's lines are mixed in. */
async function withoutUserLines(
  fx: TakeFx,
  { before: planned, after: staged }: EntryChange,
  working: Entry,
): Promise<Version | null | undefined> {
  const merge = await mergeFile(fx, { ours: planned, base: working, theirs: staged });
  if (merge.kind !== 'changed') return merge.kind === 'same' ? planned : undefined;
  // A line that the hook moved, as when it sorts imports, merges cleanly as if the hook had written it.
  const [own, user, result] = await Promise.all([
    normalizedLines(fx, planned),
    normalizedLines(fx, working),
    normalizedLines(fx, merge.after),
  ]);
  return [...result].some((line) => user.has(line) && !own.has(line)) ? undefined : merge.after;
}

/** `git add` in a hook stages a whole working file. Gives the index entries that take the user's lines out again. */
export async function correctHookEdits(
  fx: TakeFx,
  edits: readonly HookEdit[],
  uncommitted: ReadonlySet<string>,
): Promise<Staged[]> {
  const corrections = [];
  for (const edit of edits) {
    const { path, before: planned, working } = edit;
    if (working ? sameEntry(working, planned) : !uncommitted.has(path)) continue;
    const after = working && (await withoutUserLines(fx, edit, working));
    if (after === undefined)
      fx.ui.warn(`what the hook staged in ${showPath(path)} holds your uncommitted work, so it is not committed`);
    corrections.push({ path, after: after === undefined ? planned : after });
  }
  return allowRecorded(corrections);
}

/** Merges the hook's committed edits into the index and the working files, which would otherwise revert them. */
export async function followHookEdits(fx: TakeFx, commit: string, edits: readonly EntryChange[]): Promise<void> {
  for (const edit of edits) {
    const changeset: Changeset = { base: commit, files: fileHistoriesThrough([[edit]]), renames: new Map() };
    const { changes, conflicts } = await new MergedTree(fx, commit, fx.worktree.staged).merge(changeset);
    await fx.worktree.stage(changes);
    if (conflicts.length > 0)
      fx.ui.warn(`your staged ${showPath(edit.path)} lacks the hook's edit, which overlaps your own lines`);
    await takeIntoFiles(fx, changeset);
  }
}
