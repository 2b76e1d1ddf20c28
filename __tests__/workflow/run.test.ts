import { existsSync } from 'node:fs';
import { repository } from '../helpers/sandbox';
import { scriptedModel, whole } from '../helpers/server';
import { userState } from '../helpers/state';

async function project(...replies) {
  const model = await scriptedModel(...replies);
  const files = { 'src/a.js': 'a\n', 'src/b.js': 'b\n', 'docs/guide.md': 'the guide\n' };
  return { model, repo: repository(files, { env: model.env }) };
}

test('run prints the branch alone, and writes no session file', async () => {
  const { model, repo } = await project(whole('src/a.js', 'A\n'));
  const before = userState(repo);
  const branch = await repo.ok('run', '--with', '../docs', 'Shout', '*.js', { cwd: 'src' });
  expect(repo.branches()).toEqual([branch]);
  expect(model.requests[0].messages[1].content).toMatch(
    /^<file path="docs\/guide.md" read-only="true">[^]*src\/a.js[^]*src\/b.js/,
  );
  expect(existsSync(repo.path('.git/agent/session.json'))).toBe(false);
  expect(await repo.json('run', '--branch', 'loud', 'Shout', 'src/a.js')).toMatchObject({
    branch: 'loud',
    commit: repo.git('rev-parse', 'loud'),
    base: repo.git('rev-parse', 'main'),
    files: ['src/a.js'],
    requests: 1,
    usage: { completionTokens: expect.any(Number), tokensPerSecond: expect.any(Number) },
  });
  expect(userState(repo)).toEqual(before);
});

test('--dry-run prints the patch and makes no branch', async () => {
  const { repo } = await project(whole('src/a.js', 'A\n'));
  expect(await repo.ok('run', '--dry-run', 'Shout', 'src/a.js')).toMatch(/^diff --git a\/src\/a.js[^]*\n-a\n\+A$/);
  expect(repo.branches()).toEqual([]);
});

test.each([
  [['docs/guide.md'], 5],
  [['docs'], 5],
  [['src/none.js'], 2],
  [['*.py'], 1],
  [[], 2],
  [['src/a.js', '--branch', 'main'], 2],
  [['src/a.js', '--tries', '0'], 2],
  [['src/a.js', '--onto', 'main'], 2],
])('run x %j is exit %i before any request', async (args, code) => {
  const { model, repo } = await project('unused');
  expect(await repo.agent('run', 'x', ...args)).toMatchObject({ code, stdout: '' });
  expect([model.requests, repo.branches()]).toEqual([[], []]);
});

test.each([
  ['a file outside the folder', 'docs/new.md'],
  ['a read-only file', 'src/b.js'],
])('a reply that writes %s leaves one [ERROR] branch, with no repair and no further try', async (_, path) => {
  const { model, repo } = await project(whole('src/a.js', 'A\n') + whole(path, 'x\n'));
  expect(await repo.agent('run', '--tries', '3', '--with', 'src/b.js', 'Stray', 'src/a.js')).toMatchObject({
    code: 5,
    stdout: '',
  });
  expect(model.requests).toHaveLength(1);
  expect(await repo.json('repo')).toMatchObject([{ status: 'error', description: '[ERROR]: Stray', files: [] }]);
});

test('a follow-up sees the proposal and its instruction, and diff and take cover the chain', async () => {
  const { model, repo } = await project(whole('src/a.js', 'A\n'), whole('src/b.js', 'B\n'), whole('src/a.js', 'AA\n'));
  const first = await repo.ok('run', 'Shout in a', 'src/a.js');
  const second = await repo.ok('run', '--onto', first, 'And in b', 'src/b.js');
  expect(model.requests[1].messages[1].content).toMatch(/"src\/a.js">\nA\n[^]*Shout in a[^]*And in b/);
  await repo.ok('send', '--onto', second, 'Louder');
  const third = await repo.ok('atom');
  expect(repo.git('log', '--format=%s', `main..${third}`)).toBe('Louder\nAnd in b\nShout in a');
  expect(await repo.ok('diff', '--', '--name-only')).toBe('src/a.js\nsrc/b.js');
  await repo.ok('take', '--last');
  expect([repo.read('src/a.js'), repo.read('src/b.js')]).toEqual(['AA\n', 'B\n']);
});

test('an excluding pathspec holds against a file that the shell has named', async () => {
  const { model, repo } = await project(whole('src/a.js', 'A\n'));
  await repo.ok('run', 'Shout', 'src/a.js', 'src/b.js', ':!src/b.js');
  expect(model.sent()).not.toContain('src/b.js');
});

test('a server that fails in a repair round does not cost the change that applied', async () => {
  const { repo } = await project(whole('src/a.js', 'A\n'), (_, response) => void response.writeHead(400).end('gone'));
  expect(await repo.agent('run', '--check', 'false', 'Shout', 'src/a.js')).toMatchObject({
    code: 6,
    stderr: expect.stringContaining('gone'),
  });
  expect(await repo.json('repo')).toMatchObject([{ status: 'failed', files: ['src/a.js'] }]);
});

test('a follow-up may name a file that the proposal made, and warns of a snapshot and of edits it does not see', async () => {
  const { repo } = await project(
    whole('src/a.js', 'A\n') + whole('src/n.js', 'let n;\n'),
    whole('src/n.js', 'let n = 1;\n'),
  );
  const first = await repo.write({ 'src/a.js': 'dirty\n' }).ok('run', 'Shout', 'src/a.js');
  expect(await repo.agent('run', '--onto', first, 'More', 'src/n.js', 'src/a.js')).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/src\/a.js .*not as in your working tree[^]*snapshot/),
  });
});

test('before the first commit, the branch that HEAD names is refused', async () => {
  const repo = repository(undefined, { env: (await scriptedModel(whole('a.js', 'A\n'))).env }).write({ 'a.js': 'a\n' });
  expect((await repo.agent('run', '--branch', 'main', 'Shout', 'a.js')).code).toBe(2);
  expect(repo.git('for-each-ref')).toBe('');
});
