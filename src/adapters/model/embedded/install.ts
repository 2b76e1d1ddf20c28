// Installs the engine into the cache folder with npm.
import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { execa } from 'execa';
import { AgentError } from '../../../core/errors';
import { ENGINE_VERSION, enginePackages, SERVER_INSTEAD } from '../../../core/model/catalogue';
import type { Context } from '../../context';
import { programPath } from '../../programs';
import { cacheOf } from './cache';

// Its install script would clone and compile llama.cpp; its optional packages are 600 MB of other machines' builds.
const NPM_FLAGS = [
  '--global=false',
  '--ignore-scripts',
  '--omit=optional',
  '--save-exact',
  '--no-audit',
  '--no-fund',
  '--loglevel=error',
];

export async function installEngine(context: Context): Promise<void> {
  const { engine, engineEntry } = cacheOf(context);
  if (existsSync(engineEntry)) return;
  const packages = enginePackages(process.platform, process.arch);
  await mkdir(engine, { recursive: true });
  context.ui.note(`installing node-llama-cpp ${ENGINE_VERSION} in ${engine}`);
  const progress = context.ui.progress('npm install');
  const result = await execa(
    programPath('npm', context.env),
    ['install', '--prefix', engine, ...NPM_FLAGS, ...packages],
    {
      cwd: engine,
      env: context.env,
      stdin: 'ignore',
      reject: false,
      cancelSignal: context.signal,
    },
  );
  progress.stop();
  if (result.failed) {
    throw new AgentError('server', `npm could not install the engine: ${result.stderr || result.shortMessage}`, [
      'check that npm runs and reaches its registry, then try again',
      SERVER_INSTEAD,
    ]);
  }
  await writeFile(engineEntry, "export * from 'node-llama-cpp';\n");
}
