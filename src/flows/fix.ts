import { filesByPath, pathsOf } from '../core/changes';
import type { CheckResult } from '../core/gates/gate';
import { followed } from '../core/parts/extent';
import type { ShownFile } from '../core/session';
import type { Can } from '../effects';
import { asChanges, snapshotOn } from './base';
import { sendable } from './sendable';

export interface Checked {
  /** HEAD, or a snapshot of the files as they are. */
  commit: string;
  uncommitted: string[];
  check: CheckResult;
}

/** Runs the check on the files as they are. Secrets and binary files never go into a snapshot, so it is without those. */
export async function checkAsItStands(fx: Can<'read' | 'save' | 'verify'>, paths: readonly string[]): Promise<Checked> {
  const { read } = fx;
  // Inspected first, since large binary files would count against the limit on loading.
  const inspected = await read.inspect(await read.uncommitted());
  const loaded = await read.load(pathsOf(sendable(fx, inspected, new Set()).filter(({ dirty }) => dirty)));
  const missing = pathsOf(inspected.filter(({ fault }) => fault === 'missing'));
  const deleted = [...(await read.entries(read.head, missing)).keys()].map((path) => ({ path, after: null }));
  const changes = [...deleted, ...asChanges(sendable(fx, loaded, new Set()))];
  const commit = await snapshotOn(fx, read.head, changes);
  if (commit !== read.head) await fx.save.hold(commit);
  const progress = fx.ui.progress('checking the files as they are');
  return { commit, uncommitted: pathsOf(changes), check: await fx.verify.check(commit, paths).finally(progress.stop) };
}

/** The files as the checked commit has them. The user may have saved others since, and those edits are not the model's. */
export async function asChecked(
  { read }: Can<'read'>,
  commit: string,
  files: readonly ShownFile[],
): Promise<ShownFile[]> {
  const checked = filesByPath(await read.loadFrom(commit, pathsOf(files)));
  return files.flatMap((file) => {
    const own = checked.get(file.path);
    const shown = own && !own.fault ? { ...followed(file, own.text), mode: own.mode } : { ...file, readOnly: true };
    return shown.ranges?.length === 0 ? [] : { ...shown, dirty: false };
  });
}
