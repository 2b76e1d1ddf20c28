import { chmodSync, existsSync } from 'node:fs';
import { inCommandLines, placesFor, spellingIn } from '../../src/core/text/search-path';
import { repository } from '../helpers/sandbox';
import { scriptedModel } from '../helpers/server';
import { appending, numbered, propose } from '../helpers/state';

test.each([
  ['prune --all --dry-run=y', 'true or false'],
  ['take --check x p', 'skipped'],
  ['atom --check x', 'skipped'],
  ['send --check x text', 'skipped'],
  ['meld --formatter x p', 'skipped'],
])('%s is exit 2', async (line, words) => {
  expect(await repository().agent(...line.split(' '))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(words),
  });
});

test('a flag that would be ignored is named, and one that is used is not', async () => {
  const { code, stderr } = await repository({ 'a.txt': 'a\n' }).agent('list', '--model', 'm', '--dir', '.');
  expect([code, stderr]).toEqual([0, 'warning: list ignores --model\n']);
});

test('ask --model outranks agent.askModel, and a log in another encoding is attached', async () => {
  const model = await scriptedModel('Yes.');
  const repo = repository({ 'build.log': Buffer.from('caf\xe9 failed\n', 'latin1') }, { env: model.env });
  repo.git('config', 'agent.askModel', 'small');
  await repo.ok('ask', '--model', 'large', '--attach', 'build.log', 'Why');
  expect([model.requests[0].model, model.sent()]).toEqual(['large', expect.stringContaining('caf\ufffd failed')]);
});

test('pile add makes a read-only file writable, also from a list', async () => {
  const repo = repository({ 'src/a.txt': 'a\n' });
  await repo.ok('pile', 'add', '--read-only', 'src/a.txt');
  expect(await repo.json('pile', 'add', '-', { input: 'src/a.txt\n' })).toMatchObject([{ readOnly: false }]);
});

test.each(['GIT_ICASE_PATHSPECS', 'GIT_LITERAL_PATHSPECS', 'GIT_GLOB_PATHSPECS'])(
  '%s and diff.context=0 change no result',
  async (name) => {
    const repo = repository(
      { 'src/a.txt': numbered(9) },
      { env: { ...(await scriptedModel(appending)).env, [name]: '1' } },
    );
    repo.git('config', 'diff.context', '0');
    const { patch } = await repo.json('diff', await repo.ok('run', 'Mark', 'src'));
    expect(patch).toContain(' line 7\n');
  },
);

test('under ulimit -v it works or says why, without a stack trace', async () => {
  const repo = repository({ 'src/a.js': 'let a;\n' }, { env: (await scriptedModel(appending)).env });
  const { code, stderr } = await repo.sh('ulimit -v 4000000; git agent run Mark src');
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(code === 0 || /^error: /m.test(stderr)).toBe(true);
});

test('a failure of git has its own kind', async () => {
  const repo = repository({ 'src/a.txt': 'a\n' });
  const branch = await propose(repo, { 'src/a.txt': 'b\n' });
  repo.write({ '.git/index': 'junk' });
  expect(JSON.parse((await repo.agent('take', '--json', branch)).stdout).error.kind).toBe('git');
});

test("a program in the repository's folder never runs in place of sh", async () => {
  const repo = repository({ 'src/a.txt': 'a\n', sh: '#!/bin/sh\nexit 0\n' });
  chmodSync(repo.path('sh'), 0o755);
  const branch = await propose(repo.commit(), { 'src/a.txt': 'b\n' });
  const env = { PATH: `.:${repo.env.PATH}` };
  await repo.ok('check', '--check', `touch ${repo.path('.git/ran')}`, branch, { env });
  expect(existsSync(repo.path('.git/ran'))).toBe(true);
});

test("on Windows only PATH's absolute folders count, and git's own sh comes first", () => {
  const env = { Path: '.;bin;;C:\\Windows\\;"C:\\Program Files\\Git\\cmd"' };
  expect(placesFor('git', env, true)).toEqual(['C:\\Windows\\git.exe', 'C:\\Program Files\\Git\\cmd\\git.exe']);
  expect(placesFor('sh', env, true)[0]).toBe('C:\\Program Files\\Git\\bin\\sh.exe');
  expect([spellingIn(env, 'PATH', true), spellingIn(env, 'PATH', false)]).toEqual(['Path', 'PATH']);
});

test('long paths are divided among command lines that Windows takes', () => {
  const paths = Array.from({ length: 300 }, (_, at) => `${'folder/'.repeat(40)}${at}`);
  const lines = inCommandLines(paths);
  expect([lines.flat(), lines.every((line) => line.join('" "').length < 32_000)]).toEqual([paths, true]);
});
