import { chmodSync, existsSync } from 'node:fs';
import { repository, Sandbox, scratch, until } from '../helpers/sandbox';
import { scriptedModel, whole } from '../helpers/server';
import { appending, killGroup, numbered, propose, userState } from '../helpers/state';

const FILES = { 'src/a.txt': numbered(30), 'src/b.txt': numbered(5) };
const CHANGE = { 'src/a.txt': numbered(30, { 10: 'ten', 20: 'twenty' }), 'src/b.txt': numbered(5, { 1: 'one' }) };

async function proposed(change = CHANGE) {
  const repo = repository(FILES);
  await propose(repo, change, '--branch', 'p', 'Spell some numbers');
  return repo;
}

function hook(repo, name, script) {
  repo.write({ [`.git/hooks/${name}`]: `#!/bin/sh\n${script}\n` });
  chmodSync(repo.path(`.git/hooks/${name}`), 0o755);
}

describe('take --commit', () => {
  test('commits just the change, through the hooks, and keeps staged and dirty work apart', async () => {
    const repo = await proposed();
    repo.write({ 'src/a.txt': numbered(30, { 1: 'staged' }), 'new.txt': 'x\n' }).git('add', '.');
    repo.write({ 'src/a.txt': numbered(30, { 1: 'staged', 30: 'dirty' }) });
    hook(repo, 'commit-msg', 'grep -q ten src/a.txt && echo "Hooked: yes" >> "$1"');
    expect(await repo.ok('take', '--commit', '--trailer', 'Assisted-by: {model}', 'p')).toMatch(
      /^\[main \w{7}\] Spell some numbers$/,
    );
    expect(repo.git('log', '-1', '--format=%B')).toBe('Spell some numbers\n\nAssisted-by: unknown\nHooked: yes');
    expect(repo.git('diff', 'HEAD', 'p')).toBe('');
    const changed = (...flags) => repo.git('diff', ...flags).match(/^\+\w+$/gm);
    expect([changed('--cached'), changed()]).toEqual([['+x', '+staged'], ['+dirty']]);
    expect((await repo.agent('take', '--commit', 'p')).code).toBe(1);
  });

  test.each([
    ['a hook refuses', (repo) => hook(repo, 'pre-commit', 'exit 1')],
    ['signing fails', (repo) => repo.sh('git config commit.gpgsign true; git config gpg.program false')],
    [
      'staged work is on the same line',
      (repo) => repo.sh('sed -i.old s/line.10/x/ src/a.txt; git add src/a.txt; mv src/a.txt.old src/a.txt'),
    ],
    [
      'a merge is in progress',
      (repo) =>
        repo.sh(
          'git switch -qc side; git commit -q --allow-empty -m x; git switch -q main; git merge --no-ff --no-commit side',
        ),
    ],
    ['a rebase is in progress', (repo) => repo.sh('git rebase -x false --root || true')],
  ])('changes nothing where %s', async (_, arrange) => {
    const repo = await proposed();
    await arrange(repo);
    const before = userState(repo);
    expect([(await repo.agent('take', '--commit', 'p')).code, userState(repo)]).toEqual([6, before]);
  });

  test.each(['SIGTERM', 'SIGKILL'])(
    'ended by %s in a hook, it has changed nothing or can be run again',
    async (signal) => {
      const repo = await proposed();
      hook(repo, 'pre-commit', 'test -e .git/slept && exit; touch .git/slept; sleep 60');
      const running = repo.start('git', ['agent', 'take', '--commit', 'p']);
      await until(() => existsSync(repo.path('.git/slept')));
      killGroup(running, signal);
      expect((await running.done).stderr).toContain('run the same command again');
      expect(repo.git('status', '--porcelain') === '').toBe(signal === 'SIGTERM');
      await repo.ok('take', '--commit', 'p');
      expect([repo.git('status', '--porcelain'), repo.git('diff', 'HEAD', 'p')]).toEqual(['', '']);
    },
  );

  const FORMAT = 'sed -i.old s/ten/TEN/ src/a.txt; rm src/a.txt.old';
  const changedLines = (repo, ...args) => repo.git('diff', ...args).match(/^\+\w+$/gm);

  test.each([
    ['formats and adds', `${FORMAT}; git add -A`, '+TEN'],
    ['moves a line of yours and adds', '(echo dirty; grep -v dirty src/a.txt) > t; mv t src/a.txt; git add -u', '+ten'],
    [
      'formats only the staged version',
      'git update-index --cacheinfo 100644,$(git show :src/a.txt | sed s/ten/TEN/ | git hash-object -w --stdin),src/a.txt',
      '+TEN',
    ],
  ])('where a hook %s, your lines stay staged or dirty as they were', async (_, script, line) => {
    const repo = await proposed();
    repo.write({ 'src/a.txt': numbered(30, { 3: 'staged' }) }).git('add', '.');
    repo.write({ 'src/a.txt': numbered(30, { 3: 'staged', 30: 'dirty' }), 'notes.txt': 'mine\n' });
    hook(repo, 'pre-commit', script);
    await repo.ok('take', '--commit', 'p');
    expect([changedLines(repo, 'HEAD~', 'HEAD'), changedLines(repo, '--cached'), changedLines(repo)]).toEqual([
      [line, '+twenty', '+one'],
      ['+staged'],
      ['+dirty'],
    ]);
  });

  test('keeps the bits of index entries', async () => {
    const repo = await proposed();
    repo.git('update-index', '--skip-worktree', 'src/a.txt');
    repo.git('update-index', '--assume-unchanged', 'src/b.txt');
    await repo.ok('take', '--commit', 'p');
    expect([repo.git('ls-files', '-v'), repo.git('diff', 'HEAD', 'p')]).toEqual(['S src/a.txt\nh src/b.txt', '']);
  });

  test('after Ctrl-C in post-commit, the files and the index agree with the new HEAD', async () => {
    const repo = await proposed();
    hook(repo, 'pre-commit', `${FORMAT}; git add -u`);
    hook(repo, 'post-commit', 'touch .git/slept; sleep 60');
    const running = repo.start('git', ['agent', 'take', '--commit', 'p']);
    await until(() => existsSync(repo.path('.git/slept')));
    killGroup(running, 'SIGINT');
    await running.done;
    expect([repo.git('status', '--porcelain'), repo.show('HEAD', 'src/a.txt')]).toEqual([
      '',
      expect.stringContaining('TEN'),
    ]);
  });

  const MAIN = `${'# filler\n'.repeat(9)}def main(x):\n    return x\n`;
  const HELPER = 'def slugify(x):\n    return x\n';
  test.each([
    ['in the same file', { 'src/app.py': HELPER + MAIN }, ''],
    ['in an untracked file', { 'src/text.py': HELPER }, 'from text import slugify\n'],
    ['by an import', { 'src/app.py': `from slug import slugify\n${MAIN}` }, ''],
  ])('refuses a change that uses a name you define %s, until you commit that', async (_, work, imports) => {
    const repo = repository({ 'src/app.py': MAIN }).write(work);
    const text = imports + repo.read('src/app.py').replace(/return x\n$/, 'return slugify(x)\n');
    const branch = await propose(repo, { 'src/app.py': text });
    const before = userState(repo);
    const { code, stderr } = await repo.agent('take', '--commit', branch);
    expect([code, stderr, userState(repo)]).toEqual([6, expect.stringContaining('would use slugify'), before]);
    await repo.commit().write({ 'src/scratch.py': HELPER }).ok('take', '--commit', branch);
  });

  test('--last does not commit an older proposal after a run that failed', async () => {
    const model = await scriptedModel(whole('src/b.txt', numbered(5, { 2: 'two' })));
    const repo = await proposed();
    expect((await repo.agent('run', 'Spell two', 'src/none.txt', { env: model.env })).code).not.toBe(0);
    const { code, stderr } = await repo.agent('take', '--commit', '--last', '-m', 'Spell two');
    expect([code, stderr, repo.git('log', '--format=%s')]).toEqual([
      1,
      expect.stringContaining('take --commit p'),
      'Start',
    ]);
    await repo.ok('run', 'Spell two', 'src/b.txt', { env: model.env });
    await repo.ok('take', '--commit', '--last', '-m', 'Spell two');
    expect(changedLines(repo, 'HEAD~')).toEqual(['+two']);
  });

  test('carries a rename, a deletion and a mode into a linked worktree with CRLF files', async () => {
    const repo = repository({ ...FILES, 'src/c.sh': 'c\n' });
    await repo.ok('list');
    const mode = 'diff --git a/src/c.sh b/src/c.sh\nold mode 100644\nnew mode 100755\n';
    await repo.ok('ruck', '--from', '-', {
      input: `*** Move File: src/a.txt -> src/z.txt\n*** Delete File: src/b.txt\n\n${mode}`,
    });
    await repo.ok('atom', '--branch', 'p');
    const linked = new Sandbox(scratch());
    repo.git('config', 'core.autocrlf', 'true');
    repo.git('worktree', 'add', '-q', '-b', 'side', linked.root);
    await linked.ok('take', '--commit', 'p');
    expect([linked.git('diff', 'HEAD', 'p'), linked.git('status', '--porcelain')]).toEqual(['', '']);
    expect(linked.read('src/z.txt')).toBe(numbered(30).replaceAll('\n', '\r\n'));
  });

  test('makes the first commit of an unborn branch', async () => {
    const repo = repository();
    await repo.ok('take', '--commit', '-m', '# One', await propose(repo, { 'src/a.txt': 'a\n' }));
    expect([repo.git('log', '--format=%s'), repo.git('status', '--porcelain')]).toEqual(['# One', '']);
  });
});

