import { pathsOf } from '../core/changes';
import { AgentError } from '../core/errors';
import { proseOf } from '../core/message';
import { notesFor } from '../core/proposal';
import { recipeFiles } from '../core/recipe';
import type { Ruck } from '../core/session';
import type { Settings } from '../core/settings';
import { somePaths } from '../core/wording';
import type { Can } from '../effects';
import { announceSnapshot, baseOf, snapshotPaths } from '../flows/base';
import { allowed, refusalsOf } from '../flows/gates/policy';
import { claimBranch, defaultBranch, markRefusal, publish } from '../flows/publish';
import { defineCommand } from './define';
import { BRANCH, BRANCH_SETTINGS, MESSAGE, SCOPE_SETTINGS } from './shared';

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

async function commitRuck(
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
  const changes = await allowed(fx, scope, view, ruck.changes);
  const { base, parent } = await baseOf(fx, view);
  announceSnapshot(fx, snapshotPaths(view));
  const recipe = { instruction, files: ruck.given ?? recipeFiles(view.files, changes) };
  const { commit } = await publish(fx, {
    branch,
    base,
    parent,
    drafts: [{ prose: proseOf(message, instruction), model, recipe, changes }],
    description: subject,
    verdict: 'ready',
    onCommitted: (made) => remember({ ...ruck, saved: { branch, commit: made, base } }),
  });
  return { branch, commit, base };
}

export const atom = defineCommand({
  name: 'atom',
  summary: 'Commit the ruck on a new branch',
  usage: ['[--branch NAME] [MESSAGE]'],
  description: [
    "Prints only the branch's name. Your working tree, index and HEAD stay as they are. MESSAGE defaults to the instruction. On the same ruck again, it prints the same name and makes no second branch.",
    'The commit stands on what the model saw: HEAD at the time of send, and a snapshot commit if piled files were dirty or untracked then.',
    'If the file policy refuses a path, it exits with 5 and leaves a branch at HEAD, described [ERROR]. The ruck stays, so you can try again with wider settings.',
    'No commit hook runs, except commit-msg under agent.hooks.',
  ],
  arity: [0, 1],
  options: { branch: BRANCH, m: MESSAGE },
  settings: [...SCOPE_SETTINGS, ...BRANCH_SETTINGS],
  needs: ['read', 'state', 'save'],
  json: '{branch, commit, base, files}',
  examples: [
    ['git diff HEAD $(git agent atom "Add doc comments")', 'Commit, and read the change.'],
    ['git agent atom --dir src --dir docs', 'Allow one more folder.'],
  ],
  run: (fx, { args: [message], flags, settings }) =>
    fx.state.locked(async (session, write) => {
      const { ruck } = session;
      if (!ruck)
        throw new AgentError('nothing', 'the ruck is empty', ['fill it with git agent send, or git agent ruck --from']);
      const wishes = { message: (flags.m ?? message)?.trim() || undefined, branch: flags.branch, settings };
      const saved = await commitRuck(fx, ruck, wishes, (next) => write({ ...session, ruck: next }));
      return { text: `${saved.branch}\n`, json: { ...saved, files: pathsOf(ruck.changes) }, proposal: saved.branch };
    }),
});
