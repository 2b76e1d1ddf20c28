import { pathsOf, targetsOf } from '../core/changes';
import { newStamp, proseOf, withTrailers } from '../core/message';
import type { Refusal, Scope } from '../core/policy/scope';
import { allowRecorded, writeRefusals } from '../core/policy/writing';
import type { Change, ShownFile, View } from '../core/session';
import type { TreeChange } from '../core/tree';
import { somePaths } from '../core/wording';
import type { Can } from '../effects';
import type { CommitPurpose } from '../effects/write';

export async function refusalsOf(
  { read }: Can<'read'>,
  scope: Scope,
  view: View,
  changes: readonly Change[],
): Promise<Refusal[]> {
  const targets = targetsOf(view, changes);
  const created = pathsOf(targets.filter(({ shown }) => !shown));
  return writeRefusals(scope, targets, await read.surroundings(view.onto?.commit ?? view.head, created));
}

export { claimBranch, defaultBranch, markRefusal } from './publish';

const SNAPSHOT_MESSAGE = 'Snapshot of the uncommitted files that the model saw\n';

/** A commit on `parent` with these working files as they were read. */
export const snapshotOf = (
  { save }: Can<'save'>,
  parent: string | null,
  files: readonly Pick<ShownFile, 'path' | 'text' | 'mode'>[],
): Promise<string> =>
  save.commits(
    parent,
    [
      {
        message: SNAPSHOT_MESSAGE,
        changes: allowRecorded(files.map(({ path, text, mode }) => ({ path, after: { text, mode } }))),
      },
    ],
    'snapshot',
  );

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

/** Where a proposal's commit goes, and what its change is measured from. */
export interface Footing {
  parent: string;
  base: string;
}

export async function footingOf(fx: Can<'save'>, { head, onto, files }: View): Promise<Footing> {
  if (onto) return { parent: onto.commit, base: onto.base };
  const dirty = files.filter((file) => file.dirty);
  // Before the first commit there is a snapshot even of nothing, so that a base is always a commit.
  const base = head && dirty.length === 0 ? head : await snapshotOf(fx, head, dirty);
  announceSnapshot(fx, pathsOf(dirty));
  return { parent: base, base };
}

export interface Draft {
  branch: string;
  message?: string;
  instruction: string;
  model: string;
  changes: readonly TreeChange[];
}

export function commitDraft(
  { save }: Can<'save'>,
  { parent, base }: Footing,
  draft: Draft,
  purpose: CommitPurpose,
): Promise<string> {
  const { branch, model, changes } = draft;
  const message = withTrailers(proseOf(draft.message, draft.instruction), { model, base, branch, time: newStamp() });
  return save.commits(parent, [{ message, changes }], purpose);
}
