// Answers commands on a Unix socket, until none has come for their agent.keepAlive.
import { createServer, type Server, type Socket } from 'node:net';
import type { EngineSettings } from '../engine';
import type { Host } from '../host';
import { answerOf, channelOver, notify, type Call, type CompleteCall } from './protocol';

/** How long it waits for the command that started it. */
const FIRST_WAIT_SECONDS = 30;

export function createDaemon(hostFor: (settings: EngineSettings, signal: AbortSignal) => Host): Server {
  let [open, keepAlive] = [0, FIRST_WAIT_SECONDS];
  const closeLater = (): NodeJS.Timeout => setTimeout(() => server.close(), keepAlive * 1000).unref();
  let timer = closeLater();

  async function serve(socket: Socket): Promise<void> {
    const gone = new AbortController();
    open += 1;
    clearTimeout(timer);
    socket.on('error', () => socket.destroy());
    socket.on('close', () => {
      gone.abort();
      if ((open -= 1) === 0) timer = closeLater();
    });
    const hostOf = (call: Call): Host => {
      keepAlive = call.keepAlive;
      return hostFor(call.settings, gone.signal);
    };
    const channel = await channelOver(socket);
    const forward = (method: string) => (value: unknown) => notify(socket, channel, method, value);
    let isEnough = false;
    channel.onNotification('enough', () => void (isEnough = true));
    channel.onRequest('inspect', (call: Call) => answerOf(hostOf(call).inspect()));
    channel.onRequest('complete', (call: CompleteCall) =>
      answerOf(
        hostOf(call).complete(call.prompt, {
          attempt: call.attempt,
          isEnough: () => isEnough,
          onStage: forward('stage'),
          onText: forward('text'),
          onReasoning: forward('reasoning'),
        }),
      ),
    );
    channel.listen();
  }

  const server = createServer((socket) => void serve(socket).catch(() => socket.destroy()));
  return server;
}
