// Installs the engine into the cache folder with npm.
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { ENGINE_VERSION, enginePackages, SERVER_INSTEAD } from '../../../core/model/catalogue';
import type { Context } from '../../context';
import { installPackages } from '../../npm';
import { cacheOf } from './cache';

export async function installEngine(context: Context): Promise<void> {
  const { engine, engineEntry } = cacheOf(context);
  if (existsSync(engineEntry)) return;
  const packages = enginePackages(process.platform, process.arch);
  context.ui.note(`installing node-llama-cpp ${ENGINE_VERSION} in ${engine}`);
  await installPackages(context, { folder: engine, packages, what: 'the engine', hints: [SERVER_INSTEAD] });
  await writeFile(engineEntry, "export * from 'node-llama-cpp';\n");
}
