import { chmodSync } from 'node:fs';
import { repository } from '../helpers/sandbox';
import { scriptedModel, whole } from '../helpers/server';
import { propose } from '../helpers/state';

const start = () => repository({ 'a.txt': 'a\n', 'b.txt': 'b\n' });

test('the commit has the identity, the instruction and the trailers', async () => {
  const model = await scriptedModel(whole('a.txt', 'A\n'));
  const repo = start();
  repo.git('config', 'agent.branchPrefix', 'ai/');
  await repo.ok('list', 'a.txt');
  await repo.ok('send', 'Shout\nand mean it', { env: model.env });
  const { branch, commit, base, files } = await repo.json('atom', 'Use capitals');
  expect(branch).toMatch(/^ai\/\d{8}-/);
  expect([commit, base, files]).toEqual([repo.git('rev-parse', branch), repo.git('rev-parse', 'main'), ['a.txt']]);
  expect(repo.git('log', '-1', '--format=%an <%ae>%n%B', branch).split('\n').slice(0, -1)).toEqual([
    'Test <test@example.com>',
    'Use capitals',
    '',
    'Shout',
    'and mean it',
    '',
    'Agent-Model: scripted',
    `Agent-Base: ${base}`,
    `Agent-Branch: ${branch}`,
  ]);
  const report = { check: null, findings: [], doubts: [], caveats: [] };
  expect(await repo.json('repo')).toEqual([
    {
      branch,
      commit,
      base,
      files,
      description: 'Use capitals',
      status: 'ready',
      stale: false,
      model: 'scripted',
      report,
    },
  ]);
  expect(repo.git('for-each-ref', '--format=%(refname)')).toBe(`refs/heads/${branch}\nrefs/heads/main`);
});

test('the same ruck gives the same branch, also in parallel; a deleted one is made again', async () => {
  const repo = start();
  const branch = await propose(repo, { 'a.txt': 'A\n' });
  expect(repo.git('log', '-1', '--format=%s', branch)).toBe('Change a.txt');
  expect(await repo.ok('atom', 'Other words')).toBe(branch);
  repo.git('branch', '-D', branch);
  const again = await Promise.all([1, 2, 3, 4].map(() => repo.ok('atom')));
  expect(repo.branches()).toEqual([...new Set(again)]);
  expect(repo.branches()).toHaveLength(1);
});

test.each(['main', 'main/x', 'a..b', 'x y', '-x', 'HEAD', 'x.lock', ''])('--branch %j is refused', async (name) => {
  const repo = start();
  const main = repo.git('rev-parse', 'main');
  await expect(propose(repo, { 'a.txt': 'A\n' }, `--branch=${name}`)).rejects.toThrow('exited 2');
  expect(repo.git('for-each-ref', '--format=%(objectname)')).toBe(main);
});

test('dirty and untracked piled files go into a snapshot, and no others', async () => {
  const repo = start().write({ 'a.txt': 'mine\n', 'b.txt': 'not piled\n', 'new.txt': 'new\n' });
  repo.git('update-index', '--assume-unchanged', 'a.txt');
  await repo.ok('list', 'a.txt', 'new.txt');
  await repo.ok('ruck', '--from', '-', { input: whole('a.txt', 'mine\nmore\n') });
  const { stdout, stderr } = await repo.agent('atom', '--json');
  const { base, commit } = JSON.parse(stdout);
  expect(stderr).toContain('snapshot of your uncommitted a.txt, new.txt');
  expect(repo.git('diff', '--name-status', 'main', base)).toBe('M\ta.txt\nA\tnew.txt');
  expect(repo.git('diff', '--numstat', base, commit)).toBe('1\t0\ta.txt');
  expect(await repo.ok('diff', '--', '--numstat')).toBe('1\t0\ta.txt');
});

test('modes and line endings survive, through a rename too', async () => {
  const repo = repository().write({ 'run.sh': 'echo 1\n', 'old.sh': 'echo 2\n', 'dos.txt': '\ufeffa\r\nb' });
  for (const file of ['run.sh', 'old.sh']) chmodSync(repo.path(file), 0o755);
  await repo.commit().ok('list');
  const input = [whole('run.sh', 'echo 3\n'), whole('dos.txt', 'a\nB\n'), '*** Rename File: old.sh -> new.sh\n'].join(
    '\n',
  );
  await repo.ok('ruck', '--from', '-', { input });
  const branch = await repo.ok('atom');
  expect(repo.git('ls-tree', '--format=%(objectmode) %(path)', branch)).toBe(
    '100644 dos.txt\n100755 new.sh\n100755 run.sh',
  );
  expect(repo.show(branch, 'dos.txt')).toBe('\ufeffa\r\nB');
});

test('no hook runs, but commit-msg under agent.hooks', async () => {
  const repo = start();
  const hook = (name, script) => {
    repo.write({ [`.git/hooks/${name}`]: `#!/bin/sh\n${script}\n` });
    chmodSync(repo.path(`.git/hooks/${name}`), 0o755);
  };
  hook('pre-commit', 'exit 1');
  hook('commit-msg', 'grep -q ^feat: "$1" || { echo start with feat: >&2; exit 1; }; echo "Change-Id: I1" >> "$1"');
  await propose(repo, { 'a.txt': 'A\n' }, 'Plain');
  await expect(propose(repo, { 'a.txt': 'B\n' }, '--hooks', 'Plain')).rejects.toThrow(/exited 6[^]*start with feat:/);
  const branch = await repo.ok('atom', '--hooks', 'feat: shout');
  expect(repo.git('log', '-1', '--format=%(trailers:key=Change-Id)', branch)).toBe('Change-Id: I1');
  expect((await repo.ok('repo', '--name-only')).split('\n')).toEqual(repo.branches());
});

test.each([
  ['/home/me/models/small.gguf', 'small.gguf'],
  ['vendor/small', 'vendor/small'],
])('the model %s is recorded as %s', async (model, recorded) => {
  const repo = repository({ 'a.txt': 'a\n' });
  await repo.ok('ruck', '--model', model, '--from', '-', { input: 'b.txt\n```\nb\n```\n' });
  await repo.ok('atom');
  expect(await repo.json('repo')).toMatchObject([{ model: recorded }]);
});
