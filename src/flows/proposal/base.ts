// Makes the commit that a proposal stands on: HEAD, or a snapshot of the dirty files that were sent.
import { pathsOf } from '../../core/task/changes';
import { allowRecorded } from '../../core/policy/writing';
import type { Change, ShownFile, View } from '../../core/task/files';
import type { TreeChange } from '../../core/merge/tree';
import { somePaths } from '../../core/text/wording';
import type { Can } from '../../effects';

const SNAPSHOT_MESSAGE = 'Snapshot of the uncommitted files that the model saw\n';

export const asChanges = (files: readonly Pick<ShownFile, 'path' | 'text' | 'mode'>[]): Change[] =>
  files.map(({ path, text, mode }) => ({ path, after: { text, mode } }));

/** HEAD, or a commit on it with the user's uncommitted changes. Before the first commit there is one even of nothing. */
export async function snapshotOn(
  { save }: Can<'save'>,
  head: string | null,
  changes: readonly { path: string; after: TreeChange['after'] }[],
): Promise<string> {
  if (head && changes.length === 0) return head;
  return save.commits(head, [{ message: SNAPSHOT_MESSAGE, changes: allowRecorded(changes) }], 'snapshot');
}

/** If `base` is a snapshot, the commit beneath it: HEAD at that time, or null before the first commit. */
export async function beneathSnapshot({ read }: Can<'read'>, base: string): Promise<string | null | undefined> {
  const commit = await read.commit(base);
  return commit?.message === SNAPSHOT_MESSAGE ? (commit.parents[0] ?? null) : undefined;
}

export function announceSnapshot({ ui }: Can<never>, paths: readonly string[]): void {
  if (paths.length === 0) return;
  ui.warn(
    `the proposal stands on a snapshot of your uncommitted ${somePaths(paths)}; pushing the branch would publish that`,
  );
}

export interface Base {
  /** What the change is measured from. */
  base: string;
  /** What its commit goes on, which in a follow-up is the earlier proposal. */
  parent: string;
}

/** The commit that holds what the model saw. */
export async function baseOf(fx: Can<'save'>, { head, onto, files }: View): Promise<Base> {
  if (onto) return { parent: onto.commit, base: onto.base };
  const base = await snapshotOn(fx, head, asChanges(files.filter((file) => file.dirty)));
  return { parent: base, base };
}

export const snapshotPaths = ({ onto, files }: View): string[] =>
  onto ? [] : pathsOf(files.filter((file) => file.dirty));

/** Commits that no branch will hold, only for a check or a diff to look at. Gives the last. */
export const trialCommit = (
  { save }: Can<'save'>,
  parent: string | null,
  ...steps: (readonly TreeChange[])[]
): Promise<string> =>
  save.commits(
    parent,
    steps.map((changes) => ({ message: 'Trial\n', changes })),
    'trial',
  );
