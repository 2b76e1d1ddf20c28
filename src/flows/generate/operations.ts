// Carries out the refactorings that a reply names, on top of its edits.
import { AgentError } from '../../core/errors';
import type { Outcome } from '../../core/evaluate/select';
import type { Overlay, Refactoring } from '../../core/refactor/refactoring';
import { accumulate, diffsOf, filesByPath } from '../../core/task/changes';
import type { Candidate } from '../../core/task/task';
import { touchedRanges } from '../../core/text/differences';
import { applyRefactoring } from '../refactor/apply';
import type { RefactorFx } from '../refactor/draft';
import { extendView, type Reach } from '../view/extend';

export interface Refactorer {
  /** Gives the candidate with the refactorings made, or why that cannot be. */
  apply(candidate: Candidate, refactorings: readonly Refactoring[]): Promise<Candidate | Outcome>;
  /** Whether `*** Move File:` counts as a refactoring, which mends the file's importers. */
  followsMoves: boolean;
}

export const createRefactorer = (fx: RefactorFx, reach: Reach): Refactorer => ({
  apply: (candidate, refactorings) => withRefactorings(fx, reach, candidate, refactorings),
  followsMoves: reach.finds ?? false,
});

async function withRefactorings(
  fx: RefactorFx,
  reach: Reach,
  candidate: Candidate,
  refactorings: readonly Refactoring[],
): Promise<Candidate | Outcome> {
  let overlay: Overlay = {
    commit: candidate.view.onto?.commit ?? reach.commit,
    diffs: diffsOf(candidate.view.files, candidate.changes),
  };
  try {
    for (const refactoring of refactorings) overlay = await applyRefactoring(fx, refactoring, overlay);
  } catch (error) {
    if (!(error instanceof AgentError) || !['usage', 'reply'].includes(error.kind)) throw error;
    return { kind: 'unusable', problems: error.message.split('\n').map((reason) => ({ reason })), hints: error.hints };
  }

  const places = overlay.diffs.flatMap(({ path, before, after }) =>
    before === undefined ? [] : [[path, after === undefined ? undefined : touchedRanges(before, after)] as const],
  );
  const view = await extendView(fx, reach, candidate.view, new Map(places));
  if ('kind' in view) return view;
  const files = filesByPath(view.files);
  const stale = overlay.diffs.find(({ path, before }) => before !== files.get(path)?.text);
  if (stale) throw new AgentError('conflict', `${stale.path} has changed since the model saw it`, ['ask again']);
  const edits = overlay.diffs.map(({ path, after = null }) => ({
    path,
    text: after,
    renamedFrom: overlay.moves?.find(({ to }) => to === path)?.from,
  }));
  return {
    ...candidate,
    view,
    changes: accumulate(view.files, candidate.changes, edits),
    doubts: overlay.doubts,
    // These would take an exact move for a loss or a new stub.
    skipGate: candidate.changes.length === 0 ? ['collateral', 'hollow'] : undefined,
  };
}
