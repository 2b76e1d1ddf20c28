// Commits the ruck.
import { pathsOf } from '../../core/task/changes';
import { EMPTY_REPORT } from '../../core/evaluate/report';
import { proseOf } from '../../core/proposal/message';
import { notesFor } from '../../core/proposal/proposal';
import { recipeFiles } from '../../core/task/recipe';
import type { Ruck } from '../../core/session/session';
import type { Settings } from '../../core/settings';
import { somePaths } from '../../core/text/wording';
import type { Can } from '../../effects';
import { announceSnapshot, baseOf, snapshotPaths } from '../proposal/base';
import { committable, refusalsOf } from '../evaluate/policy';
import { claimBranch, defaultBranch, markRefusal, publish } from '../proposal/publish';

type Saved = NonNullable<Ruck['saved']>;

interface Wishes {
  message?: string;
  branch?: string;
  settings: Settings;
}

/** The branch that an earlier `atom` made of this ruck, if it is still there. */
async function savedEarlier(fx: Can<'read' | 'save'>, { saved }: Ruck, subject: string): Promise<Saved | undefined> {
  if (!saved) return undefined;
  const { tips, notes } = await fx.read.branches();
  const tip = tips.find(({ ref }) => ref === `refs/heads/${saved.branch}`)?.commit;
  // The user may have committed on it since; a branch of that name without our commit is somebody else's.
  if (!tip || (tip !== saved.commit && (await fx.read.log({ base: tip, commit: saved.commit })).length > 0))
    return undefined;
  if (!notes.has(saved.branch)) await fx.save.annotate(saved.branch, notesFor('ready', saved.commit, subject));
  return saved;
}

export async function commitRuck(
  fx: Can<'read' | 'save'>,
  ruck: Ruck,
  wishes: Wishes,
  remember: (ruck: Ruck) => Promise<void>,
): Promise<Saved> {
  const { view, instruction, model } = ruck;
  const message = wishes.message ?? (instruction ? undefined : `Change ${somePaths(pathsOf(ruck.changes), 3)}`);
  const subject = message ?? instruction;
  const earlier = await savedEarlier(fx, ruck, subject);
  if (earlier) {
    if (wishes.branch && wishes.branch !== earlier.branch)
      fx.ui.warn(`this ruck is on the branch ${earlier.branch} already`);
    return earlier;
  }
  const branch = wishes.branch ?? defaultBranch(wishes.settings);
  const scope = await fx.read.scope();
  const [refusals] = await Promise.all([refusalsOf(fx, scope, view, ruck.changes), claimBranch(fx, branch)]);
  if (refusals.length > 0 && !ruck.errorBranch)
    await remember({ ...ruck, errorBranch: await markRefusal(fx, wishes.settings, subject) });
  const changes = await committable(fx, { scope }, view, ruck.changes);
  const { base, parent } = await baseOf(fx, view);
  announceSnapshot(fx, snapshotPaths(view));
  const recipe = { instruction, files: ruck.given ?? recipeFiles(view.files, changes) };
  const { commit } = await publish(fx, {
    branch,
    base,
    parent,
    drafts: [{ prose: proseOf(message, instruction), model, recipe, changes }],
    description: subject,
    report: ruck.report ?? EMPTY_REPORT,
    onCommitted: (made) => remember({ ...ruck, saved: { branch, commit: made, base } }),
  });
  return { branch, commit, base };
}
