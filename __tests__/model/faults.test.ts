import { until } from '../helpers/sandbox';
import { event } from '../helpers/server';
import {
  answer,
  chatServer,
  delta,
  EDIT,
  edits,
  expectCommit,
  expectFailure,
  project,
  recorded,
  run,
  server,
} from './support';

const DONE = 'data: [DONE]\n\n';
const stream = (...events) =>
  answer(200, events.map((value) => (typeof value === 'string' ? value : event(value))).join(''), {
    'content-type': 'text/event-stream',
  });
const AT_ONCE = { 'retry-after': '0' };

describe('a fault gives the words of the server, its exit code and no commit', () => {
  test.each([
    [
      'a nested error',
      answer(400, { error: { message: 'bad thing', type: 'invalid_request_error' } }),
      3,
      '400: bad thing',
    ],
    ['a string error', answer(404, { error: 'template broke' }), 3, 'template broke'],
    ['a flat error', answer(400, { object: 'error', message: 'flat words' }), 3, 'flat words'],
    ['an error in an array', answer(400, [{ error: { code: 400, message: 'array words' } }]), 3, 'array words'],
    ['plain text', answer(400, 'plain words'), 3, 'plain words'],
    ['an error as a 200', answer(200, { error: 'Unexpected endpoint' }), 3, 'Unexpected endpoint'],
    ['a web page as a 200', answer(200, '<html>Sign in</html>'), 3, 'not a chat completion: <html>Sign in'],
    ['a refused key', answer(401, { error: { message: 'who are you' } }), 3, 'GIT_AGENT_KEY'],
    ['no credit', answer(402, { error: { code: 402, message: 'pay up' } }), 3, 'pay up'],
    ["llama-server's overflow", answer(400, recorded('llama-overflow.json')), 3, 'largest files: src/a.txt'],
    ["llama-server's cut-off", stream(recorded('llama-length.sse')), 4, 'cut off'],
    ['a whole edit that ends in length', stream(delta(EDIT, 'length'), DONE), 4, 'cut off'],
    ['an error event', stream(delta(EDIT), { error: { message: 'slot died' } }), 3, 'slot died'],
    ['an error after the finish', stream(delta(EDIT, 'stop'), { error: { message: 'late' } }, DONE), 3, 'late'],
    ['an error field', stream(delta(EDIT), 'error: {"message":"old style"}\n\n'), 3, 'old style'],
    ['no finish reason', stream(delta(EDIT), DONE), 3, 'before the reply was finished'],
    ['an unreadable event', stream(delta(EDIT), 'data: {"choi\n\n', delta('', 'stop')), 3, 'not a chat completion'],
    ['an abort', stream(delta(EDIT, 'abort'), DONE), 3, "'abort'"],
    ['a content filter', stream(delta(EDIT, 'content_filter'), DONE), 4, "'content_filter'"],
    ['an empty reply', stream(delta(null, 'stop'), DONE), 4, 'empty reply'],
    ['an edit only in the reasoning', stream(delta(`<think>${EDIT}</think>`, 'stop')), 4, 'empty reply'],
    ['a dropped stream', (response) => response.write(event(delta(EDIT)), () => response.destroy()), 3, 'dropped'],
    ['a dropped request', (response) => response.destroy(), 3, 'dropped'],
    ['a reply past the limit', stream(...Array(17).fill(delta('x'.repeat(1 << 20)))), 4, '16 MiB'],
  ])('%s', async (_name, handler, code, words) => {
    await expectFailure(project((await chatServer(handler)).url), code, words);
  });

  test.each([
    ['before the headers', () => {}],
    ['in the stream', (response) => response.write(event(delta(EDIT)))],
  ])('silence %s', async (_name, handler) => {
    await expectFailure(project((await chatServer(handler)).url), 3, 'agent.timeout', '--timeout', '0.5');
  });

  test('a redirect, which is not followed', async () => {
    const other = await chatServer(edits);
    const { url } = await chatServer(answer(307, '', { location: `${other.url}/v1/chat/completions` }));
    await expectFailure(project(url), 3, `redirect to ${other.url}`);
    expect(other.seen).toEqual([]);
  });

  test('no model at all', async () => {
    await expectFailure(project(''), 2, 'git agent setup local');
  });
});

