// Paths of the engine, models and saved states in the user's cache folder.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import {
  convertedPathOf,
  downloadedPathOf,
  ENGINE_VERSION,
  type HubModel,
  hubModelOf,
  isGguf,
  mayConvert,
  unknownModel,
} from '../../../core/model/catalogue';
import type { Context } from '../../context';

export interface Cache {
  root: string;
  engine: string;
  /** Written last, so that an interrupted install is done again. */
  engineEntry: string;
  models: string;
  /** Saved states. They fit only the engine that wrote them. */
  states: string;
  /** Where daemons listen. Only the user may enter it, and the sandbox hides it with the engine. */
  sockets: string;
  /** Holds the path of the model that `setup local` chose. */
  choice: string;
}

type CacheContext = Pick<Context, 'env'>;

export function cacheOf({ env }: CacheContext): Cache {
  const root = resolve(env.XDG_CACHE_HOME || join(env.HOME || homedir(), '.cache'), 'git-agent');
  const engine = join(root, `engine-${ENGINE_VERSION}`);
  return {
    root,
    engine,
    engineEntry: join(engine, 'index.mjs'),
    models: join(root, 'models'),
    states: join(engine, 'states'),
    sockets: join(engine, 'run'),
    choice: join(root, 'model'),
  };
}

export const downloadedPath = (model: HubModel, place: CacheContext): string =>
  join(cacheOf(place).models, downloadedPathOf(model));

export const convertedPath = (model: HubModel, place: CacheContext): string =>
  join(cacheOf(place).models, convertedPathOf(model));

/** Where the file of a named model is. For a model that is not there yet, a path that does not exist. */
export function modelPath(name: string, place: Pick<Context, 'env' | 'cwd'>): string {
  const model = hubModelOf(name);
  if (!model && isGguf(name)) return resolve(place.cwd, name);
  if (!model) throw unknownModel(name);
  const converted = convertedPath(model, place);
  return mayConvert(model) && existsSync(converted) ? converted : downloadedPath(model, place);
}

export async function chosenModel(context: Context): Promise<string | undefined> {
  const { choice } = cacheOf(context);
  return existsSync(choice) ? (await readFile(choice, 'utf8')).trim() : undefined;
}
