import { pathsOf } from '../core/changes';
import type { CheckResult } from '../core/gates/gate';
import type { Can } from '../effects';
import { asChanges, snapshotOn } from './base';
import { sendable } from './select';

export interface Checked {
  /** HEAD, or a snapshot of the files as they are. */
  commit: string;
  uncommitted: string[];
  check: CheckResult;
}

/** Runs the check on the files as they are. Secrets and binary files never go into a snapshot, so it is without those. */
export async function checkAsItStands(fx: Can<'read' | 'save' | 'verify'>, paths: readonly string[]): Promise<Checked> {
  const { read } = fx;
  const loaded = await read.load(await read.uncommitted());
  const missing = pathsOf(loaded.filter(({ fault }) => fault === 'missing'));
  const deleted = [...(await read.entries(read.head, missing)).keys()].map((path) => ({ path, after: null }));
  const changes = [...deleted, ...asChanges(sendable(fx, loaded, new Set()).filter(({ dirty }) => dirty))];
  const commit = await snapshotOn(fx, read.head, changes);
  const progress = fx.ui.progress('checking the files as they are');
  return { commit, uncommitted: pathsOf(changes), check: await fx.verify.check(commit, paths).finally(progress.stop) };
}