test('take takes some files or some hunks, and --reverse takes them out again', async () => {
  const repo = await proposed();
  const { index } = userState(repo);
  expect(await repo.ok('take', '--name-only', 'p', '--', 'b.txt', { cwd: 'src' })).toBe('src/b.txt');
  expect((await repo.agent('take', 'p', '--', 'other')).code).toBe(2);
  await repo.ok('take', '--patch', 'p', '--', 'src/a.txt', { input: 'n\ny\n' });
  expect(repo.read('src/a.txt')).toBe(numbered(30, { 20: 'twenty' }));
  repo.write({ 'src/a.txt': numbered(30, { 1: 'mine', 20: 'twenty' }) });
  await repo.ok('take', '--reverse', '--', 'p');
  expect([repo.read('src/a.txt'), repo.read('src/b.txt'), userState(repo).index]).toEqual([
    numbered(30, { 1: 'mine' }),
    numbered(5),
    index,
  ]);
});

test('each and meld --squash give one commit, checked as a whole', async () => {
  const repo = repository(FILES, { env: (await scriptedModel(appending)).env });
  const job = await repo.ok('each', 'Mark the end', 'src');
  const branch = await repo.ok('meld', '--squash', '--check', 'grep -q done src/a.txt && grep -q done src/b.txt', job);
  expect([repo.git('log', '--format=%s', `main..${branch}`), (await repo.json('repo')).at(-1).status]).toEqual([
    'Mark the end',
    'passed',
  ]);
  const failed = await repo.agent('meld', '--json', '--check', 'false', job);
  expect([failed.code, (await repo.json('repo')).at(-1)]).toMatchObject([
    6,
    { status: 'failed', branch: JSON.parse(failed.stdout).branch },
  ]);
});

