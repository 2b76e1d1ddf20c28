// The variables that a check gets: the user's, without keys, and with no way back into their files and caches.
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { KEY_VARIABLES } from '../../core/model/keys';
import type { Environment } from '../../core/settings';
import { spellingIn } from '../../core/text/search-path';
import { isWindows } from '../programs';
import { unlessUnreadable } from './copy';
import { isInside } from './relocate';
import { homeOf } from './sandbox';

// Ours may hold a key or a way to one, and the others would lead back into the user's repository.
const PRIVATE_VARIABLE =
  /^(GIT_AGENT_(URL|KEY.*)|OPENAI_BASE_URL|LLM_(PATH_CWD|CODE_LOCALHOST_API)|GIT_CONFIG_(KEY|VALUE)_\d+|OLDPWD|INIT_CWD|npm_config_local_prefix)$/;
const SOCKET_VARIABLE = /^(SSH_AUTH_SOCK|GPG_AGENT_INFO|DBUS_SESSION_BUS_ADDRESS|TMUX|NVIM|VSCODE_.*IPC.*)$/;
// A shorter key, such as a local server's `none`, occurs in other values by chance.
const SHORTEST_KEY = 8;

/** The user's variables, without keys, copies of keys and `gitVariables`. */
export function inheritable(env: Environment, gitVariables: readonly string[], isConfined = false): Environment {
  const keys = KEY_VARIABLES.flatMap((name) => env[name] ?? []).filter((key) => key.length >= SHORTEST_KEY);
  const isPrivate = (name: string, value = ''): boolean =>
    gitVariables.includes(name) ||
    KEY_VARIABLES.includes(name) ||
    PRIVATE_VARIABLE.test(name) ||
    (isConfined && SOCKET_VARIABLE.test(name)) ||
    keys.some((key) => value.includes(key));
  return Object.fromEntries(Object.entries(env).filter(([name, value]) => !isPrivate(name, value)));
}

/** Puts the repository's own virtualenv on PATH, where none is active. */
export function virtualenvPath(root: string, env: Environment): Environment {
  const local = ['.venv', 'venv']
    .map((name) => join(root, name))
    .find((folder) => existsSync(join(folder, 'pyvenv.cfg')));
  if (!local || env.VIRTUAL_ENV) return {};
  const name = spellingIn(env, 'PATH', isWindows);
  return { [name]: [join(local, isWindows ? 'Scripts' : 'bin'), env[name] ?? '/usr/bin:/bin'].join(delimiter) };
}

/** Tools that fail where they cannot write their cache, with its usual name in the user's cache folder. */
const CACHES = {
  GOCACHE: 'go-build',
  npm_config_cache: '../.npm',
  PIP_CACHE_DIR: 'pip',
  UV_CACHE_DIR: 'uv',
  CCACHE_DIR: 'ccache',
  GOLANGCI_LINT_CACHE: 'golangci-lint',
};

/** Gives each of those tools a cache in `folder`, unless the sandbox lets it write the usual one. */
export function privateCaches(env: Environment, folder: string, writable: readonly string[]): Environment {
  const usual = env.XDG_CACHE_HOME ?? join(homeOf(env), '.cache');
  const closed = Object.entries(CACHES).filter(
    ([name, place]) => !writable.some((open) => isInside(open, resolve(usual, env[name] ?? place))),
  );
  return Object.fromEntries(closed.map(([name]) => [name, join(folder, name)]));
}

/** Cargo goes by a file's time, so from a shared build folder the user's next `cargo run` would run the model's code. */
export function privateCargoFolders(env: Environment, root: string, folder: string): Environment {
  const configs = [join(root, '.cargo'), env.CARGO_HOME ?? join(homeOf(env), '.cargo')]
    .map((place) => unlessUnreadable(() => readFileSync(join(place, 'config.toml'), 'utf8')))
    .map((text, at) => (at === 0 ? text?.replace(/-dir\s*=\s*["']\w.*/g, '') : text));
  const isShared = (key: string, value: string | undefined): boolean =>
    value
      ? !isInside(root, resolve(root, value))
      : new RegExp(`^\\s*(build\\.)?${key}\\s*=`, 'm').test(configs.join('\n'));
  return {
    ...(isShared('target-dir', env.CARGO_TARGET_DIR ?? env.CARGO_BUILD_TARGET_DIR) && {
      CARGO_TARGET_DIR: join(folder, 'cargo'),
    }),
    ...(isShared('build-dir', env.CARGO_BUILD_BUILD_DIR) && { CARGO_BUILD_BUILD_DIR: join(folder, 'cargo') }),
  };
}
