// Sends requests to the daemon that holds a model, and starts it where there is none.
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, rmSync, statSync } from 'node:fs';
import { createConnection, type Socket } from 'node:net';
import { hostname } from 'node:os';
import { dirname, join } from 'node:path';
import type { MessageConnection } from 'vscode-languageserver-protocol';
import { codeOf, messageOf, ServerUnusable } from '../../../../core/errors';
import type { Completion } from '../../../../core/model/exchange';
import type { Stage } from '../../../../effects/post';
import type { Context } from '../../../context';
import { cacheOf } from '../cache';
import type { Host } from '../host';
import { channelOver, notify, valueOf, type Answer, type Call, type CompleteCall } from './protocol';

/** The limit of macOS, which is the lowest. */
const LONGEST_SOCKET_PATH = 103;

/** Requests that overlap share one start. */
const starting = new Map<string, Promise<void>>();

const scriptOf = ({ packageRoot }: Context): string => join(packageRoot, 'dist', 'daemon.js');

/** A changed model file, another build or another machine with the same home gets its own daemon. */
export function socketFor(model: string, context: Context): string {
  const files = [model, scriptOf(context)].map((file) => [file, statSync(file).size, statSync(file).mtimeMs]);
  const hash = createHash('sha256').update(JSON.stringify([hostname(), files]));
  return join(cacheOf(context).sockets, hash.digest('hex').slice(0, 12));
}

async function connect(path: string): Promise<Socket> {
  const socket = createConnection(path);
  await once(socket, 'connect');
  return socket.on('error', () => socket.destroy());
}

/** The daemon holds none of the command's pipes, so a pipeline ends when the command does. */
async function start(socket: string, model: string, context: Context): Promise<void> {
  const cwd = dirname(socket);
  mkdirSync(cwd, { recursive: true, mode: 0o700 });
  const child = spawn(process.execPath, [scriptOf(context), socket, model], {
    cwd,
    env: { ...context.env, XDG_CACHE_HOME: dirname(cacheOf(context).root) },
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  await Promise.race([once(child.stdout, 'data'), once(child, 'exit')]);
  child.stdout.destroy();
  child.unref();
}

/** Undefined where the model is to stay in this process. */
export function hostInDaemon(model: string, context: Context): Host | undefined {
  const { keepAlive, context: window, effort, maxTokens, speculate, temperature } = context.settings;
  if (keepAlive === 0 || process.platform === 'win32') return undefined;
  const path = socketFor(model, context);
  if (Buffer.byteLength(path) > LONGEST_SOCKET_PATH) return undefined;
  const call: Call = { keepAlive, settings: { context: window, effort, maxTokens, speculate, temperature } };

  async function reach(): Promise<Socket> {
    try {
      return await connect(path);
    } catch (error) {
      if (!starting.has(path)) {
        // A daemon that was killed leaves its socket behind.
        if (codeOf(error) === 'ECONNREFUSED') rmSync(path, { force: true });
        starting.set(
          path,
          start(path, model, context).finally(() => starting.delete(path)),
        );
      }
      await starting.get(path);
      return connect(path);
    }
  }

  /** Closing the connection cancels the request. */
  async function send<T>(
    method: string,
    params: Call | CompleteCall,
    listen?: (channel: MessageConnection, socket: Socket) => void,
  ): Promise<Answer<T>> {
    let socket: Socket | undefined;
    const close = (): void => void socket?.destroy();
    context.signal.addEventListener('abort', close);
    try {
      socket = await reach();
      const channel = await channelOver(socket);
      context.signal.throwIfAborted();
      listen?.(channel, socket);
      channel.listen();
      return await channel.sendRequest(method, params);
    } catch (error) {
      throw new ServerUnusable(`the process that holds the model has ended: ${messageOf(error)}`, [
        'to load the model in the command itself, which may show the cause, give --keep-alive 0',
      ]);
    } finally {
      context.signal.removeEventListener('abort', close);
      close();
    }
  }

  return {
    inspect: async () => valueOf(await send('inspect', call)),
    async complete(prompt, { attempt, onStage, onText, onReasoning, isEnough }) {
      let [text, hasEnough] = ['', false];
      const answer = await send<Completion>('complete', { ...call, prompt, attempt }, (channel, socket) => {
        channel.onNotification('stage', ({ value }: { value: Stage }) => onStage?.(value));
        channel.onNotification('reasoning', ({ value }: { value: string }) => onReasoning?.(value));
        channel.onNotification('text', ({ value }: { value: string }) => {
          if (hasEnough) return;
          text += value;
          onText?.(value);
          hasEnough = isEnough?.() ?? false;
          if (hasEnough) notify(socket, channel, 'enough');
        });
      });
      // The daemon may have written on before it heard that this was enough.
      return { ...valueOf(answer), ...(hasEnough && { text, cutOff: false }) };
    },
  };
}
