import { event, streamReply, whole } from '../helpers/server';
import { answer, chatServer, delta, edits, expectCommit, expectFailure, KEY, project } from './support';

test('the key command runs through the shell, once', async () => {
  const { url, seen } = await chatServer(edits);
  const repo = project(url, { GIT_AGENT_KEY_COMMAND: `echo ran >> runs; echo ${KEY}; echo a second line` });
  await expectCommit(repo);
  expect(new Set(seen.map(({ headers }) => headers.authorization))).toEqual(new Set([`Bearer ${KEY}`]));
  expect(repo.read('runs')).toBe('ran\n');
});

test('a key command that fails stops the request, and is not quoted', async () => {
  const { url, seen } = await chatServer(edits);
  const repo = project(url, { GIT_AGENT_KEY_COMMAND: `echo ${KEY}; echo ${KEY} >&2; exit 7` });
  expect((await expectFailure(repo, 2, 'exit 7')).stderr).not.toContain(KEY);
  expect(seen).toEqual([]);
});

test('OPENAI_API_KEY goes to OPENAI_BASE_URL and nowhere else', async () => {
  const [own, other] = [await chatServer(edits), await chatServer(edits)];
  const env = { OPENAI_API_KEY: KEY, OPENAI_BASE_URL: own.url };
  await expectCommit(project('', env));
  await expectCommit(project(other.url, env));
  expect(own.chats()[0].headers.authorization).toBe(`Bearer ${KEY}`);
  expect(JSON.stringify(other.seen)).not.toContain(KEY);
});

test.each([
  ['an error', answer(401, { error: { message: `wrong key ${KEY}` } }), 3],
  ['a redirect', answer(302, '', { location: `/login?key=${KEY}` }), 3],
  ['a finish reason', answer(200, event(delta('text', KEY))), 3],
  ['the reply, in pieces', answer(200, [...`see ${KEY}`].map((letter) => event(delta(letter))).join('')), 4],
])('a key echoed in %s is neither printed nor stored', async (_name, handler, code) => {
  const repo = project((await chatServer(handler)).url, { GIT_AGENT_KEY: KEY });
  await repo.ok('list');
  const result = await repo.agent('send', 'Say new');
  expect(result.code).toBe(code);
  expect(result.stdout + result.stderr).not.toContain(KEY.slice(0, 9));
  expect((await repo.sh(`grep -r ${KEY} .git`)).code).toBe(1);
});

test.each(['x', 'ollama'])('the dummy key %s leaves a reply as it is', async (key) => {
  const text = 'const x = ollama.max(x);\n';
  const { url } = await chatServer((response) => streamReply(response, whole('src/a.txt', text)));
  const repo = project(url, { GIT_AGENT_KEY: key });
  expect(repo.show(await repo.ok('run', 'Write it', 'src'), 'src/a.txt')).toBe(text);
});

test('credentials in the URL are sent and never shown', async () => {
  const { url, chats } = await chatServer(answer(401, 'not with p@ss-word'));
  const repo = project(url.replace('//', '//me:p%40ss-word@'));
  const outputs = [await expectFailure(repo, 3, 'not with ***'), await repo.agent('doctor')];
  expect(JSON.stringify(outputs)).not.toContain('ss-word');
  expect(chats()[0].headers.authorization).toBe(`Basic ${btoa('me:p@ss-word')}`);
});

describe('a proxy', () => {
  test('carries a request to another host', async () => {
    const proxy = await chatServer();
    const repo = project('http://model.invalid', { HTTP_PROXY: proxy.url });
    await expectFailure(repo, 3, '404');
    expect(proxy.seen.at(-1).url).toBe('http://model.invalid/v1/chat/completions');
  });

  test('is passed by for loopback', async () => {
    const [proxy, { url }] = [await chatServer(), await chatServer(edits)];
    await expectCommit(project(url, { HTTP_PROXY: proxy.url, ALL_PROXY: proxy.url }));
    expect(proxy.seen).toEqual([]);
  });
});
