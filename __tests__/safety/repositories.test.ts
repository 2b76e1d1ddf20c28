import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { repository, Sandbox, scratch, testWith } from '../helpers/sandbox';
import { scriptedModel, whole } from '../helpers/server';
import { appending, userState } from '../helpers/state';

const FILE = 'src/a.txt';
const FILES = { [FILE]: 'one\n', 'far/b.txt': 'far\n' };

function cloned(...flags) {
  const origin = repository(FILES).commit({ 'far/b.txt': 'further\n' });
  origin.git('config', 'uploadpack.allowFilter', 'true');
  const clone = new Sandbox();
  clone.git('clone', '-q', ...flags, `file://${origin.root}`, '.');
  return clone;
}

function after(repo, ...commands) {
  for (const command of commands) repo.git(...command.split(' '));
  return repo;
}

const KINDS = {
  'an unborn HEAD': () => repository().write(FILES),
  'a detached HEAD': () => after(repository(FILES), 'checkout -q --detach'),
  'a linked worktree': () => {
    const linked = new Sandbox();
    repository(FILES).git('worktree', 'add', '-q', '--detach', linked.root);
    return linked;
  },
  'a submodule': () => {
    const outer = repository({ 'src/outer.txt': 'outer\n' });
    outer.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', repository(FILES).root, 'inner');
    return new Sandbox(outer.path('inner'));
  },
  'a shallow clone': () => cloned('--depth=1'),
  'a partial clone whose origin is out of reach': () =>
    after(cloned('--filter=blob:none'), 'remote set-url origin /nowhere'),
  'a sparse checkout': () => after(cloned('--sparse'), 'sparse-checkout set --sparse-index src'),
  sha256: () => repository(FILES, { init: ['--object-format=sha256'] }),
  'the middle of a rebase': () => {
    const repo = after(repository(FILES), 'branch other').commit({ 'far/b.txt': 'ours\n' });
    after(repo, 'checkout -q other').commit({ 'far/b.txt': 'theirs\n' });
    expect(() => repo.git('rebase', 'main')).toThrow();
    return repo;
  },
  'a root with spaces and accents': () => {
    const repo = new Sandbox(join(scratch(), 'mon dépôt 日本')).write(FILES);
    return after(repo, 'init -q -b main').commit();
  },
};

/** Runs every step, from list to prune, and gives what `take` left in the file. */
async function workflow(repo, path = FILE) {
  Object.assign(repo.env, (await scriptedModel(appending)).env);
  const before = userState(repo);
  expect(await repo.ok('list', '--name-only')).toBe(path);
  await repo.ok('send', 'Add');
  const { branch, base } = await repo.json('atom');
  expect(repo.raw('diff-tree', '-r', '-z', '--numstat', base, branch)).toBe(`1\t0\t${path}\0`);
  expect(await repo.ok('diff')).toContain('+// done');
  await repo.ok('check', '--check', 'grep -r done src');
  expect(await repo.json('repo')).toMatchObject([{ branch, status: 'passed', files: [path] }]);
  const each = await repo.ok('each', 'Add');
  expect(repo.git('rev-parse', `${each}^{tree}`)).toBe(repo.git('rev-parse', `${branch}^{tree}`));
  expect(userState(repo)).toEqual(before);
  await repo.ok('take', branch);
  expect(userState(repo)).toMatchObject({ index: before.index, head: before.head });
  const committed = repo.show(branch, path);
  expect((await repo.ok('prune', '--all')).split('\n')).toHaveLength(2);
  repo.git('fsck', '--strict');
  return { committed, working: repo.read(path) };
}

const LF = 'one\n// done\n';
const CRLF = 'one\r\n// done\r\n';

test.each(Object.keys(KINDS))('the whole workflow in %s', async (kind) => {
  expect(await workflow(KINDS[kind]())).toEqual({ committed: LF, working: LF });
});

test('the whole workflow on a path with spaces and accents', async () => {
  const path = 'src/dé jà/日本 語.txt';
  expect(await workflow(repository({ [path]: 'one\n' }), path)).toEqual({ committed: LF, working: LF });
});

test.each([
  ['autocrlf', {}, 'one\n', ['config core.autocrlf true', 'config core.safecrlf true'], LF],
  ['eol=crlf', { '.gitattributes': '*.txt text eol=crlf\n' }, 'one\n', [], LF],
  ['autocrlf, with CRLF committed', {}, 'one\r\n', ['config core.autocrlf true'], CRLF],
])('under %s, line endings are kept on both sides', async (_, files, text, commands, committed) => {
  const repo = after(repository({ ...files, [FILE]: text }), ...commands, `rm -qf ${FILE}`, 'reset -q --hard');
  expect(await workflow(repo)).toEqual({ committed, working: CRLF });
});

