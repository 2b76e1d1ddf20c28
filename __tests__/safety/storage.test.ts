import { readFileSync, truncateSync } from 'node:fs';
import { repository } from '../helpers/sandbox';
import { scriptedModel, whole } from '../helpers/server';
import { propose, userState } from '../helpers/state';

const SESSION = '.git/agent/session.json';
const MIB = 1024 * 1024;

test.each([
  ['cut short', '{"version":1,"pile":[{"pa', 'damaged'],
  ['empty', '', 'damaged'],
  ['of the wrong shape', '{"version":1,"pile":7}', 'damaged'],
  ['from a newer version', '{"version":99,"heap":[]}', 'newer version'],
])('a session file that is %s is named and kept, until wipe', async (_, text, cause) => {
  const model = await scriptedModel('NO CHANGES');
  const repo = repository({ 'a.txt': 'one\n' }, { env: model.env }).write({ [SESSION]: text });
  for (const args of [['pile'], ['list'], ['send', 'Add'], ['atom']]) {
    expect(await repo.agent(...args)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(`session.json is .*${cause}[^]*git agent wipe`),
    });
  }
  expect(repo.read(SESSION)).toBe(text);
  expect(model.requests).toEqual([]);
  await repo.ok('wipe');
  expect(await repo.ok('list')).toBe('0: a.txt');
});

describe('when writes fail, as on a full disk', () => {
  // Random enough that git cannot compress it under the limit.
  const LONG = Array.from({ length: 600 }, (_, index) => `${Math.sin(index)}\n`).join('');
  const withFilesUpTo1KiB = (repo, command) => repo.sh(`ulimit -f 1; git agent ${command}`);

  test.each(['send --quiet Add', 'run Add a.txt', 'each Add a.txt'])(
    '%s prints the paid-for reply',
    async (command) => {
      const model = await scriptedModel(whole('a.txt', `one\n${LONG}`));
      const repo = repository({ 'a.txt': 'one\n' }, { env: model.env });
      await repo.ok('list');
      const { code, stdout, stderr } = await withFilesUpTo1KiB(repo, command);
      expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
      expect(stderr.includes(LONG)).toBe(true);
      expect(stderr).toMatch(/^error: .*(too large|XFSZ)/im);
      expect(repo.branches()).toEqual([]);
      expect(await repo.ok('pile')).toBe('0: a.txt');
    },
  );

  test('take changes no file', async () => {
    const repo = repository({ 'a.txt': 'one\n', 'b.txt': 'one\n' });
    await propose(repo, { 'a.txt': 'one\ntwo\n', 'b.txt': `one\n${LONG}` });
    const before = userState(repo);
    expect(await withFilesUpTo1KiB(repo, 'take --last')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('none was changed'),
    });
    expect(userState(repo)).toEqual(before);
  });
});

test('a reply that cannot become a commit is kept, and the error says where', async () => {
  const reply = whole('a.txt', 'one\ntwo\n');
  const model = await scriptedModel(() => (repo.git('branch', 'mine'), reply));
  const repo = repository({ 'a.txt': 'one\n' }, { env: model.env });
  const { code, stderr } = await repo.agent('run', '--branch', 'mine', 'Add', 'a.txt');
  expect(code).toBe(2);
  expect(readFileSync(stderr.match(/saved in (.*)/)[1], 'utf8')).toBe(reply);
  expect(repo.git('rev-parse', 'mine')).toBe(repo.git('rev-parse', 'main'));
});

describe('limits', () => {
  test('a file of 64 GiB is refused unread', async () => {
    const repo = repository({ 'a.txt': 'one\n' });
    truncateSync(repo.path('a.txt'), 65_536 * MIB);
    expect(await repo.agent('pile', 'add', 'a.txt')).toMatchObject({
      code: 5,
      stderr: expect.stringContaining('a.txt is larger than 8 MiB'),
    });
  });

  test('a pile over 32 MiB is refused, naming the largest files', async () => {
    const repo = repository().write(Object.fromEntries([...'abcde'].map((name) => [name, 'x\n'.repeat(3.5 * MIB)])));
    await repo.ok('list');
    expect(await repo.agent('tmpl', 'Add')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('more than 32 MiB; the largest are a, b'),
    });
  });

  test.each([
    ['ruck --from -', 4, '16 MiB'],
    ['tmpl --allow-empty --attach - Add', 2, '8 MiB'],
    ['pile add -', 2, '8 MiB'],
  ])('%s stops reading an endless input', async (command, code, limit) => {
    expect(await repository().sh(`git agent ${command} < <(yes)`)).toMatchObject({
      code,
      stderr: expect.stringContaining(limit),
    });
  });
});
