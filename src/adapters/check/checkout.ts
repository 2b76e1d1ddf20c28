import { fromRoot } from '../../core/check/output';
import { withPathArguments } from '../../core/text/quoting';
import type { CheckResult } from '../../core/check/result';
import type { Context } from '../context';
import type { Repository } from '../git/repository';
import { temporaryFolder } from '../temporary';
import { copyNodeModules, toolEnvironment } from './dependencies';
import { inheritable } from './environment';
import { runShell } from './shell';
import { createTree, type Tree } from './tree';

/** A tree with the dependencies and the environment that the user's commands need. */
export interface Checkout extends Pick<Tree, 'root' | 'stored'> {
  /** The commit on which agent.checkSetup last passed. */
  setUpOn(): string | undefined;
  /** Moves to `commit` without anything that an earlier set-up made, and runs agent.checkSetup. Gives its failure. */
  setUp(commit: string): Promise<CheckResult | undefined>;
  /** Moves to `commit`, and undoes what has been run since the set-up. */
  moveTo(commit: string): Promise<void>;
  run(label: string, command: string, paths: readonly string[]): Promise<CheckResult>;
}

export async function createCheckout(repo: Repository, context: Context, first: string): Promise<Checkout> {
  const { env, settings, signal } = context;
  const { folder } = temporaryFolder();
  const tree = await createTree(repo, folder, first);
  const trees = { root: repo.root, checkout: tree.root };
  const dependencies = await copyNodeModules(trees, await tree.tracked());
  const gitVariables = (await repo.git(['rev-parse', '--local-env-vars'])).text.split('\n');
  let [current, used, kept] = [first, false, dependencies];
  let setUpOn: string | undefined;

  async function shell(label: string, command: string, args: readonly string[]): Promise<CheckResult> {
    const variables = {
      ...inheritable(env, gitVariables),
      // A set-up command may install packages, which must not land in the user's virtualenv unasked.
      ...toolEnvironment(trees, env, !settings.checkSetup),
      GIT_CEILING_DIRECTORIES: folder,
      PWD: tree.root,
    };
    const seconds = settings.checkTimeout;
    const result = await runShell({ label, command, args, cwd: tree.root, env: variables, seconds, signal });
    return { ...result, output: fromRoot(result.output, tree.root) };
  }

  async function moveTo(commit: string): Promise<void> {
    if (used || commit !== current) await tree.reset(commit, kept);
    [current, used] = [commit, false];
  }

  return {
    root: tree.root,
    stored: tree.stored,
    setUpOn: () => setUpOn,
    moveTo,
    async setUp(commit) {
      if (!settings.checkSetup) return undefined;
      used ||= setUpOn !== undefined;
      [kept, setUpOn] = [dependencies, undefined];
      await moveTo(commit);
      const result = await shell("the check's set-up", settings.checkSetup, []);
      used = !result.passed;
      if (!result.passed) return result;
      [kept, setUpOn] = [await tree.untracked(), commit];
      return undefined;
    },
    run(label, command, paths) {
      used = true;
      const args = paths.map((path) => (path.startsWith('-') ? `./${path}` : path));
      return shell(label, withPathArguments(command), args);
    },
  };
}
