import { pathsOf } from '../core/changes';
import { AgentError } from '../core/errors';
import type { CheckResult } from '../core/gates/gate';
import { squashedProse } from '../core/message';
import { notesFor, verdictOf, type Proposal } from '../core/proposal';
import { shellWord, showPath } from '../core/quoting';
import type { Range } from '../core/tree';
import type { Can } from '../effects';
import { trialCommit } from './base';
import { describeChange } from './describe';
import { changesetOf } from './merge';
import { sendablePatch, stepsOf, type Step } from './proposals';
import { publish, type CommitDraft } from './publish';
import type { RunResult } from './run';
import { Stack } from './stack';

export interface Replay {
  base: string;
  /** One for each commit that still changes something. */
  drafts: (CommitDraft & Pick<Step, 'instruction'>)[];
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

export function squashed({ drafts }: Replay): CommitDraft {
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
  publication: { branch: string; base: string; drafts: readonly CommitDraft[]; description: string },
  checks: boolean,
): Promise<Replayed> {
  const { branch, drafts, description } = publication;
  if (drafts.length === 0) throw new AgentError('nothing', 'HEAD holds all of these changes already');
  const range = await publish(fx, { ...publication, verdict: 'ready' });
  const files = [...new Set(drafts.flatMap(({ changes }) => pathsOf(changes)))];
  if (!checks) return { ...range, files };
  const progress = fx.ui.progress(`checking ${branch}`);
  const check = await fx.verify.check(range.commit, files).finally(progress.stop);
  await fx.save.annotate(branch, notesFor(verdictOf(check), range.commit, description));
  return { ...range, files, check };
}

/** Gives each draft the message that the model writes from its patch. */
export async function described(
  fx: Can<'read' | 'template' | 'post' | 'save'>,
  base: string,
  drafts: readonly CommitDraft[],
): Promise<CommitDraft[]> {
  const result: CommitDraft[] = [];
  let parent = base;
  for (const draft of drafts) {
    const commit = await trialCommit(fx, parent, draft.changes);
    const patch = await sendablePatch(fx, { base: parent, commit });
    const prose = await describeChange(fx, { patch, instruction: draft.recipe?.instruction ?? '' });
    result.push({ ...draft, prose: prose ?? draft.prose });
    parent = commit;
  }
  return result;
}

export const withMessage = (drafts: readonly CommitDraft[], message: string | undefined): CommitDraft[] =>
  drafts.map((draft) => ({ ...draft, prose: message ?? draft.prose }));

/** What a replay would change, for a dry run. */
export async function previewOf(fx: Can<'read' | 'save'>, { base, drafts }: Replay): Promise<RunResult> {
  const steps = drafts.map(({ changes }) => changes);
  const patch =
    steps.length > 0 ? await sendablePatch(fx, { base, commit: await trialCommit(fx, base, ...steps) }) : '';
  return { files: steps.flatMap(pathsOf), status: 'ready', patch: () => patch };
}