test('a new file outside a sparse checkout is refused', async () => {
  const repo = KINDS['a sparse checkout']();
  await repo.ok('ruck', '--from', '-', { input: whole('far/new.txt', 'new\n') });
  expect(await repo.agent('atom', '--dir', '.')).toMatchObject({ code: 5, stderr: expect.stringContaining('sparse') });
});

testWith('git-lfs')('LFS files are neither sent nor written, and the rest works', async () => {
  const repo = after(repository(), 'lfs install --local', 'lfs track *.csv').commit({ ...FILES, 'src/d.csv': '1,2\n' });
  expect(await workflow(repo)).toEqual({ committed: LF, working: LF });
  expect(await repo.agent('run', 'Add', 'src/d.csv')).toMatchObject({
    code: 5,
    stderr: expect.stringContaining('filter'),
  });
  await repo.ok('ruck', '--from', '-', { input: whole('src/new.csv', '3,4\n') });
  expect(await repo.agent('atom')).toMatchObject({ code: 5, stderr: expect.stringContaining('filter') });
});

testWith('ssh-keygen')('commits are signed as configured; a missing key makes no branch', async () => {
  const repo = repository(FILES, { env: (await scriptedModel(appending)).env });
  const key = join(scratch(), 'key');
  await repo.sh(`ssh-keygen -q -t ed25519 -N '' -f ${key}; echo "test@example.com $(cat ${key}.pub)" > ${key}.ok`);
  const settings = ['commit.gpgSign true', 'gpg.format ssh', `gpg.ssh.allowedSignersFile ${key}.ok`];
  after(repo, ...[...settings, `user.signingKey ${key}`].map((setting) => `config ${setting}`));
  repo.write({ [FILE]: 'dirty\n' });
  for (const command of ['run', 'each'])
    expect(repo.git('log', '--format=%G?', `main..${await repo.ok(command, 'Add', FILE)}`)).toBe('G\nG');

  repo.git('config', 'user.signingKey', `${key}.missing`);
  expect(await repo.agent('run', 'Add', FILE)).toMatchObject({ code: 2, stderr: expect.stringContaining('missing') });
  expect(repo.branches()).toHaveLength(2);
});

test.each([
  ['the main worktree', () => repository(FILES)],
  ['a linked worktree', KINDS['a linked worktree']],
])("called from a pre-commit hook in %s, it leaves the user's commit alone", async (_, make) => {
  const [repo, hooks] = [make(), new Sandbox()];
  Object.assign(repo.env, (await scriptedModel(appending)).env);
  hooks.write({ 'pre-commit': `#!/bin/sh\ngit agent run --branch made --check 'grep done ${FILE}' Add ${FILE}\n` });
  chmodSync(hooks.path('pre-commit'), 0o755);
  repo.write({ [FILE]: 'mine\n' }).git('config', 'core.hooksPath', hooks.root);
  expect(await repo.sh('git commit -qam Mine', { cwd: 'far' })).toMatchObject({ code: 0 });
  expect(repo.git('show', '--format=%s', '--numstat')).toBe(`Mine\n\n1\t1\t${FILE}`);
  expect(repo.git('status', '--porcelain')).toBe('');
  expect(repo.show('made', FILE)).toBe('mine\n// done\n');
});

test.each(['run', 'each', 'send'])('%s finds a missing identity before it calls the model', async (command) => {
  const model = await scriptedModel(appending);
  const repo = repository(FILES, { env: model.env });
  after(repo, 'config --global --remove-section user', 'config user.useConfigOnly true');
  await repo.ok('list');
  expect(await repo.agent(command, 'Add', ...(command === 'send' ? [] : [FILE]))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('user.email'),
  });
  expect(model.requests).toEqual([]);
});

test('atom commits on what the model saw, though HEAD and the files have moved since', async () => {
  const repo = repository(FILES, { env: (await scriptedModel(appending)).env });
  const head = repo.git('rev-parse', 'HEAD');
  await repo.write({ [FILE]: 'one\nseen\n' }).ok('list');
  await repo.ok('send', 'Add');
  repo.commit({ [FILE]: 'later\none\nseen\n', 'far/b.txt': 'later\n' }).write({ [FILE]: 'latest\none\nseen\n' });
  const { branch, base } = await repo.json('atom');
  expect(repo.git('rev-parse', `${base}^`)).toBe(head);
  expect(repo.show(branch, FILE)).toBe('one\nseen\n// done\n');
  await repo.ok('take', branch);
  expect(repo.read(FILE)).toBe('latest\none\nseen\n// done\n');
});

test('a bare repository is refused with its cause', async () => {
  expect(await repository(undefined, { init: ['--bare'] }).agent('list')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('work tree'),
  });
});
