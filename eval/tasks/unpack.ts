// Downloads a task's package, and lays out its starting point.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Command, type Environment, succeed } from '../../bench/support/execute';
import { PROJECT, scratch } from '../../bench/support/workspace';
import { type Package, type Swap, swapped, type PackageTask } from './definition';
import { NODE_TOOLS, PYTHON_TOOLS } from './packages';

const CACHE = join(PROJECT, 'node_modules', '.cache', 'git-agent-eval');
const [VENV, TOOLS] = [join(CACHE, 'venv'), join(CACHE, 'tools')];
const PIP: Command = [join(VENV, 'bin', 'python'), '-m', 'pip', '--quiet'];

const run = (cwd: string, command: Command): Promise<unknown> =>
  succeed(command, { cwd, env: process.env as Environment });

/** Runs `make` in a folder of the cache, unless an earlier run finished that. */
async function once(folder: string, make: () => Promise<unknown>): Promise<string> {
  if (existsSync(`${folder}.done`)) return folder;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  await make();
  writeFileSync(`${folder}.done`, '');
  return folder;
}

/** The package as it was published, from the user's own package manager. */
async function published({ language, spec }: Package): Promise<string> {
  await once(VENV, async () => {
    await run(CACHE, ['python3', '-m', 'venv', VENV]);
    await run(CACHE, [...PIP, 'install', ...PYTHON_TOOLS]);
  });
  await once(TOOLS, () =>
    run(TOOLS, ['npm', 'install', '--prefix', TOOLS, '--ignore-scripts', '--no-audit', ...NODE_TOOLS]),
  );
  const folder = join(CACHE, spec);
  return once(folder, async () => {
    const download = scratch();
    await run(
      download,
      language === 'py' ? [...PIP, 'download', '--no-deps', '--no-binary=:all:', spec] : ['npm', 'pack', spec],
    );
    renameSync(join(download, readdirSync(download)[0] ?? ''), join(download, 'archive'));
    await run(folder, ['tar', '-xzf', join(download, 'archive'), '--strip-components=1']);
  });
}

export function applySwaps(folder: string, swaps: readonly Swap[]): void {
  for (const swap of swaps)
    writeFileSync(join(folder, swap[0]), swapped(readFileSync(join(folder, swap[0]), 'utf8'), swap));
}

/** Fills a folder with the task's starting point. */
export async function unpack(task: PackageTask, folder: string): Promise<string> {
  cpSync(await published(task.package), folder, { recursive: true });
  applySwaps(folder, task.bug ?? []);
  return folder;
}

/** Puts the test runners on the path, outside any task's folder. */
export const withTools = (env: Environment): Environment => ({
  ...env,
  PATH: [env.PATH?.split(delimiter)[0], join(VENV, 'bin'), join(TOOLS, 'node_modules', '.bin'), env.PATH].join(
    delimiter,
  ),
  NODE_PATH: join(TOOLS, 'node_modules'),
  PYTHONDONTWRITEBYTECODE: '1',
});
