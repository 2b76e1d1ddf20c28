import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { cachedPathOf, ENGINE_VERSION, hubModelOf, isGguf, unknownModel } from '../../../core/model/catalogue';
import type { Context } from '../../context';

export interface Cache {
  engine: string;
  /** Written last, so that an interrupted install is done again. */
  engineEntry: string;
  models: string;
  /** Saved states. They fit only the engine that wrote them. */
  states: string;
  /** Holds the path of the model that `setup local` chose. */
  choice: string;
}

export function cacheOf({ env }: Context): Cache {
  const root = resolve(env.XDG_CACHE_HOME || join(env.HOME || homedir(), '.cache'), 'git-agent');
  const engine = join(root, `engine-${ENGINE_VERSION}`);
  return {
    engine,
    engineEntry: join(engine, 'index.mjs'),
    models: join(root, 'models'),
    states: join(engine, 'states'),
    choice: join(root, 'model'),
  };
}

/** Where the file of a named model is, or will be once it is downloaded. */
export function modelPath(name: string, context: Context): string {
  const hubModel = hubModelOf(name);
  if (hubModel) return join(cacheOf(context).models, cachedPathOf(hubModel));
  if (isGguf(name)) return resolve(context.cwd, name);
  throw unknownModel(name);
}

export async function chosenModel(context: Context): Promise<string | undefined> {
  const { choice } = cacheOf(context);
  return existsSync(choice) ? (await readFile(choice, 'utf8')).trim() : undefined;
}
