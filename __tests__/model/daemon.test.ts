import { once } from 'node:events';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { cacheOf } from '../../src/adapters/model/embedded/cache';
import { hostInDaemon, socketFor } from '../../src/adapters/model/embedded/daemon/client';
import { createDaemon } from '../../src/adapters/model/embedded/daemon/server';
import { AgentError, ServerUnusable } from '../../src/core/errors';
import { shortCache } from '../helpers/cache';
import { PROJECT, repository } from '../helpers/sandbox';

const PROMPT = { system: '', user: 'a\u2028b', parts: [] };
const usage = { promptTokens: 1, completionTokens: 1, seconds: 1 };

function contextWith(settings, signal = new AbortController().signal, cache = shortCache()) {
  return { env: { XDG_CACHE_HOME: cache }, packageRoot: PROJECT, settings: { keepAlive: 1, ...settings }, signal };
}

async function served(hostFor, context = contextWith({})) {
  fs.mkdirSync(cacheOf(context).sockets, { recursive: true });
  const daemon = createDaemon(hostFor).listen(socketFor(__filename, context));
  await once(daemon, 'listening');
  return { host: hostInDaemon(__filename, context), closed: once(daemon, 'close') };
}

test('a reply streams through the daemon, which gets only the settings of the engine and ends when idle', async () => {
  const seen = [];
  const { host, closed } = await served(
    (settings) => ({
      async complete(prompt, { attempt, onStage, onText }) {
        seen.push(settings, attempt);
        onStage({ name: 'reading' });
        onText(prompt.user);
        return { text: prompt.user, cutOff: true, usage };
      },
    }),
    contextWith({ temperature: 0.5, keyCommand: 'secret' }),
  );
  const hear = (value) => seen.push(value);
  const completion = await host.complete(PROMPT, { attempt: 2, onStage: hear, onText: hear });
  expect(completion).toEqual({ text: PROMPT.user, cutOff: true, usage });
  expect(seen).toEqual([{ temperature: 0.5 }, 2, { name: 'reading' }, PROMPT.user]);
  await closed;
});

test('a reply ends where the command had enough', async () => {
  const { host, closed } = await served(() => ({
    async complete(_, { onText, isEnough }) {
      for (; !isEnough(); await sleep(5)) ['a', 'b'].forEach((text) => onText(text));
      return { text: 'abab', cutOff: true, usage };
    },
  }));
  expect(await host.complete(PROMPT, { isEnough: () => true })).toEqual({ text: 'a', cutOff: false, usage });
  await closed;
});

test.each([new AgentError('reply', 'empty', ['a hint']), new ServerUnusable('cannot load', ['a hint'])])(
  'error %# keeps its class, kind and hints',
  async (error) => {
    const { host, closed } = await served(() => ({ inspect: () => Promise.reject(error) }));
    const caught = await host.inspect().catch((thrown) => thrown);
    expect([caught.constructor, caught.message, { ...caught }]).toEqual([
      error.constructor,
      error.message,
      { ...error },
    ]);
    await closed;
  },
);

test('an interrupted command stops the work in the daemon', async () => {
  const stop = new AbortController();
  let work;
  const { host, closed } = await served(
    (_, signal) => ({
      complete() {
        work = signal;
        stop.abort();
        return once(signal, 'abort');
      },
    }),
    contextWith({}, stop.signal),
  );
  await expect(host.complete(PROMPT, {})).rejects.toThrow();
  await closed;
  expect(work.aborted).toBe(true);
});

test('the model stays in the command with no keep-alive, or where no socket fits', () => {
  expect(hostInDaemon(__filename, contextWith({ keepAlive: 0 }))).toBeUndefined();
  expect(hostInDaemon(__filename, contextWith({}, undefined, `/tmp/${'x'.repeat(99)}`))).toBeUndefined();
});

test('commands share one private daemon, and replace one that was killed', async () => {
  const env = { XDG_CACHE_HOME: shortCache(), GIT_AGENT_MODEL: 'm.gguf', GIT_AGENT_KEEP_ALIVE: '60' };
  const { engine, engineEntry, sockets } = cacheOf({ env });
  fs.mkdirSync(engine, { recursive: true });
  fs.writeFileSync(engineEntry, 'export const getLlama = () => { throw new Error(`pid ${process.pid}`); };');
  const repo = repository({ 'm.gguf': '' }, { env });
  const pid = async () => Number(/pid (\d+)/.exec((await repo.agent('ask', 'Why?')).stderr)[1]);
  const first = await pid();
  expect(await pid()).toBe(first);
  expect(fs.statSync(sockets).mode & 0o777).toBe(0o700);
  process.kill(first, 'SIGKILL');
  const next = await pid();
  process.kill(next);
  expect(next).not.toBe(first);
});

test('doctor tries the configured file, not the name that it shows for it', async () => {
  const context = contextWith({});
  const { engineEntry, sockets } = cacheOf(context);
  const repo = repository(
    { 'mine.gguf': '' },
    { env: { ...context.env, GIT_AGENT_MODEL: 'mine.gguf', GIT_AGENT_KEEP_ALIVE: '60' } },
  );
  fs.mkdirSync(sockets, { recursive: true });
  fs.writeFileSync(engineEntry, '');
  const daemon = createDaemon(() => ({
    inspect: async () => ({ window: 4096, grammar: true }),
    complete: async () => ({ text: 'OK', model: 'mine', cutOff: false, usage }),
  })).listen(socketFor(repo.path('mine.gguf'), context));
  const outcome = await repo.agent('doctor');
  daemon.close();
  expect(outcome).toMatchObject({ code: 0, stdout: expect.stringContaining('mine answered') });
});
