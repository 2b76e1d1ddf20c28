import { repository, Sandbox, scratch } from '../helpers/sandbox';
import { numbered, propose, userState } from '../helpers/state';

const start = () => repository({ 'a.txt': numbered(9), 'b.txt': 'b\n' });
const line = (repo, number, text, name) =>
  propose(repo, { 'a.txt': numbered(9, { [number]: text }) }, '--branch', name, `Line ${number}`);

describe('meld', () => {
  test('stacks proposals on a HEAD that has moved', async () => {
    const repo = start();
    await line(repo, 1, 'one', 'p1');
    await line(repo, 9, 'nine', 'p9');
    const before = userState(repo.commit({ 'a.txt': numbered(9, { 5: 'five' }) }));
    const branch = await repo.ok('meld', 'p9', 'p1', 'p9');
    expect(repo.git('log', '--format=%s', `main..${branch}`)).toBe('Line 1\nLine 9');
    expect(repo.show(branch, 'a.txt')).toBe(numbered(9, { 1: 'one', 5: 'five', 9: 'nine' }));
    expect((await repo.json('repo')).at(-1)).toMatchObject({
      branch,
      base: repo.git('rev-parse', 'main'),
      description: 'Line 9; Line 1',
    });
    expect(userState(repo)).toEqual(before);
  });

  test.each([
    ['the same line', { 'a.txt': numbered(9, { 1: 'x' }) }, { 'a.txt': numbered(9, { 1: 'y' }) }, 'a.txt'],
    ['a change and a deletion', { 'b.txt': 'B\n' }, { 'b.txt': null }, 'b.txt'],
    ['a file and a folder', { 'c.d': 'x\n' }, { 'c.d/e.txt': 'y\n' }, 'c.d/e.txt'],
    ['a folder and a file', { 'c.d/e.txt': 'y\n' }, { 'c.d': 'x\n' }, 'c.d'],
    ['letter case', { 'c.txt': 'x\n' }, { 'C.txt': 'y\n' }, 'C.txt'],
  ])('a conflict over %s names both and creates nothing', async (_, first, second, path) => {
    const repo = start();
    await propose(repo, first, '--branch', 'p');
    await propose(repo, second, '--branch', 'q');
    expect(await repo.agent('meld', 'p', 'q')).toMatchObject({
      code: 6,
      stdout: '',
      stderr: expect.stringContaining(`q conflicts with p: ${path} `),
    });
    expect(repo.branches()).toEqual(['p', 'q']);
  });

  test('leaves a snapshot behind', async () => {
    const repo = start().write({ 'a.txt': numbered(9, { 1: 'private' }) });
    const branch = await repo.ok('meld', await propose(repo, { 'a.txt': numbered(9, { 1: 'private', 9: 'model' }) }));
    expect(repo.show(branch, 'a.txt')).toBe(numbered(9, { 9: 'model' }));
    expect(repo.git('log', '-p', branch)).not.toContain('private');
  });
});

