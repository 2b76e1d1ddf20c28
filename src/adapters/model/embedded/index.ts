// The back end that runs a model on this machine, with no server.
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { AgentError } from '../../../core/errors';
import { hubModelOf, isEmbeddedName } from '../../../core/model/catalogue';
import { noModelConfigured } from '../../../core/model/explain';
import type { Backend } from '../../../effects/configure';
import type { Context } from '../../context';
import { cacheOf, chosenModel, modelPath } from './cache';
import { hostInDaemon } from './daemon/client';
import { asEngineError, hostInProcess, type Host } from './host';

/** What finding and the rules plan for. A larger prompt that the user names is still sent. */
const PRACTICAL_WINDOW = 8192;

const setupHint = (name: string): string => `git agent setup local --model ${name}`;

export async function connectEmbedded(context: Context): Promise<Backend> {
  const { engineEntry } = cacheOf(context);
  const chosen = await chosenModel(context);

  function pathOf(name = context.settings.model ?? chosen): string {
    if (!name || (!chosen && !isEmbeddedName(name))) throw noModelConfigured();
    const path = modelPath(name, context);
    if (!existsSync(path)) {
      if (hubModelOf(name)) throw new AgentError('usage', `${name} is not downloaded`, [setupHint(name)]);
      throw new AgentError('usage', `there is no model file ${path}`, ['choose another with: git agent setup local']);
    }
    if (!existsSync(engineEntry))
      throw new AgentError('usage', 'the embedded engine is not installed', [setupHint(name)]);
    return path;
  }

  async function withHost<T>(path: string, work: (host: Host) => Promise<T>): Promise<T> {
    try {
      return await work(hostInDaemon(path, context) ?? hostInProcess(path, context));
    } catch (error) {
      throw asEngineError(error);
    }
  }

  return {
    redact: (text) => text,
    window: async () => context.settings.context ?? PRACTICAL_WINDOW,
    async inspect(name) {
      const path = pathOf(name);
      const model = basename(path, '.gguf');
      const facts = await withHost(path, (host) => host.inspect());
      return { kind: 'embedded', location: path, models: [model], model, ...facts };
    },
    complete: async (prompt, options = {}) => withHost(pathOf(options.model), (host) => host.complete(prompt, options)),
  };
}
