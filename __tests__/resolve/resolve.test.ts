import { rmSync } from 'node:fs';
import { scriptedModel, serve } from '../helpers/server';
import { userState } from '../helpers/state';
import { diverged, stopAt } from './merging';

const defs = (...names) => names.map((name) => `def ${name}():\n    return "${name}"\n`).join('\n\n');
const [BASE, OURS, THEIRS] = [defs('a'), defs('a', 'b'), defs('a', 'c')].map((text) => ({ 'lib/m.py': text }));
const BOTH = defs('a', 'b', 'c');
const limit = (value) => ({ 'src/limit.py': `LIMIT = ${value}\n` });
const result = async (repo, ...args) => {
  const { code, stdout, stderr } = await repo.agent('resolve', '--json', ...args);
  return { code, stderr, ...JSON.parse(stdout) };
};

test('status leads through a merge with no model, and only take changes a file', async () => {
  const repo = stopAt(diverged({ ...BASE, ...limit(1) }, OURS, THEIRS), 'merge', 'topic');
  const before = userState(repo);
  expect(await repo.json('status')).toMatchObject({
    merge: { operation: 'merge', unmerged: ['lib/m.py'] },
    next: 'git agent resolve',
  });
  expect(await repo.ok('resolve', '--branch', 'mended', '-m', 'Keep both')).toBe('mended');
  expect(userState(repo)).toEqual(before);
  expect(await repo.json('status')).toMatchObject({
    proposals: [{ description: 'Keep both', stale: false }],
    next: 'git agent take mended',
  });
  await repo.ok('take', 'mended');
  expect([repo.read('lib/m.py'), userState(repo).index]).toEqual([BOTH, before.index]);
  await repo.sh((await repo.json('status', { cwd: 'src' })).next, { cwd: 'src' });
  expect(await repo.ok('status')).toMatch(/In progress: git merge, with no conflicts[^]*Next: git merge --continue/);
  expect(await repo.agent('resolve')).toMatchObject({ code: 1, stdout: '' });
});

test.each([
  ['rebase', (repo) => stopAt(repo, '-c', 'merge.conflictStyle=zdiff3', 'rebase', 'topic'), defs('a', 'c', 'b')],
  [
    'cherry-pick with autocrlf',
    (repo) => {
      repo.git('config', 'core.autocrlf', 'true');
      return stopAt(repo, '-c', 'merge.conflictStyle=diff3', 'cherry-pick', 'topic');
    },
    BOTH.replaceAll('\n', '\r\n'),
  ],
  ['revert', (repo) => stopAt(repo.commit(BASE).commit(THEIRS), 'revert', 'HEAD^'), defs('a', 'c', 'b')],
  [
    'stash pop',
    (repo) => {
      repo.commit(BASE).write(THEIRS).git('stash');
      return stopAt(repo.commit(OURS), 'stash', 'pop');
    },
    BOTH,
  ],
])('it works in a %s', async (_, stop, expected) => {
  const repo = stop(diverged(BASE, OURS, THEIRS));
  await repo.ok('take', await repo.ok('resolve'));
  expect(repo.read('lib/m.py')).toBe(expected);
});

test('with the server down it settles what is certain, and names the rest', async () => {
  const url = await serve((request) => request.socket.destroy());
  const others = (n) => ({ 'logo.png': `\0${n}`, '.env': `KEY=${n}\n`, 'gone.txt': `${n}\n`, ...limit(n) });
  const repo = diverged({ ...BASE, ...others(1) }, { ...OURS, ...others(2) }, { ...THEIRS, ...others(3) });
  rmSync(repo.path('gone.txt'));
  stopAt(repo.commit(), 'merge', 'topic');
  const { code, stdout, stderr } = await repo.agent('resolve', '--url', `${url}/v1`, '--check', 'false');
  expect(code).toBe(6);
  for (const said of [
    'src/limit.py:1: left marked',
    'logo.png is binary',
    '.env is a likely secret',
    'gone.txt was deleted on our side',
    'check cannot run',
  ])
    expect(stderr).toContain(said);
  expect(await repo.ok('take', '--name-only', stdout.trim())).toBe('lib/m.py');
  expect(repo.read('src/limit.py')).toContain('<<<<<<<');
}, 30_000);

test('a dropped change is a doubt, and under --strict the hunk stays marked', async () => {
  const model = await scriptedModel('theirs');
  const repo = stopAt(diverged(limit(1), limit(2), limit(3), model.env), 'merge', 'topic');
  const made = await result(repo);
  expect(made).toMatchObject({
    code: 0,
    settled: [{ path: 'src/limit.py', line: 1, by: 'model' }],
    left: [],
    requests: 2,
  });
  expect(made.report.doubts).toMatchObject([
    { path: 'src/limit.py', line: 1, message: expect.stringContaining('our side') },
  ]);
  expect(repo.show(made.branch, 'src/limit.py')).toBe('LIMIT = 3\n');
  expect(model.sent()).toMatch(/ours: Our change.*theirs: Their change/);
  expect(await result(repo, '--strict')).toMatchObject({ code: 6, branch: null, settled: [], left: [{ line: 1 }] });
});

test('the check and the formatter see the whole merge', async () => {
  const model = await scriptedModel('ours');
  const theirs = { ...THEIRS, ...limit(3), 'new.bin': '\0', '.env': 'KEY=1\n' };
  const repo = stopAt(
    diverged({ ...BASE, ...limit(1) }, { ...OURS, ...limit(2) }, theirs, model.env),
    'merge',
    'topic',
  );
  const passed = await result(
    repo,
    '--check',
    'test -f new.bin && grep -q "def c" lib/m.py && ! grep -r "<<<" src lib',
    '--formatter',
    'sed -i s/def\\ b/def\\ B/ {}',
  );
  expect(passed).toMatchObject({ code: 0, status: 'passed', files: ['lib/m.py', 'src/limit.py'] });
  expect([repo.show(passed.branch, 'lib/m.py'), repo.show(passed.branch, 'src/limit.py')]).toEqual([
    BOTH.replace('def b', 'def B'),
    'LIMIT = 2\n',
  ]);
  expect(repo.git('ls-tree', '--name-only', passed.branch)).toBe('lib\nnew.bin\nsrc');
  expect(await result(repo, '--check', 'false')).toMatchObject({ code: 6, status: 'failed' });
});

test('the file policy holds, and a PATH narrows the work', async () => {
  const model = await scriptedModel('ours');
  const version = (n) => ({ ...limit(n), '.github/workflows/ci.yml': `timeout: ${n}\n` });
  const repo = stopAt(diverged(version(1), version(2), version(3), model.env), 'merge', 'topic');
  expect(await result(repo, '.github/workflows/ci.yml')).toMatchObject({ code: 5 });
  expect(await result(repo, '--mask', '*.js')).toMatchObject({ code: 6, branch: null, requests: 0 });
  const dry = await repo.agent('resolve', '--dry-run', 'limit.py', { cwd: 'src' });
  expect(dry).toMatchObject({ code: 0, stdout: expect.stringContaining('-LIMIT = 3') });
  expect([repo.branches(), model.sent().includes('timeout')]).toEqual([['topic'], false]);
});

test('a resolution with a finding is marked again', async () => {
  const model = await scriptedModel('```\necho((1)\n```');
  const version = (n) => ({ 'a.swift': `echo(${n})\n` });
  const repo = stopAt(diverged(version(1), version(2), version(3), model.env), 'merge', 'topic');
  const left = [{ line: 1, reason: expect.stringContaining('never closed') }];
  expect(await result(repo)).toMatchObject({ code: 6, branch: null, left });
});
