// Replays proposals on HEAD with no request, for `meld` and `redo`.
import { pathsOf } from '../../core/task/changes';
import { AgentError } from '../../core/errors';
import type { CheckResult } from '../../core/check/result';
import { givenIn } from '../../core/task/recipe';
import { squashedProse } from '../../core/proposal/message';
import type { Proposal } from '../../core/proposal/proposal';
import { shellWord, showPath } from '../../core/text/quoting';
import type { Range } from '../../core/merge/tree';
import type { Can } from '../../effects';
import { trialCommit } from '../proposal/base';
import { describeChange } from '../proposal/describe';
import { followRecipe } from '../task/recipe';
import { changesetOf } from './merge';
import { sendablePatch } from '../proposal/diffs';
import { stepsOf, type Step } from '../proposal/proposals';
import { publish, type CommitDraft } from '../proposal/publish';
import type { Proposed } from '../proposal/publish-candidate';
import type { EvaluateFx } from '../evaluate/evaluate';
import { reviewTogether } from '../evaluate/review';
import type { Report } from '../../core/evaluate/report';
import type { Settings } from '../../core/settings';
import { MergedTree } from './merged-tree';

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
  const stack = new MergedTree(fx, base);
  await stack.prepare(changesEach.flat());
  const replay: Replay = { base, drafts: [], conflicts: [] };
  for (const [index, { branch, range, prose, model, recipe, instruction }] of steps.entries()) {
    const merged = await stack.merge(await changesetOf(fx, range, changesEach.slice(index, index + 1)));
    for (const { against, path, reason } of merged.conflicts)
      replay.conflicts.push({ branch, text: `${branch} conflicts with ${against}: ${showPath(path)} ${reason}` });
    stack.push(merged, branch);
    if (merged.changes.length === 0) continue;
    const files = await followRecipe(fx, recipe?.files ?? [], range.base, base);
    replay.drafts.push({
      prose,
      model,
      instruction,
      recipe: { ...recipe, instruction, files },
      changes: merged.changes,
    });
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
  const paths: string[] = [...changes.keys()];
  const instruction = distinct(drafts.map((draft) => draft.instruction)).join('\n\n');
  return {
    prose: squashedProse(drafts),
    model: distinct(drafts.map(({ model }) => model)).join(', '),
    recipe: {
      instruction,
      files: givenIn(
        drafts.map(({ recipe }) => recipe),
        paths,
      ).filter(({ path, ranges }) => ranges || !paths.includes(path)),
      fix: drafts.some(({ recipe }) => recipe?.fix) || undefined,
    },
    // Deletions go first, since a new file may need the name of a folder that is gone.
    changes: [...changes.values()].sort((a, b) => Number(!!a.after) - Number(!!b.after)),
  };
}

export interface ReplayReview {
  report: Report;
  check?: CheckResult;
  /** The trial commit that holds the result. */
  range: Range;
}

/** Evaluates the replayed changes as one, since changes that pass apart may fail together. */
export async function reviewReplay(
  fx: EvaluateFx,
  { base, drafts }: Replay,
  settings: Settings,
): Promise<ReplayReview> {
  if (drafts.length === 0) throw new AgentError('nothing', 'HEAD holds all of these changes already');
  const range = { base, commit: await trialCommit(fx, base, ...drafts.map(({ changes }) => changes)) };
  return { ...(await reviewTogether(fx, range, settings)), range };
}

const pathsIn = (drafts: readonly CommitDraft[]): string[] => [
  ...new Set(drafts.flatMap(({ changes }) => pathsOf(changes))),
];

/** `sources` are the proposals that were replayed. One that failed its check stays failed until a check passes. */
export async function publishReplay(
  fx: Can<'read' | 'save'>,
  sources: readonly Proposal[],
  { report: own, check, range: { base } }: ReplayReview,
  publication: { branch: string; drafts: readonly CommitDraft[]; description: string },
): Promise<Proposed> {
  const caveats = sources.flatMap(({ commit }) => fx.read.report(commit)?.caveats ?? []);
  const report = { ...own, caveats };
  const stillFailed = !check && sources.some(({ status }) => status === 'failed');
  const range = await publish(fx, { ...publication, base, report, stillFailed });
  const files = pathsIn(publication.drafts);
  return { branch: publication.branch, range, files, report, check, stillFailed, patch: () => '' };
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
    const patch = await sendablePatch(fx, { base: parent, commit }, 0);
    const prose = await describeChange(fx, { patch, instruction: draft.recipe?.instruction ?? '' });
    result.push({ ...draft, prose: prose ?? draft.prose });
    parent = commit;
  }
  return result;
}

export const withMessage = (drafts: readonly CommitDraft[], message: string | undefined): CommitDraft[] =>
  drafts.map((draft) => ({ ...draft, prose: message ?? draft.prose }));

/** What a replay would change, for a dry run. */
export async function previewReplay(
  fx: Can<'read'>,
  { drafts }: Replay,
  { range, report, check }: ReplayReview,
): Promise<Proposed> {
  const patch = await fx.read.patchFor(range, pathsIn(drafts));
  return { files: pathsIn(drafts), report, check, patch: () => patch };
}
