import { createServer } from 'node:net';
import { Sandbox, scratch } from '../helpers/sandbox';
import { streamReply } from '../helpers/server';
import { answer, KEY, project, server } from './support';

const saysOk = (response) => streamReply(response, 'OK');
const offering = (ids, chat = saysOk) =>
  server({
    '/v1/models': answer(200, { data: ids.map((id) => ({ id, context_length: 9000 })) }),
    '/v1/chat/completions': chat,
  });
const agentConfig = (box, scope = '--global') =>
  box
    .git('config', scope, '--list')
    .split('\n')
    .filter((line) => line.startsWith('agent.'));

async function closedPort() {
  const listener = createServer();
  await new Promise((resolve) => listener.listen(0, '127.0.0.1', resolve));
  const { port } = listener.address();
  await new Promise((resolve) => listener.close(resolve));
  return `http://127.0.0.1:${port}`;
}

describe('setup', () => {
  test('tests a server and replaces the previous choice, outside a repository too', async () => {
    const { url, chats } = await offering(['only']);
    const box = new Sandbox(scratch(), { GIT_AGENT_KEY: KEY });
    box.git('config', '--global', 'agent.model', 'previous');
    expect(await box.ok('setup', url)).toBe(`only answers at ${url}/v1, with a window of 9000 tokens`);
    expect(agentConfig(box)).toEqual(['agent.model=only', `agent.url=${url}`]);
    expect(chats().map(({ body }) => body.model)).toEqual(['only']);
  });

  test('offers several models, and takes the one named', async () => {
    const { url } = await offering(['one', 'two']);
    const repo = project('');
    expect(await repo.agent('setup', url)).toMatchObject({ code: 2, stderr: expect.stringContaining('one, two') });
    await repo.ok('setup', url, '--model', 'two', '--repo', '--key-command', 'echo a | tr a b');
    expect(agentConfig(repo, '--local')).toEqual([
      `agent.url=${url}`,
      'agent.model=two',
      'agent.keycommand=echo a | tr a b',
    ]);
    expect(agentConfig(repo)).toEqual([]);
  });

  test.each([
    ['a server that refuses', 3, async () => [(await offering(['m'], answer(401, 'no'))).url]],
    ['a server that is down', 3, async () => [await closedPort()]],
    ['a key in the URL', 2, async () => [`${(await offering(['m'])).url}?key=${KEY}`]],
    ['a key in the command', 2, async () => [(await offering(['m'])).url, '--key-command', `echo ${KEY}`]],
    ['an unknown name', 2, async () => ['olama']],
    ['no argument', 2, async () => []],
    ['--trial', 0, async () => [(await offering(['m'])).url, '--trial']],
  ])('writes nothing for %s', async (_name, code, args) => {
    const box = new Sandbox();
    const result = await box.agent('setup', ...(await args()));
    expect(result.code).toBe(code);
    expect(result.stderr).not.toContain(KEY);
    expect(agentConfig(box)).toEqual([]);
  });

  test('warns of a variable that outranks what it wrote', async () => {
    const [old, next] = [await offering(['m']), await offering(['m'])];
    expect((await project(old.url).agent('setup', next.url)).stderr).toContain('GIT_AGENT_URL names another server');
  });
});

describe('doctor', () => {
  const statuses = ({ checks }) => checks.map(({ name, status }) => `${name} ${status}`);

  test('shows each origin, and no key', async () => {
    const repo = project((await offering(['m'])).url, { GIT_AGENT_KEY_COMMAND: `echo ${KEY}` });
    repo.git('config', 'agent.jobs', '7');
    const report = await repo.json('doctor', '--format', 'edit');
    expect(report.settings).toEqual(
      expect.arrayContaining([
        { key: 'agent.format', value: 'edit', origin: '--format' },
        { key: 'agent.retries', value: 0, origin: 'GIT_AGENT_RETRIES' },
        { key: 'agent.jobs', value: 7, origin: expect.stringContaining('.git/config') },
        { key: 'agent.timeout', value: 600, origin: 'default' },
      ]),
    );
    expect(statuses(report)).toEqual(['identity ok', 'server ok', 'model ok', 'window ok']);
    expect(JSON.stringify(report) + (await repo.ok('doctor'))).not.toContain(KEY);
  });

  test('warns of an unknown window', async () => {
    const { url } = await server({ '/v1/chat/completions': saysOk });
    expect(statuses(await project(url).json('doctor'))).toContain('window warning');
  });

  test.each([
    [/failed +server +no model/, 2, async () => ''],
    [/failed +server +cannot reach/, 3, closedPort],
    [/failed +model +.*not found/, 3, async () => (await offering(['m'], answer(404, 'model not found'))).url],
  ])('reports %s', async (line, code, url) => {
    expect(await project(await url()).agent('doctor')).toMatchObject({ code, stdout: expect.stringMatching(line) });
  });

  test('names a model that was still thinking at the cap', async () => {
    const { url } = await offering(['m'], answer(400, { error: { message: 'model output limit was reached' } }));
    expect(await project(url).ok('doctor', '--model', 'm')).toMatch(/ok +model +m answered/);
  });

  test('reports a missing identity', async () => {
    const repo = project((await offering(['m'])).url);
    expect(await repo.agent('doctor', { env: { GIT_COMMITTER_NAME: '' } })).toMatchObject({
      code: 2,
      stdout: expect.stringMatching(/failed +identity/),
    });
  });
});