describe('prune', () => {
  test('deletes refused proposals, and merged ones however they were merged', async () => {
    const repo = start();
    await expect(propose(repo, { 'llm/x.txt': 'x\n' })).rejects.toThrow('exited 5');
    const [refused] = repo.branches();
    await propose(repo, { 'b.txt': 'B\n' }, '--branch', 'forwarded');
    await line(repo, 1, 'one', 'taken');
    await line(repo, 5, 'five', 'waiting');
    repo.git('merge', '-q', 'forwarded');
    repo.commit({ 'a.txt': numbered(9, { 1: 'one', 9: 'mine' }) });
    expect((await repo.json('repo')).map(({ status }) => status)).toEqual(['error', 'merged', 'merged', 'ready']);
    const expected = [refused, 'forwarded', 'taken'].map((name) => `${repo.git('rev-parse', name)} ${name}`).join('\n');
    expect(await repo.ok('prune', '--dry-run')).toBe(expected);
    expect(await repo.ok('prune')).toBe(expected);
    expect(repo.branches()).toEqual(['waiting']);
    expect(repo.git('config', '--get-regexp', '^branch')).toBe('branch.waiting.description Line 5');
  });

  test('deletes more when told to', async () => {
    const repo = start();
    for (const name of ['failing', 'named', 'young']) await line(repo, 1, name, name);
    await repo.agent('check', '--check', 'false', 'failing');
    await repo.ok('prune', '--failed', '--older-than', '7d', 'named');
    expect(repo.branches()).toEqual(['young']);
    expect((await repo.agent('prune', '--older-than', 'soon')).code).toBe(2);
    await repo.ok('prune', '--older-than', '0s');
    expect(repo.branches()).toEqual([]);
  });

  test("spares the user's branches and commits, even with --all", async () => {
    const repo = start();
    await expect(propose(repo, { 'llm/x.txt': 'x\n' })).rejects.toThrow('exited 5');
    const [refused] = repo.branches();
    for (const name of ['built-on', 'amended', 'checked-out']) await line(repo, 1, name, name);
    repo.git('branch', 'copy', 'amended');
    repo.git('branch', 'mine');
    repo.git('config', 'branch.mine.description', '[ERROR]: mine');
    for (const name of [refused, 'built-on']) {
      repo.git('checkout', '-q', name);
      repo.commit({ 'mine.txt': 'mine\n' });
    }
    repo.git('checkout', '-q', 'amended');
    repo.write({ 'b.txt': 'mine\n' }).git('commit', '-qa', '--amend', '--no-edit');
    repo.git('checkout', '-q', 'checked-out');
    const before = repo.git('for-each-ref');
    expect(await repo.ok('prune', '--all')).toBe('');
    for (const name of repo.branches()) expect((await repo.agent('prune', name)).code).toBe(2);
    expect(repo.git('for-each-ref')).toBe(before);
  });
});

test('after a push and a fetch, repo, diff, take and meld work in the other clone', async () => {
  const [author, remote, other] = [start(), scratch(), new Sandbox()];
  author.git('clone', '-q', '--bare', '.', remote);
  other.git('clone', '-q', remote, '.');
  await line(author, 1, 'one', 'ai/p1');
  author.write({ 'b.txt': 'uncommitted\n' });
  await author.ok('pile', 'add', 'b.txt');
  await author.ok('ruck', '--from', '-', { input: 'c.txt\n```\nc\n```\n' });
  await author.ok('atom', '--branch', 'p2', 'Add c');
  author.git('push', '-q', remote, 'ai/p1', 'p2');
  other.git('fetch', '-q');

  expect(await other.ok('repo')).toBe('branch.origin/ai/p1.description Line 1\nbranch.origin/p2.description Add c');
  expect(await other.ok('diff', 'p2', '--', '--name-only')).toBe('c.txt');
  const melded = await other.ok('meld', 'origin/ai/p1', 'origin/p2');
  expect(other.git('diff', '--name-only', 'main', melded)).toBe('a.txt\nc.txt');
  await other.ok('take', 'origin/p2');
  expect([other.read('b.txt'), other.read('c.txt')]).toEqual(['b\n', 'c\n']);
  other.git('merge', '-q', '--ff-only', 'origin/ai/p1');
  expect(await other.ok('repo', '--name-only')).toBe(`origin/ai/p1\norigin/p2\n${melded}`);
  await other.ok('prune', '--all');
  expect(await other.ok('repo', '--name-only')).toBe('origin/ai/p1\norigin/p2');
});

test('a proposal that only takes back uncommitted lines is not merged until they are committed without them', async () => {
  const repo = repository({ 'a.txt': numbered(9) }).write({ 'a.txt': `${numbered(9, { 1: 'mine' })}DEBUG\n` });
  const branch = await propose(repo, { 'a.txt': numbered(9, { 1: 'mine' }) });
  expect(await repo.ok('prune')).toBe('');
  await repo.ok('take', branch);
  expect(await repo.commit().ok('prune')).toContain(branch);
});

test.each([
  ['is being rebased', 'GIT_SEQUENCE_EDITOR="sed -i.old s/pick/edit/" git rebase -i main', 1],
  [
    'was amended, and reset to that',
    'git commit --amend --no-edit --date=@1000000000; git commit --allow-empty -m x; git reset --hard @~; git switch main',
    1,
  ],
  ['has no reflog', 'git switch main; rm -r .git/logs', 0],
])('prune --all and a proposal that %s', async (_, script, left) => {
  const repo = repository({ 'a.txt': 'a\n' });
  repo.git('switch', '-q', await propose(repo, { 'c.txt': 'c\n' }));
  expect((await repo.sh(script)).code).toBe(0);
  await repo.ok('prune', '--all');
  expect(repo.branches()).toHaveLength(left);
});
