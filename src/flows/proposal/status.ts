// Works out whether each proposal is merged or stale.
import pMap from 'p-map';
import type { Report } from '../../core/evaluate/report';
import type { Proposal } from '../../core/proposal/proposal';
import { sameEntry, type Entry, type EntryChange } from '../../core/merge/tree';
import { pathsOf } from '../../core/task/changes';
import { spellingFault } from '../../core/policy/names';
import type { Can } from '../../effects';
import { beneathSnapshot } from './base';
import { changesetOf } from '../merge/merge';
import { onItsRealBase } from './rewritten';
import { MergedTree } from '../merge/merged-tree';

export interface Detailed extends Proposal {
  /** Undefined where this clone lacks the base. */
  changes?: EntryChange[];
  /** Its change no longer applies to HEAD. */
  stale: boolean;
  /** Null where this clone did not make it, or an older release did. */
  report: Report | null;
}

/** A change that only takes back uncommitted lines looks merged before anyone has taken it. */
async function onlyLooksMerged(fx: Can<'read'>, base: string, changes: readonly EntryChange[]): Promise<boolean> {
  const beneath = await beneathSnapshot(fx, base);
  if (beneath === undefined) return false;
  const [earlier, head] = await Promise.all(
    [beneath, fx.read.head].map((commit) => fx.read.entries(commit, pathsOf(changes))),
  );
  const at = (entries: typeof head, path: string): Entry | null => entries?.get(path) ?? null;
  return changes.some(({ path }) => sameEntry(at(head, path), at(earlier, path)));
}

/** Adds each proposal's changes, whether it is stale, and the status `merged`. */
export async function withDetails(fx: Can<'read'>, listed: readonly Proposal[]): Promise<Detailed[]> {
  const { read } = fx;
  const proposals = await pMap(listed, (proposal) => onItsRealBase(fx, proposal), { concurrency: 4 });
  const [changesEach, contained] = await Promise.all([read.changes(proposals), read.mergedTips()]);
  const isWellSpelt = ({ path }: EntryChange): boolean => !spellingFault(path);
  const head = new MergedTree(fx, read.head);
  await head.prepare(changesEach.flatMap((changes) => changes?.filter(isWellSpelt) ?? []));
  const detailed = async (found: Proposal, index: number): Promise<Detailed> => {
    const proposal = { ...found, report: (found.status !== 'error' && read.report(found.commit)) || null };
    const changes = changesEach[index];
    if (proposal.status === 'error') return { ...proposal, changes: [], stale: false };
    if (contained.has(proposal.commit)) return { ...proposal, changes, status: 'merged', stale: false };
    if (!changes?.every(isWellSpelt)) return { ...proposal, changes, stale: true };
    const merged = await head.merge(await changesetOf(fx, proposal, [changes]));
    const stale = merged.conflicts.length > 0;
    const isIn =
      !stale &&
      changes.length > 0 &&
      merged.changes.length === 0 &&
      !(await onlyLooksMerged(fx, proposal.base, changes));
    return { ...proposal, changes, stale, status: isIn ? 'merged' : proposal.status };
  };
  // All at once, so that their blobs are read and their lines merged in batches.
  return Promise.all(proposals.map(detailed));
}
