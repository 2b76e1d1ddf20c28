import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openBackend } from '../../src/adapters/model';
import { resolveSettings } from '../../src/core/settings';
import { repository } from '../helpers/sandbox';
import { event, serve, streamReply, whole } from '../helpers/server';

export const KEY = 'sk-test-4f9a8b7c6d5e4f3a2b1c';
export const EDIT = whole('src/a.txt', 'new\n');

/** What a real server sent. */
export const recorded = (name) => readFileSync(join(__dirname, '..', 'fixtures', 'streams', name), 'utf8');

export const answer =
  (status, body, headers = {}) =>
  (response) =>
    response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));

export const edits = (response) => streamReply(response, EDIT);

export const delta = (content, finish_reason = null) => ({ choices: [{ delta: { content }, finish_reason }] });

/** Answers each path with its handlers in turn, repeating the last; any other path gets `otherwise`. */
export async function server(routes, otherwise = answer(404, 'Not Found')) {
  const seen = [];
  const to = (path) => seen.filter((request) => request.path === path);
  const url = await serve((request, response, body) => {
    const path = request.url.split('?')[0];
    const handlers = [routes[path] ?? otherwise].flat();
    const handle = handlers[Math.min(to(path).length, handlers.length - 1)];
    seen.push({ path, url: request.url, headers: request.headers, body, port: request.socket.remotePort });
    return handle(response, body, request);
  });
  return { url, seen, to, chats: () => to('/v1/chat/completions') };
}

export const chatServer = (...handlers) => server({ '/v1/chat/completions': handlers });

export const events = (...values) => answer(200, values.map(event).join(''), { 'content-type': 'text/event-stream' });
export const refusal = (status, message) => answer(status, { error: { message } });

/** A back end in this process. */
export async function connect({ url }, own = {}) {
  const { settings } = resolveSettings({ flags: {}, env: { GIT_AGENT_URL: url }, config: [] });
  const warnings = [];
  const context = {
    settings: { ...settings, ...own },
    env: { GIT_AGENT_KEY: KEY },
    ui: { warn: (text) => warnings.push(text) },
    signal: new AbortController().signal,
  };
  return Object.assign(await openBackend(context), { warnings });
}

export const project = (url, env = {}, files = {}) =>
  repository({ 'src/a.txt': 'old\n', ...files }, { env: { GIT_AGENT_URL: url, GIT_AGENT_RETRIES: '0', ...env } });

export const run = (repo, ...args) => repo.agent('run', 'Say new', 'src', ...args);

export async function expectCommit(repo, ...flags) {
  expect(repo.show(await repo.ok('run', 'Say new', 'src', ...flags), 'src/a.txt')).toBe('new\n');
}

export async function expectFailure(repo, code, words, ...flags) {
  const result = await run(repo, ...flags);
  expect(result).toMatchObject({ code, stdout: '', stderr: expect.stringContaining(words) });
  expect(repo.branches()).toEqual([]);
  return result;
}
