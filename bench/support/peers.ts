import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type Command, linesOf } from './execute';
import { folderWith } from './workspace';

// Unlike os.networkInterfaces(), this also lists interfaces that are down or have no address yet.
const INTERFACES = '/proc/self/net/dev';

export const NAMESPACE_HELP = `Peers contact their makers by default, so they are run only on Linux, in a network namespace
that has nothing but loopback. To get a shell in one (as root, leave out -r):
  unshare -rn sh -c 'ip link set lo up && exec "$SHELL"'`;

/** The absolute path of a peer's executable, once it is certain that the peer can reach no network. */
export function isolatedPeer(path: string): string {
  if (!existsSync(path)) throw new Error(`${path} does not exist`);
  if (!existsSync(INTERFACES)) throw new Error(`will not run ${path} on this system\n${NAMESPACE_HELP}`);
  const others = linesOf(readFileSync(INTERFACES, 'utf8'))
    .flatMap((line) => /^\s*([^\s:]+):/.exec(line)?.[1] ?? [])
    .filter((name) => name !== 'lo');
  if (others.length > 0) throw new Error(`will not run ${path} beside ${others.join(', ')}\n${NAMESPACE_HELP}`);
  return resolve(path);
}

/** Spares aider a download that cannot succeed, and whose failure would be counted as its time. */
export const AIDER_ENVIRONMENT = { LITELLM_LOCAL_MODEL_COST_MAP: 'True' };

/** aider, set for one unattended instruction against an OpenAI-compatible server. */
export function aiderCommand(path: string, url: string, model: string, args: readonly string[]): Command {
  const name = `openai/${model}`;
  const metadata = JSON.stringify({ [name]: { litellm_provider: 'openai', mode: 'chat' } });
  return [
    isolatedPeer(path),
    `--model=${name}`,
    `--model-metadata-file=${join(folderWith({ 'models.json': metadata }), 'models.json')}`,
    `--openai-api-base=${url}`,
    '--openai-api-key=none',
    '--yes-always',
    // The files are named outright, so a map of the repository would only cost it time.
    '--map-tokens=0',
    '--no-analytics',
    '--no-auto-lint',
    '--no-check-update',
    '--no-detect-urls',
    '--no-fancy-input',
    '--no-gitignore',
    '--no-pretty',
    '--no-show-model-warnings',
    '--no-show-release-notes',
    '--no-suggest-shell-commands',
    ...args,
  ];
}

/** Codex CLI, set for one unattended instruction against a Responses API. */
export function codexCommand(path: string, url: string, model: string, instruction: string): Command {
  return [
    isolatedPeer(path),
    'exec',
    '--sandbox=workspace-write',
    `--model=${model}`,
    '--config=model_provider="loopback"',
    `--config=model_providers.loopback={name="loopback",base_url="${url}",wire_api="responses"}`,
    '--config=analytics.enabled=false',
    '--config=check_for_update_on_startup=false',
    instruction,
  ];
}
