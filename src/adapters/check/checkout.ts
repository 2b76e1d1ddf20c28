import { mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { CheckResult } from '../../effects/verify';
import type { Context } from '../context';
import type { Repository } from '../git/repository';
import { splitNul } from '../git/run';
import { temporaryFolder } from '../temporary';
import { copyNodeModules, toolEnvironment } from './dependencies';
import { runShell } from './shell';

const KEY_VARIABLES = ['GIT_AGENT_KEY', 'OPENAI_API_KEY'];
// Ours may hold a key or a way to one, and git's would lead back into the user's repository.
const PRIVATE_VARIABLE =
  /^(GIT_AGENT_(URL|KEY.*)|OPENAI_BASE_URL|LLM_(PATH_CWD|CODE_LOCALHOST_API)|GIT_CONFIG_(KEY|VALUE)_\d+|OLDPWD|INIT_CWD|npm_config_local_prefix)$/;

export interface Checkout {
  run(label: string, command: string, args?: readonly string[]): Promise<CheckResult>;
  /** From now on, what is untracked here survives `switchTo`. */
  keepUntracked(): Promise<void>;
  switchTo(commit: string): Promise<void>;
  remove(): void;
}

/** A commit's files outside the repository, with an index of their own. Git registers nothing. */
export async function createCheckout(
  repo: Repository,
  { env, settings, signal }: Context,
  commit: string,
): Promise<Checkout> {
  const { folder, remove } = temporaryFolder();
  const checkout = join(folder, 'tree', basename(repo.root) || 'root');
  mkdirSync(checkout, { recursive: true });
  const plain = ['sparseCheckout', 'splitIndex', 'fsmonitor', 'untrackedCache'].flatMap((key) => [
    '-c',
    `core.${key}=false`,
  ]);
  const gitEnv = { GIT_DIR: repo.gitDir, GIT_WORK_TREE: checkout, GIT_INDEX_FILE: join(folder, 'index') };
  const git = async (...args: string[]): Promise<string> =>
    (
      await repo.git([...plain, '-c', `core.hooksPath=${join(folder, 'no-hooks')}`, ...args], {
        cwd: checkout,
        env: gitEnv,
      })
    ).text;
  const readTree = (id: string): Promise<string> => git('read-tree', '--no-recurse-submodules', '--reset', '-u', id);

  await readTree(commit);
  const trees = { root: repo.root, checkout };
  await copyNodeModules(trees, splitNul(await git('ls-files', '-z')));

  const local = (await git('rev-parse', '--local-env-vars')).split('\n');
  const keys = KEY_VARIABLES.flatMap((name) => env[name] || []);
  const isKey = (name: string, value = ''): boolean =>
    KEY_VARIABLES.includes(name) || keys.some((key) => key.length >= 8 && value.includes(key));
  const inherited = Object.entries(env).filter(
    ([name, value]) => !local.includes(name) && !PRIVATE_VARIABLE.test(name) && !isKey(name, value),
  );
  const checkEnv = {
    ...Object.fromEntries(inherited),
    // A set-up command may install packages, which must not land in the user's virtualenv unasked.
    ...toolEnvironment(trees, env, !settings.checkSetup),
    GIT_CEILING_DIRECTORIES: folder,
    PWD: checkout,
  };
  let kept: string[] = [];

  return {
    async run(label, command, args = []) {
      const result = await runShell({
        label,
        command,
        args,
        cwd: checkout,
        env: checkEnv,
        seconds: settings.checkTimeout,
        signal,
      });
      return { ...result, output: result.output.replaceAll(`${checkout}/`, '') };
    },
    async keepUntracked() {
      const paths = splitNul(await git('ls-files', '-z', '--others', '--directory'));
      kept = paths.map((path) => `--exclude=/${path.replace(/[\\*?[ ]/g, '\\$&')}`);
    },
    async switchTo(next) {
      await readTree(next);
      await git('clean', '-ffdxq', ...kept);
    },
    remove,
  };
}
