// Reads LM Studio's own list of models.
import * as z from 'zod/mini';
import { lenient } from './json';
import type { Profile } from './profile';

const size = lenient(z.int().check(z.gte(1)));
const modelList = z.object({
  models: z.array(
    z.object({
      key: lenient(z.string()),
      type: lenient(z.string()),
      max_context_length: size,
      loaded_instances: z.array(z.object({ id: z.string(), config: z.object({ context_length: size }) })),
    }),
  ),
});

/** Adds what LM Studio's own list says: which models chat, and how large their windows are and can be. */
export function withLmStudio(profile: Profile, answer: unknown): Profile {
  const models = modelList.safeParse(answer).data?.models ?? [];
  const embedding = new Set(models.filter(({ type }) => type?.startsWith('embedding')).map(({ key }) => key));
  const instances = models.flatMap((model) => model.loaded_instances);
  return {
    ...profile,
    models: profile.models.filter((name) => !embedding.has(name)),
    windows: new Map(
      instances.flatMap(({ id, config }) => (config.context_length ? [[id, config.context_length]] : [])),
    ),
    unloaded: new Map(
      models.flatMap(({ key, max_context_length: most, loaded_instances: loaded }) =>
        key && most && loaded.length === 0 ? [[key, most]] : [],
      ),
    ),
  };
}
