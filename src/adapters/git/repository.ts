// Finds the repository and reads its config.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { AgentError } from '../../core/errors';
import type { ConfigEntry, Environment } from '../../core/settings';
import { anyExit, gitIn, gitWords, type Git } from './run';

export interface Repository {
  /** Runs at the root. */
  git: Git;
  root: string;
  /** This worktree's own git directory, and the one that all worktrees share. */
  gitDir: string;
  commonDir: string;
  hash: string;
  head: string | null;
  config: readonly ConfigEntry[];
}

export interface Location {
  /** Where the user stands. */
  cwd: string;
  config: ConfigEntry[];
  /** Or why there is none. */
  repository: Repository | AgentError;
}

export const configValue = (config: readonly ConfigEntry[], key: string): string | undefined =>
  config.findLast((entry) => entry.key === key)?.value;

export const configIsTrue = (config: readonly ConfigEntry[], key: string, fallback = false): boolean =>
  /^(true|yes|on|-?[1-9]\d*)$/i.test(configValue(config, key) ?? String(fallback));

async function readConfig(git: Git): Promise<ConfigEntry[]> {
  const { text } = await git(['config', '-z', '--list', '--show-origin']);
  return Array.from(text.matchAll(/([^\0]*)\0([^\0\n]*)(?:\n([^\0]*))?\0/g), ([, origin = '', key = '', value]) => ({
    origin: origin.replace(/^file:/, ''),
    key,
    value: value ?? 'true',
  }));
}

/** Hooks get these relative to where they start, and we run git elsewhere. */
function withAbsoluteGitPaths(cwd: string, env: Environment): Environment {
  const names = ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE', 'GIT_COMMON_DIR', 'GIT_OBJECT_DIRECTORY'];
  return {
    ...env,
    ...Object.fromEntries(names.flatMap((name) => (env[name] ? [[name, resolve(cwd, env[name])]] : []))),
  };
}

const LOCATE = ['--path-format=absolute', '--show-toplevel', '--git-dir', '--git-common-dir', '--show-object-format'];

export async function findLocation(started: string, givenEnv: Environment): Promise<Location> {
  const cwd = resolve(started, givenEnv.LLM_PATH_CWD ?? '.');
  if (!existsSync(cwd)) throw new AgentError('usage', `LLM_PATH_CWD names ${cwd}, which does not exist`);
  const env = withAbsoluteGitPaths(cwd, givenEnv);
  const here = gitIn(cwd, env);
  const [located, config] = await Promise.all([
    here(['rev-parse', ...LOCATE, '--quiet', '--verify', 'HEAD^{commit}'], anyExit),
    readConfig(here),
  ]);
  // On Windows git says C:/x where Node says C:\x.
  const [root, gitDir, commonDir, hash, head] = located.text
    .split('\n')
    .map((line, at) => (at < 3 && line ? resolve(line) : line));
  if (located.code > 1 || !root || !gitDir || !commonDir || !hash?.startsWith('sha')) {
    const cause = gitWords(located.stderr) || "the repository's path holds a newline";
    return { cwd, config, repository: new AgentError('usage', cause, ['run it inside a git working tree']) };
  }
  // A `!` alias starts at the root and says where the user stood. Hooks, known by their index, mean the root.
  const moved = cwd === root && !env.GIT_INDEX_FILE && !env.LLM_PATH_CWD;
  const git = gitIn(root, {
    ...env,
    ...(env.GIT_DIR ? { GIT_WORK_TREE: root } : {}),
    GIT_OPTIONAL_LOCKS: '0',
    GIT_FLUSH: '0',
  });
  return {
    cwd: moved ? resolve(root, env.GIT_PREFIX ?? '.') : cwd,
    config,
    repository: { git, root, gitDir, commonDir, hash, head: head || null, config },
  };
}
