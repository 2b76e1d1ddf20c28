import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { PROJECT, scratch } from '../__tests__/helpers/sandbox';

type Variables = Record<string, string>;

export interface Running {
  /** Points `git agent` at it. */
  env: Variables;
  stop(): Promise<unknown>;
}

export const GREETING = { 'src/greet.py': 'def greet(name):\n    return "Hello, " + name\n' };
export const RENAME = 'Rename the function greet to welcome.';

export const say = (text: string): void => void process.stderr.write(`${text}\n`);

export function gguf(): string {
  const path = process.env.GIT_AGENT_TEST_GGUF;
  if (path && existsSync(path)) return resolve(path);
  throw new Error('set GIT_AGENT_TEST_GGUF to the path of a chat model in GGUF format');
}

async function freePort(): Promise<number> {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), 'close');
  return port;
}

async function serve(program: string, args: string[], url: string, env: NodeJS.ProcessEnv): Promise<Running> {
  if (spawnSync(program, ['--help']).error) {
    throw new Error(`${program} is not on PATH; conda-forge has it, in the packages llama.cpp and ollama`);
  }
  const child = spawn(program, args, { env, stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  child.stderr.on('data', (text) => (log = (log + text).slice(-2000)));
  const ended = once(child, 'exit');
  while (!(await fetch(`${url}/v1/models`).catch(() => undefined))?.ok) {
    if (child.exitCode !== null || child.signalCode) throw new Error(`${program} ended:\n${log}`);
    await sleep(200);
  }
  return { env: { GIT_AGENT_URL: url }, stop: () => (child.kill(), ended) };
}

export async function llamaServer(file = gguf()): Promise<Running> {
  const port = await freePort();
  const args = ['-m', file, '--host', '127.0.0.1', '--port', `${port}`, '-c', '4096', '--parallel', '1'];
  return serve('llama-server', args, `http://127.0.0.1:${port}`, process.env);
}

async function ollama(): Promise<Running> {
  const home = scratch();
  const url = `http://127.0.0.1:${await freePort()}`;
  const env = {
    ...process.env,
    HOME: home,
    OLLAMA_MODELS: join(home, 'models'),
    OLLAMA_HOST: url,
    OLLAMA_NO_CLOUD: '1',
  };
  writeFileSync(join(home, 'Modelfile'), `FROM ${gguf()}\n`);
  const running = await serve('ollama', ['serve'], url, env);
  const created = spawnSync('ollama', ['create', basename(gguf(), '.gguf')], { cwd: home, env, encoding: 'utf8' });
  if (created.status === 0) return running;
  await running.stop();
  throw new Error(`ollama create failed:\n${created.stderr}`);
}

/** The engine goes into the user's cache, so that it is installed once; no setting changes. */
async function embedded(): Promise<Running> {
  const env = {
    GIT_AGENT_MODEL: gguf(),
    GIT_AGENT_KEEP_ALIVE: '5',
    XDG_CACHE_HOME: process.env.XDG_CACHE_HOME || join(homedir(), '.cache'),
  };
  execFileSync(join(PROJECT, 'bin', 'git-agent'), ['setup', 'local', '--trial'], { env: { ...process.env, ...env } });
  return { env, stop: async () => {} };
}

export const BACKENDS = { embedded, 'llama-server': llamaServer, ollama };
