import { pathsOf } from '../core/changes';
import { AgentError } from '../core/errors';
import { newStamp, withTrailers } from '../core/message';
import { lineage } from '../core/paths';
import { clashKey } from '../core/policy/names';
import { allowRecorded } from '../core/policy/writing';
import type { Proposal } from '../core/proposal';
import { showPath } from '../core/quoting';
import type { Bytes, Entry, EntryChange, TreeChange } from '../core/tree';
import type { Can } from '../effects';
import type { CommitPlan } from '../effects/write';
import { mergeEntry, type Merge } from './merge';
import { stepsOf } from './proposals';

/** HEAD's files with the proposals so far on top, and who last changed each. */
class Stack {
  private readonly files: Map<string, Entry | Bytes | null>;
  private readonly created = new Map<string, { place: string; isFile: boolean; by: string }>();
  private readonly authors = new Map<string, string>();

  constructor(head: ReadonlyMap<string, Entry>) {
    this.files = new Map(head);
  }

  at(path: string): Entry | Bytes | null {
    return this.files.get(path) ?? null;
  }

  authorOf(path: string): string {
    return this.authors.get(path) ?? 'HEAD';
  }

  /** Who holds a name that a new file at `path` needs. fast-import would replace it without a word. */
  blocker(path: string): string | undefined {
    for (const place of lineage(path)) {
      const [existing, added] = [this.at(place), this.created.get(clashKey(place))];
      if (added && (added.place !== place || added.isFile !== (place === path))) return added.by;
      if (place !== path && existing && existing.mode !== '040000') return this.authorOf(place);
    }
    return undefined;
  }

  set(path: string, after: Entry | Bytes | null, by: string): void {
    if (!after) this.created.delete(clashKey(path));
    else for (const place of lineage(path)) this.created.set(clashKey(place), { place, isFile: place === path, by });
    this.files.set(path, after);
    this.authors.set(path, by);
  }
}

async function mergeOnto(
  fx: Can<'read'>,
  stack: Stack,
  change: EntryChange,
): Promise<Merge<Entry | Bytes> & { against: string }> {
  const blocker = change.after && !stack.at(change.path) ? stack.blocker(change.path) : undefined;
  if (blocker) return { kind: 'conflict', reason: 'clashes with another file or folder', against: blocker };
  return { ...(await mergeEntry(fx, stack.at(change.path), change)), against: stack.authorOf(change.path) };
}

export interface Melded {
  plans: CommitPlan[];
  files: string[];
}

/** Replays each proposal's own commits on HEAD, in memory. Snapshots stay behind, since they lie below the base. */
export async function planMeld(
  fx: Can<'read'>,
  proposals: readonly Proposal[],
  head: string,
  branch: string,
): Promise<Melded> {
  const chains = await Promise.all(
    proposals.map(async (proposal) => (await stepsOf(fx, proposal)).map((step) => ({ ...step, proposal }))),
  );
  // A follow-up shares commits with the proposal beneath it.
  const steps = [...new Map(chains.flat().map((step) => [step.range.commit, step])).values()];
  const changesEach = (await fx.read.changes(steps.map(({ range }) => range))).map((changes) =>
    allowRecorded(changes ?? []),
  );
  const paths = [...new Set(changesEach.flatMap(pathsOf))];
  const stack = new Stack(await fx.read.entries(head, [...new Set(paths.flatMap(lineage))]));
  const time = newStamp();
  const plans: CommitPlan[] = [];
  const conflicts: string[] = [];

  for (const [index, { proposal, prose, model }] of steps.entries()) {
    const changes: TreeChange[] = [];
    for (const change of changesEach[index] ?? []) {
      const merge = await mergeOnto(fx, stack, change);
      if (merge.kind === 'conflict')
        conflicts.push(`${proposal.branch} conflicts with ${merge.against}: ${showPath(change.path)} ${merge.reason}`);
      if (merge.kind !== 'changed') continue;
      stack.set(change.path, merge.after, proposal.branch);
      changes.push({ path: change.path, after: merge.after });
    }
    if (changes.length > 0) plans.push({ changes, message: withTrailers(prose, { model, base: head, branch, time }) });
  }
  if (conflicts.length > 0) {
    throw new AgentError('conflict', conflicts.join('\n'), [
      'nothing was created; leave that proposal out, or bring it in with git agent take --conflicts',
      'if it was made from uncommitted work, commit that work first',
    ]);
  }
  return { plans, files: [...new Set(plans.flatMap(({ changes }) => pathsOf(changes)))] };
}
