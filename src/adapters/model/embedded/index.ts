import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { AgentError, messageOf } from '../../../core/errors';
import { hubModelOf, isEmbeddedName } from '../../../core/model/catalogue';
import { noModelConfigured } from '../../../core/model/explain';
import { memoise } from '../../../core/model/memoise';
import type { Backend } from '../../../effects/configure';
import type { Context } from '../../context';
import { cacheOf, chosenModel, modelPath } from './cache';
import { loadModel, startEngine } from './engine';
import { Runner } from './runner';

const setupHint = (name: string): string => `git agent setup local --model ${name}`;

export async function connectEmbedded(context: Context): Promise<Backend> {
  const { engineEntry } = cacheOf(context);
  const chosen = await chosenModel(context);
  const started = memoise(startEngine);
  const runnerAt = memoise(
    async (path: string) => new Runner(await loadModel(await started(context), path, context.signal), context),
  );
  let queue: Promise<unknown> = Promise.resolve();

  function runnerFor(name = context.settings.model ?? chosen): Promise<Runner> {
    if (!name || (!chosen && !isEmbeddedName(name))) throw noModelConfigured();
    const path = modelPath(name, context);
    if (!existsSync(path)) {
      if (hubModelOf(name)) throw new AgentError('usage', `${name} is not downloaded`, [setupHint(name)]);
      throw new AgentError('usage', `there is no model file ${path}`, ['choose another with: git agent setup local']);
    }
    if (!existsSync(engineEntry))
      throw new AgentError('usage', 'the embedded engine is not installed', [setupHint(name)]);
    return runnerAt(path);
  }

  return {
    redact: (text) => text,
    async inspect(name) {
      const {
        loaded: { path },
        window,
        reasoning,
      } = await runnerFor(name);
      const model = basename(path, '.gguf');
      return { kind: 'embedded', location: path, models: [model], model, window, grammar: reasoning !== 'always' };
    },
    async complete(prompt, options = {}) {
      const runner = await runnerFor(options.model);
      const turn = queue.then(() => runner.complete(prompt, options));
      queue = turn.catch(() => undefined);
      return turn.catch((error: unknown) => {
        throw error instanceof AgentError
          ? error
          : new AgentError('server', `the embedded engine failed: ${messageOf(error)}`);
      });
    },
  };
}