describe('a reply that ended properly counts', () => {
  const bytewise = async (response) => {
    for (const byte of Buffer.from(event(delta(`é→😀\n${EDIT}`, 'stop')))) {
      await new Promise((resolve) => response.write(Buffer.of(byte), resolve));
    }
    response.end();
  };

  test.each([
    ['as plain JSON', answer(200, { choices: [{ message: { content: EDIT }, finish_reason: 'stop' }] })],
    ['among comments and empty choices', stream(': keepalive 1/2\n\n', { choices: [] }, delta(EDIT, 'stop'))],
    ['with CRLF, and no last blank line', stream(`: hi\r\n\r\ndata:${JSON.stringify(delta(EDIT, 'stop'))}`)],
    ['a byte at a time', bytewise],
    ['on a stream left open after [DONE]', (response) => response.write(event(delta(EDIT, 'stop')) + DONE)],
    ['after reasoning', stream({ choices: [{ delta: { reasoning_content: 'hm' } }] }, delta(EDIT, 'stop'))],
  ])('%s', async (_name, handler) => {
    await expectCommit(project((await chatServer(handler)).url));
  });

  test('from a server that answers junk on every other path', async () => {
    const { url } = await server({ '/v1/chat/completions': edits }, answer(200, { data: 7, models: 'x', error: 'no' }));
    await expectCommit(project(url));
  });
});

describe('retries', () => {
  test.each([429, 500, 503, 529])('%i passes', async (status) => {
    const { url, chats } = await chatServer(answer(status, 'busy', AT_ONCE), edits);
    await expectCommit(project(url));
    expect(chats()).toHaveLength(2);
  });

  test.each([
    ['429 for ever', answer(429, 'slow down', AT_ONCE), 6, 'slow down'],
    ['500 for ever', answer(500, 'broken', AT_ONCE), 4, 'broken'],
    ['a wait of an hour', answer(429, 'slow down', { 'retry-after': '3600' }), 1, '3600 s'],
    ['a spent quota', answer(429, { error: { message: 'spent', code: 'insufficient_quota' } }), 1, 'spent'],
  ])('are bounded: %s', async (_name, handler, requests, words) => {
    const { url, chats } = await chatServer(handler);
    await expectFailure(project(url), 3, words);
    expect(chats()).toHaveLength(requests);
  });
});

describe('a refused parameter', () => {
  const refuse = (message, more = {}) => answer(400, { error: { message, ...more } });

  test('is renamed or dropped', async () => {
    const { url, chats } = await chatServer(
      refuse('Unsupported parameter', { code: 'unsupported_parameter', param: 'max_tokens' }),
      refuse('Unsupported value', { code: 'unsupported_value', param: 'temperature' }),
      edits,
    );
    const { code, stderr } = await run(project(url), '--max-tokens', '900', '--temperature', '0.1');
    expect({ code, stderr }).toEqual({ code: 0, stderr: expect.stringContaining('refuses a temperature') });
    expect(Object.keys(chats()[2].body).sort()).toEqual([
      'max_completion_tokens',
      'messages',
      'stream',
      'stream_options',
    ]);
    expect(chats()[2].body.max_completion_tokens).toBe(900);
  });

  test('the system role joins the user message', async () => {
    const { url, chats } = await chatServer(answer(404, { error: 'System role not supported' }), edits);
    await expectCommit(project(url));
    const [before, after] = chats().map(({ body }) => body.messages);
    expect(after).toEqual([{ role: 'user', content: `${before[0].content}\n\n${before[1].content}` }]);
  });

  test('is adapted to once', async () => {
    const { url, chats } = await chatServer(refuse('max_tokens is too large'));
    await expectFailure(project(url), 3, 'max_tokens is too large');
    expect(chats().map(({ body }) => 'max_tokens' in body)).toEqual([true, false]);
  });
});

test('Ctrl-C closes the request', async () => {
  let closed = false;
  const { url, chats } = await chatServer((response) => response.on('close', () => (closed = true)));
  const repo = project(url);
  const { child, done } = repo.start('git-agent', ['run', 'Say new', 'src']);
  await until(() => chats().length > 0);
  child.kill('SIGINT');
  expect((await done).code).toBe(130);
  await until(() => closed);
  expect(repo.branches()).toEqual([]);
});

test('escape sequences from a server do not reach the terminal', async () => {
  const { url } = await chatServer(answer(400, { error: 'bad\x1b]0;title\x07 news' }));
  expect((await expectFailure(project(url), 3, 'news')).stderr).not.toContain('\x1b');
});
