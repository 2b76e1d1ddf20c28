import { repository, Sandbox } from '../helpers/sandbox';
import { scriptedModel, whole } from '../helpers/server';
import { propose } from '../helpers/state';

const FILES = { 'a/x.txt': 'x\n', 'b/y z.txt': 'y\n', 'c/z.txt': 'z\n' };

test('a flag beats a variable, which beats git config; the first that is set replaces the rest', async () => {
  const repo = repository(FILES);
  repo.git('config', '--add', 'agent.dir', 'a');
  repo.git('config', '--add', 'agent.dir', 'b/');
  const env = { GIT_AGENT_DIR: 'c' };
  expect(await repo.ok('list')).toBe('0: a/x.txt\n1: b/y z.txt');
  expect(await repo.ok('list', { env })).toBe('0: c/z.txt');
  expect(await repo.ok('list', '--dir', 'a', { env })).toBe('0: a/x.txt');
  repo.git('config', 'agent.jobs', 'many');
  expect(await repo.agent('list')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/agent.jobs .*'many' \(from .*config\)/),
  });
});

test('outside a repository, help works and the rest says why not; LLM_PATH_CWD acts like -C', async () => {
  const [outside, repo] = [new Sandbox(), repository(FILES)];
  expect(await outside.ok('help')).toContain('usage: git agent COMMAND');
  expect(await outside.ok('-h')).toBe(await outside.ok('help'));
  expect(await outside.ok('list', '-h')).toBe(await outside.ok('help', 'list'));
  for (const args of [['list'], ['send', 'x'], ['bogus']]) {
    const { code, stdout, stderr } = await outside.agent(...args, '--json');
    expect([code, JSON.parse(stdout).error.kind]).toEqual([2, 'usage']);
    expect(stderr).toMatch(/^error: .*(not a git repository|not a git agent command).*\nhint: .*\n$/);
  }
  expect(await outside.ok('root', { env: { LLM_PATH_CWD: repo.path('a') } })).toBe(repo.root);
});

test.each(['true', '007', '"quoted"', '- a list', '--x y', '-1', 'a=b'])(
  'the instruction %j stays text',
  async (text) => {
    const repo = repository(FILES);
    const { messages } = await repo.json('tmpl', '--allow-empty', text);
    expect(messages[1].content).toBe(`<instruction>\n${text}\n</instruction>`);
  },
);

describe('repl', () => {
  test('runs a script, with text that needs no quotes', async () => {
    const model = await scriptedModel(whole('a/x.txt', 'X\n'), 'Because.');
    const repo = repository(FILES);
    const input =
      "\ufeff# a script\r\n/list x.txt\r\n\r\n/send --quiet Don't whisper\n/atom --branch loud Use capitals\nWhy's that?\n/repo\n/e\n/bogus\n";
    const result = await repo.agent('repl', '--url', model.url, { input });
    expect(result).toMatchObject({
      code: 0,
      stdout: '0: a/x.txt\nloud\nBecause.\nbranch.loud.description Use capitals\n',
    });
    expect(model.requests.map(({ messages }) => messages[1].content)).toEqual([
      expect.stringContaining("\nDon't whisper\n"),
      "Why's that?",
    ]);
  });

  test('stops at the first failure, with its exit code', async () => {
    expect(await repository(FILES).agent('repl', { input: '/list nothing\n/root\n' })).toMatchObject({
      code: 1,
      stdout: '',
    });
  });
});

test.each([
  ['git agent ta', 'take '],
  ['git agent take ""', 'good '],
  ['git agent-diff g', 'good '],
  ['git -C . agent run --onto ""', 'good '],
  ['git agent pile drop b', 'b/y\\ z.txt '],
  ['git agent pile add ""', 'a/|b/|c/'],
  ['git-agent send --format w', 'whole '],
  ['git agent run --format = w', 'whole '],
  ['git agent setup ol', 'ollama '],
  ['git-agent-prune --o', '--older-than '],
])('bash completes %s', async (line, expected) => {
  const repo = repository(FILES);
  await propose(repo, { 'b/y z.txt': 'Y\n' }, '--branch', 'good');
  const script = `eval "$(git agent completion bash)"; COMP_WORDS=(${line}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _git_agent; IFS='|'; echo "\${COMPREPLY[*]}"`;
  expect((await repo.start('bash', ['-c', script]).done).stdout).toBe(`${expected}\n`);
});
