// The back end that runs a model in this process, one request at a time.
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { AgentError, messageOf } from '../../../core/errors';
import { hubModelOf, isEmbeddedName } from '../../../core/model/catalogue';
import { noModelConfigured } from '../../../core/model/explain';
import type { Backend } from '../../../effects/configure';
import type { PostOptions } from '../../../effects/post';
import type { Context } from '../../context';
import { cacheOf, chosenModel, modelPath } from './cache';
import { loadModel, startEngine, type StartedEngine } from './engine';
import { Runner } from './runner';

/** What finding and the rules plan for. A larger prompt that the user names is still sent. */
const PRACTICAL_WINDOW = 8192;

const setupHint = (name: string): string => `git agent setup local --model ${name}`;

// These outlive a command, so that each line of a repl finds the model loaded and its last prompt read.
let started: StartedEngine | undefined;
const runners = new Map<string, Runner>();
let queue: Promise<unknown> = Promise.resolve();

function enqueue<T>(step: () => Promise<T>): Promise<T> {
  const turn = queue.then(step);
  queue = turn.catch(() => undefined);
  return turn;
}

export async function connectEmbedded(context: Context): Promise<Backend> {
  const { engineEntry } = cacheOf(context);
  const chosen = await chosenModel(context);

  async function runnerFor(name = context.settings.model ?? chosen, onStage?: PostOptions['onStage']): Promise<Runner> {
    if (!name || (!chosen && !isEmbeddedName(name))) throw noModelConfigured();
    const path = modelPath(name, context);
    if (!existsSync(path)) {
      if (hubModelOf(name)) throw new AgentError('usage', `${name} is not downloaded`, [setupHint(name)]);
      throw new AgentError('usage', `there is no model file ${path}`, ['choose another with: git agent setup local']);
    }
    if (!existsSync(engineEntry))
      throw new AgentError('usage', 'the embedded engine is not installed', [setupHint(name)]);
    const known = runners.get(path);
    if (known) return known;
    onStage?.({ name: 'loading' });
    started ??= await startEngine(context);
    const runner = new Runner(
      await loadModel(started, path, context.signal, (fraction) => onStage?.({ name: 'loading', fraction })),
    );
    runners.set(path, runner);
    return runner;
  }

  return {
    redact: (text) => text,
    window: async () => context.settings.context ?? PRACTICAL_WINDOW,
    async inspect(name) {
      const runner = await enqueue(() => runnerFor(name));
      const { path } = runner.loaded;
      const model = basename(path, '.gguf');
      const [window, grammar] = [runner.windowUnder(context), runner.reasoning !== 'always'];
      return { kind: 'embedded', location: path, models: [model], model, window, grammar };
    },
    complete: (prompt, options = {}) =>
      enqueue(async () => (await runnerFor(options.model, options.onStage)).complete(prompt, options, context)).catch(
        (error: unknown) => {
          throw error instanceof AgentError
            ? error
            : new AgentError('server', `the embedded engine failed: ${messageOf(error)}`);
        },
      ),
  };
}
