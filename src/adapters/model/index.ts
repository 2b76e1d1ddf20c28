// The `post` effect: opens a server or the embedded engine on first use.
import { setMaxListeners } from 'node:events';
import { AgentError } from '../../core/errors';
import { SMALL_WINDOW } from '../../core/model/window';
import { asksForThought } from '../../core/model/dialects';
import type { Backend } from '../../effects/configure';
import type { Post } from '../../effects/post';
import type { Context } from '../context';

const DESKTOP_SERVERS = ['ollama', 'llama.cpp', 'lmstudio', 'mlx'];

export async function openBackend(context: Context): Promise<Backend> {
  const { url } = context.settings;
  if (!url) return (await import('./embedded')).connectEmbedded(context);
  return (await import('./server')).connectServer(url, context);
}

/** After an abort, reports the interruption in place of whatever error it caused. */
export async function interruptible<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  try {
    signal.throwIfAborted();
    return await work();
  } catch (error) {
    throw signal.aborted ? new AgentError('interrupted', 'interrupted') : error;
  }
}

export function createPost(given: Context): Post {
  const stop = new AbortController();
  const context = { ...given, signal: AbortSignal.any([given.signal, stop.signal]) };
  // Each request under way listens for the abort, and agent.jobs may be more than Node's ten.
  setMaxListeners(0, context.signal);
  let opening: Promise<Backend> | undefined;
  const opened = (): Promise<Backend> => (opening ??= openBackend(context));

  /** Undefined where the back end cannot be reached. */
  const askBackend = <T>(ask: (backend: Backend) => Promise<T>): Promise<T | undefined> =>
    interruptible(context.signal, async () => {
      try {
        return await ask(await opened());
      } catch (error) {
        if (error instanceof AgentError && !context.signal.aborted) return undefined;
        throw error;
      }
    });

  return {
    complete: (prompt, options) =>
      interruptible(context.signal, async () => (await opened()).complete(prompt, options)),
    abort: () => stop.abort(),
    window: async (model) =>
      context.settings.context ??
      askBackend(async (backend) => (backend.window ? backend.window() : (await backend.inspect(model)).window)),
    modelName: () => askBackend(async (backend) => (await backend.inspect()).model),
    async takesGrammar() {
      const { constrain, effort } = context.settings;
      const isHeld = constrain && !asksForThought(effort);
      return isHeld && ((await askBackend(async (backend) => (await backend.inspect()).grammar)) ?? false);
    },
    async readsFast() {
      const { url, context: window } = context.settings;
      // Who asks for a large window has the machine for it.
      if (!url || (window ?? 0) > SMALL_WINDOW) return !!url;
      const kind = await askBackend(async (backend) => (await backend.inspect()).kind);
      return kind !== undefined && !DESKTOP_SERVERS.includes(kind);
    },
  };
}
