import pMap from 'p-map';
import { pathsOf } from '../core/changes';
import type { Proposal } from '../core/proposal';
import { sameEntry, type Entry, type EntryChange } from '../core/tree';
import type { Can } from '../effects';
import { beneathSnapshot } from './base';
import { mergeEntry } from './merge';

export interface Detailed extends Proposal {
  /** Undefined where this clone lacks the base. */
  changes?: EntryChange[];
}

/** Whether merging the changes into HEAD would change nothing. */
async function alreadyIn(
  fx: Can<'read'>,
  head: ReadonlyMap<string, Entry>,
  base: string,
  changes: readonly EntryChange[],
): Promise<boolean> {
  const ours = ({ path }: EntryChange): Entry | null => head.get(path) ?? null;
  if (changes.length === 0 || changes.some((change) => sameEntry(ours(change), change.before))) return false;
  for (const change of changes) {
    if ((await mergeEntry(fx, ours(change), change)).kind !== 'same') return false;
  }
  // A change that only takes back uncommitted lines looks merged before anyone has taken it.
  const beneath = await beneathSnapshot(fx, base);
  if (beneath === undefined) return true;
  const earlier = await fx.read.entries(beneath, pathsOf(changes));
  return changes.every((change) => !sameEntry(ours(change), earlier.get(change.path) ?? null));
}

/** Adds each proposal's changes, and the status `merged`. */
export async function withDetails(fx: Can<'read'>, proposals: readonly Proposal[]): Promise<Detailed[]> {
  const { read } = fx;
  const [changesEach, contained] = await Promise.all([read.changes(proposals), read.mergedTips()]);
  const head = await read.entries(read.head, [...new Set(changesEach.flatMap((changes) => pathsOf(changes ?? [])))]);
  const detailed = async (proposal: Proposal, index: number): Promise<Detailed> => {
    if (proposal.status === 'error') return { ...proposal, changes: [] };
    const changes = changesEach[index];
    const merged = contained.has(proposal.commit) || (await alreadyIn(fx, head, proposal.base, changes ?? []));
    return { ...proposal, changes, status: merged ? 'merged' : proposal.status };
  };
  return pMap(proposals, detailed, { concurrency: 4 });
}
