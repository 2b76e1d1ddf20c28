import { pathsOf } from '../core/changes';
import { AgentError } from '../core/errors';
import type { CheckResult } from '../core/gates/gate';
import { squashedProse } from '../core/message';
import { notesFor, type Proposal } from '../core/proposal';
import { shellWord, showPath } from '../core/quoting';
import type { Range } from '../core/tree';
import type { Can } from '../effects';
import { changesetOf } from './merge';
import { stepsOf, type Step } from './proposals';
import { publish, type Draft } from './publish';
import { Stack } from './stack';

export interface Replay {
  base: string;
  /** One for each commit that still changes something. */
  drafts: (Draft & Pick<Step, 'instruction'>)[];
  conflicts: { branch: string; text: string }[];
}

/** Replays each proposal's own commits on HEAD, in memory. Snapshots stay behind, since they lie below the base. */
export async function replayOnHead(fx: Can<'read'>, proposals: readonly Proposal[]): Promise<Replay> {
  const base = fx.read.head;
  if (!base)
    throw new AgentError('usage', 'there is no commit yet to stack the proposals on', [
      'use git agent take, or commit first',
    ]);
  const chains = await Promise.all(
    proposals.map(async (proposal) =>
      (await stepsOf(fx, proposal)).map((step) => ({ ...step, branch: proposal.branch })),
    ),
  );
  // A follow-up shares commits with the proposal beneath it.
  const steps = [...new Map(chains.flat().map((step) => [step.range.commit, step])).values()];
  const changesEach = (await fx.read.changes(steps.map(({ range }) => range))).map((changes) => changes ?? []);
  const stack = new Stack(fx, base);
  await stack.prepare(changesEach.flat());
  const replay: Replay = { base, drafts: [], conflicts: [] };
  for (const [index, { branch, range, prose, model, recipe, instruction }] of steps.entries()) {
    const merged = await stack.merge(await changesetOf(fx, range, changesEach.slice(index, index + 1)));
    for (const { against, path, reason } of merged.conflicts)
      replay.conflicts.push({ branch, text: `${branch} conflicts with ${against}: ${showPath(path)} ${reason}` });
    stack.push(merged, branch);
    // Line numbers hold only for the old base.
    const files = (recipe?.files ?? []).map(({ path, readOnly }) => ({ path, readOnly }));
    if (merged.changes.length > 0)
      replay.drafts.push({ prose, model, instruction, recipe: { instruction, files }, changes: merged.changes });
  }
  return replay;
}

export function refuseConflicts({ conflicts }: Replay): void {
  if (!conflicts[0]) return;
  throw new AgentError('conflict', conflicts.map(({ text }) => text).join('\n'), [
    'nothing was created; if it was made from uncommitted work, commit that work first',
    `or leave that proposal out, or bring it in with: git agent take --conflicts ${shellWord(conflicts[0].branch)}`,
  ]);
}

export function squashed({ drafts }: Replay): Draft {
  const distinct = (texts: readonly string[]): string[] => [...new Set(texts)];
  const changes = new Map(drafts.flatMap((draft) => draft.changes.map((change) => [change.path, change])));
  const instruction = distinct(drafts.map((draft) => draft.instruction)).join('\n\n');
  return {
    prose: squashedProse(drafts),
    model: distinct(drafts.map(({ model }) => model)).join(', '),
    recipe: { instruction, files: [] },
    // Deletions go first, since a new file may need the name of a folder that is gone.
    changes: [...changes.values()].sort((a, b) => Number(!!a.after) - Number(!!b.after)),
  };
}

export interface Replayed extends Range {
  files: string[];
  check?: CheckResult;
}

/** Makes the branch, and then checks it where a check is set: changes that pass apart may fail together. */
export async function publishReplay(
  fx: Can<'save' | 'verify'>,
  publication: { branch: string; base: string; drafts: readonly Draft[]; description: string },
  checks: boolean,
): Promise<Replayed> {
  const { branch, drafts, description } = publication;
  if (drafts.length === 0) throw new AgentError('nothing', 'HEAD holds all of these changes already');
  const range = await publish(fx, { ...publication, verdict: 'ready' });
  const files = [...new Set(drafts.flatMap(({ changes }) => pathsOf(changes)))];
  if (!checks) return { ...range, files };
  const progress = fx.ui.progress(`checking ${branch}`);
  const check = await fx.verify.check(range.commit, files).finally(progress.stop);
  await fx.save.annotate(branch, notesFor(check.passed ? 'passed' : 'failed', range.commit, description));
  return { ...range, files, check };
}
