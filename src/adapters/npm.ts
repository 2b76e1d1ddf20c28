// Installs pinned npm packages into a folder of the cache.
import { mkdir } from 'node:fs/promises';
import { execa } from 'execa';
import { AgentError } from '../core/errors';
import type { Context } from './context';
import { programPath } from './programs';

// Install scripts would run code that we have not chosen, and optional packages are other machines' builds.
const NPM_FLAGS = [
  '--global=false',
  '--ignore-scripts',
  '--omit=optional',
  '--save-exact',
  '--no-audit',
  '--no-fund',
  '--loglevel=error',
];

interface Installation {
  folder: string;
  packages: readonly string[];
  /** Names the packages in an error, which ends with `hints`. */
  what: string;
  hints?: readonly string[];
}

export async function installPackages(
  { env, ui, signal }: Context,
  { folder, packages, what, hints = [] }: Installation,
): Promise<void> {
  await mkdir(folder, { recursive: true });
  const progress = ui.progress('npm install');
  const result = await execa(programPath('npm', env), ['install', '--prefix', folder, ...NPM_FLAGS, ...packages], {
    cwd: folder,
    env,
    stdin: 'ignore',
    reject: false,
    cancelSignal: signal,
  });
  progress.stop();
  if (!result.failed) return;
  throw new AgentError('server', `npm could not install ${what}: ${result.stderr || result.shortMessage}`, [
    'check that npm runs and reaches its registry, then try again',
    ...hints,
  ]);
}
