import { repository } from '../helpers/sandbox';
import { scriptedModel, whole } from '../helpers/server';
import { numbered } from '../helpers/state';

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
