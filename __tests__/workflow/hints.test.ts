import { chmodSync } from 'node:fs';
import { repository } from '../helpers/sandbox';
import { scriptedModel, whole } from '../helpers/server';
import { appending, numbered, propose } from '../helpers/state';

const FILES = { 'src/a.txt': numbered(9), 'src/.env': 'x\n', 'README.md': 'r\n' };
const pasted = (repo, { stderr }, cwd) => repo.sh(stderr.match(/^hint: .*(git agent .*)/m)[1], { cwd });

test('the hint for a secret works in a subfolder', async () => {
  const repo = repository(FILES);
  const refused = await repo.agent('pile', 'add', '.env', { cwd: 'src' });
  expect((await pasted(repo, refused, 'src')).stdout).toBe('0: src/.env\n');
});

test('the hint for a read-only file makes it writable, and adding its folder does not', async () => {
  const repo = repository(FILES);
  await repo.ok('pile', 'add', 'README.md');
  await repo.ok('ruck', '--from', '-', { input: whole('README.md', 'r\ns\n') });
  expect((await repo.json('pile', 'add', '--dir', '.', '*.md'))[0].readOnly).toBe(true);
  await pasted(repo, await repo.agent('atom', '--dir', '.'), 'src');
  expect((await repo.json('pile'))[0].readOnly).toBe(false);
});

test('one hint widens the settings for every refused path', async () => {
  const repo = repository(FILES);
  await repo.ok('ruck', '--from', '-', { input: whole('doc/a.txt', 'a\n') + whole('test/b.txt', 'b\n') });
  const [, flags] = (await repo.agent('atom')).stderr.match(/add (.*), or set/);
  expect((await repo.json('atom', ...flags.split(' '))).files).toEqual(['doc/a.txt', 'test/b.txt']);
});

test('a mended reply applies to what the failed send showed, so a later edit survives', async () => {
  const repo = repository(FILES, { env: (await scriptedModel('No.')).env });
  await repo.ok('list', 'a.txt');
  await repo.ok('tmpl', 'Older');
  expect((await repo.agent('send', 'Change line 5')).stderr).toContain('mend the reply');
  repo.write({ 'src/a.txt': numbered(9, { 1: 'mine' }) });
  await repo.ok('ruck', '--from', '-', { input: whole('src/a.txt', numbered(9, { 5: 'model' })) });
  await repo.ok('take', await repo.ok('atom'));
  expect(repo.read('src/a.txt')).toBe(numbered(9, { 1: 'mine', 5: 'model' }));
  expect(await repo.json('repo')).toMatchObject([{ description: 'Change line 5' }]);
});

const moved = (repo) => repo.commit({ 'src/a.txt': numbered(9, { 5: 'mine' }) });

test.each([
  ['a conflict in take', moved, ['take', 'p'], 6],
  ['a conflict in meld', moved, ['meld', 'p'], 6],
  ['a conflict in take --commit', moved, ['take', '--commit', 'p'], 0],
  ['a path that the proposal lacks', () => {}, ['take', 'p', '--', 'README.md'], 0],
  ['a failed check', () => {}, ['check', '--check', 'false', 'p'], 0],
  ['an unknown proposal', () => {}, ['diff', 'q'], 0],
  ['an unknown command', () => {}, ['tkae'], 0],
  ['a piled file that is gone', (repo) => repo.git('rm', '-q', 'src/a.txt'), ['send', 'x'], 0],
  ['an index past the pile', () => {}, ['path', '7'], 0],
  ['no check', () => {}, ['fix'], 0],
])('the hint after %s works when pasted', async (_, arrange, args, code) => {
  const repo = repository(FILES, { env: (await scriptedModel(appending)).env });
  await propose(repo, { 'src/a.txt': numbered(9, { 5: 'model' }) }, '--branch', 'p');
  arrange(repo);
  const { stderr } = await repo.agent(...args);
  const commands = Array.from(
    stderr.matchAll(/^hint: .*?(git (?:agent|config) .*?)(?: lists .*)?$/gm),
    ([, command]) => command,
  );
  expect(commands).not.toEqual([]);
  for (const command of commands) expect(await repo.sh(command)).toMatchObject({ code });
});

test("both ways out of a commit-msg hook's refusal work, for run and atom", async () => {
  const repo = repository(FILES, { env: { ...(await scriptedModel(appending)).env, GIT_AGENT_HOOKS: 'true' } });
  repo.write({ '.git/hooks/commit-msg': '#!/bin/sh\ngrep -q ^fix: "$1"\n' });
  chmodSync(repo.path('.git/hooks/commit-msg'), 0o755);
  await repo.ok('list', 'a.txt');
  for (const args of [['run', 'Mark', 'src/a.txt'], ['atom']]) {
    for (const index of [0, 1]) {
      await repo.ok('send', 'Mark');
      const flag = (await repo.agent(...args)).stderr.match(/^hint: .*/m)[0].match(/(?<= )-[\w-]+/g)[index];
      expect((await repo.agent(...args, ...(flag === '-m' ? [flag, 'fix: mark'] : [flag]))).code).toBe(0);
    }
  }
});