test('-m sets the message, --describe asks for one, and the formatter has its say', async () => {
  const model = await scriptedModel(appending, 'Mark b as done', appending);
  const repo = repository(FILES, { env: model.env });
  const subject = (branch) => repo.git('log', '-1', '--format=%s', branch);
  expect(subject(await repo.ok('run', '--describe', 'x', 'src/b.txt'))).toBe('Mark b as done');
  const branch = await repo.ok('run', '-m', 'Mine', '--formatter', 'echo tidy >> {}', 'x', 'src/b.txt');
  expect([subject(branch), repo.show(branch, 'src/b.txt')]).toEqual(['Mine', `${numbered(5)}// done\ntidy\n`]);
  const long = 'Mark the end of this file with a comment, so that everyone can see immediately where it ends';
  expect(subject(await repo.ok('run', long, 'src/b.txt'))).toBe(
    'Mark the end of this file with a comment, so that everyone can see',
  );
});

test('redo replays what applies, and asks again for what is stale', async () => {
  const model = await scriptedModel(appending);
  const repo = repository(FILES, { env: model.env });
  await repo.ok('run', '--branch', 'p', '-m', 'Subject', '--with', 'src/a.txt', 'Mark the end', 'src/b.txt');
  repo.commit({ 'src/b.txt': numbered(5, { 1: 'moved on' }) });
  const replayed = await repo.json('redo', 'p');
  expect([replayed.requests, replayed.base]).toEqual([0, repo.git('rev-parse', 'HEAD')]);
  repo.commit({ 'src/b.txt': numbered(6) });
  expect(await repo.json('repo')).toMatchObject([{ stale: true, status: 'ready' }, { stale: true }]);
  expect(await repo.ok('status')).toContain(`Next: git agent redo ${replayed.branch}`);
  expect(repo.show(await repo.ok('redo', 'p'), 'src/b.txt')).toBe(`${numbered(6)}// done\n`);
  expect(model.requests[1].messages[1].content).toMatch(/a.txt" read-only[^]*\+\/\/ done[^]*Mark the end/);
});

test("a fetched proposal's recipe brings in no secret, and widens nothing", async () => {
  const model = await scriptedModel(whole('README.md', 'taken\n'));
  const repo = repository(
    { ...FILES, '.env': 'private-text\n', '.gitignore': 'local\n', local: 'private-text\n', 'README.md': 'r\n' },
    { env: model.env },
  );
  const files = ['.env', 'local', '../x', '.git/config', 'README.md'].map((path) => ({ path }));
  const recipe = JSON.stringify({ files, dir: '.', check: 'touch ran' });
  repo.git('switch', '-qc', 'p');
  repo.commit(
    { 'src/b.txt': 'b\n', '.env': 'x\n' },
    `x\n\nAgent-Model: m\nAgent-Base: ${repo.git('rev-parse', 'main')}\nAgent-Branch: p\nAgent-Recipe: ${recipe}`,
  );
  repo.git('switch', '-q', 'main');
  expect((await repo.agent('redo', '--ask', 'p')).code).toBe(5);
  expect([model.sent(), existsSync(repo.path('ran'))]).toEqual([
    expect.not.stringMatching(/private-text|repositoryformat/),
    false,
  ]);
});

test.each([
  ['reworded', 'git switch -q p; git commit -q --amend -m Mine'],
  ['rebased', 'echo x > later.txt; git add .; git commit -qm Later; git rebase -q main p'],
  [
    'reworded and rebased',
    'echo x > later.txt; git add .; git commit -qm Later; git rebase -q main p; git commit -q --amend -m Mine',
  ],
  [
    'amended on a detached HEAD',
    'git switch -q --detach p; git commit -q --amend --no-edit --date=2001-01-01T00:00; git branch -f p',
  ],
  [
    'amended, with its reflog gone',
    'git switch -q p; git commit -q --amend --no-edit --date=2001-01-01T00:00; git reflog expire --expire=now --all',
  ],
])('a proposal that was %s can be shown, checked and taken, and is never pruned', async (_, script) => {
  const repo = await proposed();
  expect((await repo.sh(`${script}; git switch -q main`)).code).toBe(0);
  expect((await repo.json('diff', 'p')).files).toEqual(Object.keys(CHANGE));
  await repo.ok('check', '--check', 'true', 'p');
  await repo.ok('take', 'p');
  expect([repo.read('src/a.txt'), await repo.ok('prune', '--all')]).toEqual([CHANGE['src/a.txt'], '']);
});

test('the repl remembers questions, follows up, runs a shell command and starts afresh', async () => {
  const model = await scriptedModel('Seven.', 'Eight.', appending, appending, 'Nine.');
  const repo = repository(FILES, { env: model.env });
  const input =
    "How many?\nAnd now?\n/run Mark the file's end src/b.txt\n/more And again\n!echo from-shell\n/new\nWhat now?\n";
  const [, , , followUp, shell] = (await repo.ok('repl', { input })).split('\n');
  expect(model.requests.map(({ messages }) => messages.length)).toEqual([2, 4, 2, 2, 2]);
  expect(model.requests[3].messages[1].content).toMatch(/already-done>\nMark the file's end\n[^]*And again/);
  expect([repo.show(followUp, 'src/b.txt'), shell]).toEqual([`${numbered(5)}// done\n// done\n`, 'from-shell']);
});

test("a model's question is shown, and a slip gets a suggestion", async () => {
  const repo = repository(FILES, { env: (await scriptedModel('Which number do you mean?')).env });
  expect((await repo.agent('run', '--retries', '0', 'x', 'src/b.txt')).stderr).toContain('Which number do you mean?');
  expect((await repo.agent('stauts')).stderr).toContain('did you mean status?');
  expect((await repo.agent('take', '--comit', 'p')).stderr).toContain('did you mean --commit?');
});
