// Confines a command: with bubblewrap on Linux, and with sandbox-exec on macOS.
import { execaSync } from 'execa';
import { existsSync, mkdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { AgentError, messageOf } from '../../core/errors';
import type { Environment } from '../../core/settings';
import { placesFor } from '../../core/text/search-path';
import { firstLine } from '../../core/text/wording';
import { cacheOf } from '../model/embedded/cache';
import { unlessUnreadable } from './copy';
import { isInside } from './relocate';

export interface Mount {
  from: string;
  to: string;
}

export interface Confinement {
  /** The working tree, and the copy that stands in for it. */
  tree: Mount;
  /** The user's git folders, which stay read-only even inside a writable folder. */
  gitFolders: readonly string[];
  writable: readonly string[];
  readOnly: readonly Mount[];
  hidden: readonly string[];
  /** Texts that may name a place in /tmp or /run which the command needs, such as PATH. */
  mentions: readonly string[];
  /** Stands in for a hidden file. */
  emptyFile: string;
  network: boolean;
}

export interface Sandbox {
  /** Whether the copy appears at the working tree's own path. */
  mountsOverTree: boolean;
  /** The words that go before the command. */
  prefix(confinement: Confinement): string[];
}

const KEY_HOMES = [
  ...['.ssh', '.gnupg', '.aws', '.azure', '.kube', '.docker', '.password-store', '.git-credentials', '.pgpass'],
  ...['.pypirc', '.vault-token', '.terraform.d', '.gem/credentials', '.cache/huggingface/token', '.mozilla'],
  ...['.bash_history', '.zsh_history', '.local/share/keyrings', 'Library/Keychains'],
  ...['gh', 'gcloud', 'glab-cli', 'op', 'rclone', 'sops', 'git/credentials', 'google-chrome', 'chromium'].map(
    (name) => `.config/${name}`,
  ),
];
/** The set-up needs these to install private packages. */
const REGISTRY_LOGINS = ['.npmrc', '.netrc', '.cargo/credentials.toml', '.cargo/credentials'];

const realPaths = (places: readonly string[]): string[] => [
  ...new Set(places.flatMap((place) => (existsSync(place) ? (unlessUnreadable(() => realpathSync(place)) ?? []) : []))),
];

export const homeOf = (env: Environment): string => env.HOME || homedir();

/** The homes of keys, and the folders of sockets that would lead out of the sandbox. */
export function hiddenPlaces(env: Environment, isSetUp: boolean): string[] {
  const inHome = [...KEY_HOMES, ...(isSetUp ? [] : REGISTRY_LOGINS)].map((name) => join(homeOf(env), name));
  return realPaths([...inHome, env.GNUPGHOME ?? '', env.SSH_AUTH_SOCK ?? '', cacheOf({ env }).engine]);
}

/** The folders of agent.checkWrites. One inside the working tree is writable in the copy anyway. */
export function writableFolders(names: readonly string[], root: string, env: Environment): string[] {
  const folders = names.map((name) =>
    resolve(
      root,
      name.replace(/^~(?=\/|$)/, () => homeOf(env)),
    ),
  );
  const outside = folders.filter((folder) => !isInside(root, folder));
  try {
    for (const folder of outside) if (!existsSync(folder)) mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw new AgentError('usage', `agent.checkWrites names a folder that cannot be made: ${messageOf(error)}`);
  }
  return realPaths(outside).filter((folder) => !isInside(root, folder));
}

/** These hold the sockets of agents and daemons, which a read-only mount would leave usable. */
const PRIVATE_FOLDERS = ['/tmp', '/var/tmp', '/run'];
const IN_PRIVATE_FOLDER = /(?<![\w./-])(?:\/var)?\/tmp\/[^\s/:;"'`=,)]+|\/run\/(?:current-system|opengl-driver)/g;
const ISOLATION = ['--unshare-all', '--die-with-parent', '--cap-drop', 'ALL', '--ro-bind', '/', '/'];
const SYSTEM_MOUNTS = ['--dev', '/dev', '--proc', '/proc'];

function bubblewrapArguments({ tree, ...rules }: Confinement): string[] {
  const mentioned = [dirname(tree.to), ...rules.mentions].flatMap((text) => text.match(IN_PRIVATE_FOLDER) ?? []);
  const needed = [...new Set(mentioned), ...(rules.network ? realPaths(['/etc/resolv.conf']) : [])];
  const hide = (place: string): string[] =>
    statSync(place).isDirectory() ? ['--tmpfs', place] : ['--ro-bind', rules.emptyFile, place];
  const hidden = rules.hidden.filter((place) => !isInside(place, tree.to) && !rules.writable.includes(place));
  return [
    ...ISOLATION,
    ...(rules.network ? ['--share-net'] : []),
    ...SYSTEM_MOUNTS,
    ...realPaths(PRIVATE_FOLDERS).flatMap((folder) => ['--tmpfs', folder]),
    ...needed.flatMap((place) => ['--ro-bind-try', place, place]),
    ...rules.writable.flatMap((folder) => ['--bind', folder, folder]),
    ...rules.gitFolders
      .filter((folder) => !isInside(tree.to, folder))
      .flatMap((folder) => ['--ro-bind', folder, folder]),
    ...['--bind', tree.from, tree.to],
    ...rules.writable.filter((folder) => isInside(tree.to, folder)).flatMap((folder) => ['--bind', folder, folder]),
    ...rules.readOnly.flatMap(({ from, to }) => ['--ro-bind', from, to]),
    ...hidden.flatMap(hide),
    ...['--chdir', tree.to, '--'],
  ];
}

/** The last rule that matches counts. macOS has no private loopback, so all of localhost stays open. */
export function seatbeltProfile({ tree, gitFolders, writable, hidden, network }: Confinement): string {
  const under = (places: readonly string[]): string =>
    places.map((place) => `(subpath ${JSON.stringify(place)})`).join(' ');
  const own = under([tree.from, ...writable]);
  const secret = hidden.filter((place) => !isInside(place, tree.to) && !writable.includes(place));
  return [
    '(version 1) (allow default) (deny file-write*)',
    `(allow file-write* (subpath "/dev") ${own})`,
    `(deny file-write* ${under([tree.to, ...gitFolders])})`,
    ...(secret.length > 0 ? [`(deny file-read* file-write* ${under(secret)})`] : []),
    ...(network ? [] : [`(deny network-outbound) (allow network-outbound (remote ip "localhost:*") ${own})`]),
  ].join('\n');
}

/** The system's sandbox, or why there is none. A container often has the program and forbids its use. */
export function findSandbox(env: Environment, root: string): Sandbox | string {
  const isMac = process.platform === 'darwin';
  if (!isMac && process.platform !== 'linux') return 'this system has no sandbox';
  const places = isMac ? ['/usr/bin/sandbox-exec'] : placesFor('bwrap', env, false);
  const program = places.find((file) => !isInside(root, file) && existsSync(file));
  if (!program) return `${isMac ? 'sandbox-exec' : 'bubblewrap'} is not installed`;
  const trial = isMac ? ['-p', '(version 1) (allow default)'] : [...ISOLATION, ...SYSTEM_MOUNTS];
  const { failed, stderr } = execaSync(program, [...trial, '/bin/sh', '-c', ':'], { reject: false, stdin: 'ignore' });
  if (failed) return `the sandbox does not work here (${firstLine(stderr ?? '')})`;
  return {
    mountsOverTree: !isMac,
    prefix: (rules) => [program, ...(isMac ? ['-p', seatbeltProfile(rules)] : bubblewrapArguments(rules))],
  };
}
