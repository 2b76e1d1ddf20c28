// Holds the loaded models of one process, and gives them one request at a time.
import { AgentError, messageOf } from '../../../core/errors';
import type { Completion, Prompt } from '../../../core/model/exchange';
import type { PostOptions } from '../../../effects/post';
import { loadModel, startEngine, type EngineContext, type StartedEngine } from './engine';
import { Runner } from './runner';

export interface ModelFacts {
  window: number;
  grammar: boolean;
}

/** One model file, loaded here or in a daemon. */
export interface Host {
  inspect(): Promise<ModelFacts>;
  complete(prompt: Prompt, options: PostOptions): Promise<Completion>;
}

export const asEngineError = (error: unknown): AgentError =>
  error instanceof AgentError ? error : new AgentError('server', `the embedded engine failed: ${messageOf(error)}`);

// These outlive a command, so that the next one finds the model loaded and its last prompt read.
let started: StartedEngine | undefined;
const runners = new Map<string, Runner>();
let queue: Promise<unknown> = Promise.resolve();

function enqueue<T>(step: () => Promise<T>): Promise<T> {
  const turn = queue.then(step);
  queue = turn.catch(() => undefined);
  return turn;
}

export function hostInProcess(path: string, context: EngineContext): Host {
  async function load(onStage?: PostOptions['onStage']): Promise<Runner> {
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
    async inspect() {
      const runner = await enqueue(load);
      return { window: runner.windowUnder(context), grammar: runner.reasoning !== 'always' };
    },
    complete: (prompt, options) =>
      enqueue(async () => (await load(options.onStage)).complete(prompt, options, context)),
  };
}
