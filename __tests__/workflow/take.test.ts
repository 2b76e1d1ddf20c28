import { chmodSync, existsSync, readdirSync, renameSync, statSync, symlinkSync } from 'node:fs';
import { repository, scratch } from '../helpers/sandbox';
import { whole } from '../helpers/server';
import { numbered, propose, userState } from '../helpers/state';

const start = () => repository({ 'a.txt': numbered(9), 'old/b.txt': 'b\n' });

test('take merges with further edits to the same file, and leaves the index and HEAD', async () => {
  const repo = start().write({ 'a.txt': numbered(9, { 1: 'before' }) });
  const branch = await propose(repo, {
    'a.txt': numbered(9, { 1: 'before', 5: 'model' }),
    'old/b.txt': null,
    'new/c.txt': 'c\n',
  });
  repo.write({ 'a.txt': numbered(9, { 1: 'before', 7: 'after' }) });
  chmodSync(repo.path('a.txt'), 0o750);
  const { index, head, main } = userState(repo);
  expect(await repo.ok('take', branch)).toBe('0: a.txt\n1: new/c.txt\n2: old/b.txt');
  expect(repo.read('a.txt')).toBe(numbered(9, { 1: 'before', 5: 'model', 7: 'after' }));
  expect([repo.read('new/c.txt'), existsSync(repo.path('old')), statSync(repo.path('a.txt')).mode & 0o777]).toEqual([
    'c\n',
    false,
    0o750,
  ]);
  expect(userState(repo)).toMatchObject({ index, head, main });
  expect(await repo.json('take', branch)).toMatchObject({ branch, files: [] });
});

test('a conflict writes nothing, unless markers are asked for', async () => {
  const repo = start();
  const branch = await propose(repo, { 'a.txt': numbered(9, { 5: 'model' }), 'c.txt': 'c\n' });
  const before = userState(repo.write({ 'a.txt': numbered(9, { 5: 'mine' }) }));
  expect(await repo.agent('take', branch)).toMatchObject({
    code: 6,
    stdout: '',
    stderr: expect.stringContaining('a.txt has changed'),
  });
  expect(userState(repo)).toEqual(before);
  expect((await repo.agent('take', '--conflicts', branch)).code).toBe(6);
  expect(repo.read('a.txt')).toContain(`<<<<<<< yours\nmine\n=======\nmodel\n>>>>>>> ${branch}\n`);
  expect(repo.read('c.txt')).toBe('c\n');
});

test.each([
  ['over an untracked file', (repo) => repo.write({ 'new/c.txt': 'mine\n' })],
  ['over an empty untracked file', (repo) => repo.write({ 'new/c.txt': '' })],
  ['through a linked folder', (repo, outside) => symlinkSync(outside, repo.path('new'))],
  ['beneath a file', (repo) => repo.write({ new: 'mine\n' })],
  ['a deletion of edited work', (repo) => repo.write({ 'old/b.txt': 'edited\n' })],
  [
    'through a linked file',
    (repo) => {
      renameSync(repo.path('a.txt'), repo.path('real.txt'));
      symlinkSync('real.txt', repo.path('a.txt'));
    },
  ],
])('take never writes %s', async (_, arrange) => {
  const [repo, outside] = [start(), scratch()];
  await propose(repo, { 'a.txt': numbered(9, { 5: 'model' }), 'old/b.txt': null, 'new/c.txt': 'c\n' });
  arrange(repo, outside);
  const before = userState(repo);
  expect((await repo.agent('take', '--conflicts', '--last')).code).toBe(6);
  expect([userState(repo), readdirSync(outside)]).toEqual([before, []]);
});

test.each([[[]], [['']], [['main']], [['nope']], [['--last', 'good']]])('take %j does nothing', async (args) => {
  const repo = start();
  await propose(repo, { 'c.txt': 'c\n' }, '--branch', 'good');
  expect((await repo.agent('take', ...args)).code).toBe(2);
  expect(existsSync(repo.path('c.txt'))).toBe(false);
});

test.each([
  ['changes the same line again', { 'a.txt': numbered(9, { 5: 'again' }), 'c.txt': 'c\nd\n' }],
  ['takes the change back', { 'a.txt': numbered(9) }],
])('after take, a follow-up that %s merges from there', async (_, files) => {
  const repo = start();
  const first = await propose(repo, { 'a.txt': numbered(9, { 5: 'model' }), 'c.txt': 'c\n' });
  await repo.ok('take', first);
  await repo.ok('tmpl', '--onto', first, 'More');
  await repo.ok('ruck', '--from', '-', {
    input: Object.entries(files)
      .map((file) => whole(...file))
      .join(''),
  });
  repo.write({ 'a.txt': numbered(9, { 1: 'mine', 5: 'model' }) });
  await repo.ok('take', await repo.ok('atom'));
  expect(repo.read('a.txt')).toBe(files['a.txt'].replace('line 1', 'mine'));
  expect(repo.read('c.txt')).toBe(files['c.txt'] ?? 'c\n');
});

test('under core.fileMode=false, the mode on disk is no conflict', async () => {
  const repo = start();
  repo.git('config', 'core.fileMode', 'false');
  chmodSync(repo.path('a.txt'), 0o755);
  await repo.ok('take', await propose(repo, { 'a.txt': null }));
  expect(existsSync(repo.path('a.txt'))).toBe(false);
});

test("diff --json gives a plain patch, whatever git's config says", async () => {
  const repo = start();
  repo.git('config', 'diff.noprefix', 'true');
  expect((await repo.json('diff', await propose(repo, { 'c.txt': 'c\n' }))).patch).toContain('+++ b/c.txt');
});

test('take and meld honour merge attributes as cherry-pick does', async () => {
  const each = (text) => ({ 'union.txt': text, 'driven.txt': text });
  const repo = repository({ ...each('a\n'), '.gitattributes': 'union.txt merge=union\ndriven.txt merge=both\n' });
  repo.git('config', 'merge.both.driver', '(echo %P; cat %B) >> %A');
  const branch = await propose(repo, each('a\nmodel\n'));
  repo.commit(each('a\nmine\n'));
  const melded = await repo.ok('meld', branch);
  await repo.ok('take', branch);
  const taken = repo.git('diff');
  repo.git('reset', '--hard');
  repo.git('cherry-pick', branch);
  expect(repo.read('union.txt')).toBe('a\nmine\nmodel\n');
  expect([taken, repo.git('diff', 'HEAD', melded)]).toEqual([repo.git('diff', 'HEAD~', 'HEAD'), '']);
});

test('a file marked -merge is not merged by lines', async () => {
  const repo = start().commit({ '.gitattributes': 'a.txt -merge\n' });
  const branch = await propose(repo, { 'a.txt': numbered(9, { 1: 'model' }) });
  const { code, stderr } = await repo.write({ 'a.txt': numbered(9, { 9: 'mine' }) }).agent('take', branch);
  expect([code, stderr]).toEqual([6, expect.stringContaining('merge attribute')]);
});

test('outside a sparse cone, the hint is a command after which take works', async () => {
  const repo = start();
  const branch = await propose(repo, { 'old/b.txt': 'new\n' });
  repo.git('sparse-checkout', 'set', 'other');
  await repo.sh(/git sparse-checkout .*/.exec((await repo.agent('take', branch)).stderr)[0]);
  await repo.ok('take', branch);
  expect(repo.read('old/b.txt')).toBe('new\n');
});

test('take repeats the doubts of the proposal', async () => {
  const repo = start();
  const branch = await propose(repo, { 'c.txt': 'c\n' });
  const file = `.git/agent/reports/${repo.git('rev-parse', branch)}.json`;
  const stored = JSON.parse(repo.read(file));
  stored.report.doubts = [{ gate: 'names', path: 'c.txt', line: 1, message: 'c is unknown' }];
  const { stdout, stderr } = await repo.write({ [file]: JSON.stringify(stored) }).agent('take', '--json', branch);
  expect([JSON.parse(stdout).report, stderr]).toEqual([stored.report, 'c.txt:1: warning: c is unknown\n']);
});
