import * as fs from 'node:fs';
import { replaceAll } from '../../src/adapters/worktree/replace';
import { repository, until } from '../helpers/sandbox';
import { scriptedModel, whole } from '../helpers/server';
import { appending, killGroup, numbered, propose, sleep } from '../helpers/state';

const A = { 'src/a.txt': numbered(9) };
const FIVE = numbered(9, { 5: 'five' });

test('a suspended each that another run has taken over stops, and each file has its own text', async () => {
  const files = Object.fromEntries(Array.from({ length: 12 }, (_, at) => [`src/f${at + 10}.txt`, `file ${at}\n`]));
  const model = await scriptedModel((prompt) => sleep(60).then(() => appending(prompt)));
  const repo = repository(files, { env: model.env });
  const command = ['agent', 'each', '--jobs', '1', '--branch', 'job', 'Mark', 'src'];
  const first = repo.start('git', command);
  await until(() => model.requests.length >= 3);
  killGroup(first, 'SIGSTOP');
  const second = repo.start('git', command);
  await until(() => model.requests.length >= 7);
  killGroup(first, 'SIGCONT');
  expect([await first.done, await second.done]).toMatchObject([
    { stderr: expect.stringContaining('taken over') },
    { code: 0 },
  ]);
  for (const [path, text] of Object.entries(files)) expect(repo.show('job', path)).toBe(`${text}// done\n`);
});

test('no file is written where one has been saved since it was merged', () => {
  const repo = repository({ 'a.txt': 'old\n', 'b.txt': 'saved\n' });
  const version = (text) => ({ mode: '100644', bytes: Buffer.from(text) });
  const files = ['a.txt', 'b.txt'].map((path) => ({ path, before: version('old\n'), after: version('new\n') }));
  expect(replaceAll({ root: repo.root, gitDir: repo.path('.git') }, files)).toBe('b.txt');
  expect([repo.read('a.txt'), repo.read('b.txt')]).toEqual(['old\n', 'saved\n']);
});

test('every line that is saved while take runs stays', async () => {
  const repo = repository(A);
  const branch = await propose(repo, { 'src/a.txt': FIVE });
  let [count, isDone] = [0, false];
  const taking = repo.agent('take', branch).finally(() => (isDone = true));
  for (; !isDone; await sleep(5)) fs.appendFileSync(repo.path('src/a.txt'), `saved ${(count += 1)}\n`);
  expect([0, 6]).toContain((await taking).code);
  expect(repo.read('src/a.txt').match(/^saved/gm)).toHaveLength(count);
});

test('a second take changes nothing, where the model repeated a line and the user added one above', async () => {
  const repo = repository({ 'src/a.txt': 'a\nb\nc\nd\n' });
  const branch = await propose(repo, { 'src/a.txt': 'a\nb\nc\nc\nd\n' });
  await repo.ok('take', branch);
  repo.write({ 'src/a.txt': 'a\nb\nmine\nc\nc\nd\n' });
  await repo.agent('take', branch);
  expect(repo.read('src/a.txt')).toBe('a\nb\nmine\nc\nc\nd\n');
});

test("take keeps a CRLF file's endings under core.autocrlf=input, and as root its owner", async () => {
  const repo = repository(A);
  const branch = await propose(repo, { 'src/a.txt': FIVE });
  repo.write({ 'src/a.txt': numbered(9).replaceAll('\n', '\r\n') }).git('config', 'core.autocrlf', 'input');
  const owner = process.getuid() || 4321;
  fs.chownSync(repo.path('src/a.txt'), owner, process.getgid());
  await repo.ok('take', branch);
  expect([repo.read('src/a.txt'), fs.statSync(repo.path('src/a.txt')).uid]).toEqual([
    FIVE.replaceAll('\n', '\r\n'),
    owner,
  ]);
});

test('take --last says so where it passes over a failed proposal, and --conflicts leaves unmerged entries', async () => {
  const repo = repository(A);
  const good = await propose(repo, { 'src/a.txt': FIVE });
  await repo.agent('check', '--check', 'false', await propose(repo, { 'src/a.txt': numbered(10) }));
  repo.write({ 'src/a.txt': numbered(9, { 5: 'mine' }) });
  expect((await repo.agent('take', '--last', '--conflicts')).stderr).toContain(`taking ${good}, since`);
  expect([repo.git('status', '--porcelain'), repo.show(':2', 'src/a.txt')]).toEqual([
    'UU src/a.txt',
    numbered(9, { 5: 'mine' }),
  ]);
});

test.each([
  ['another rename', { 'src/a.txt': null, 'src/c.txt': numbered(9) }],
  ['a deletion', { 'src/a.txt': null }],
])('meld refuses a rename with %s', async (_, other) => {
  const repo = repository(A);
  const both = [await propose(repo, { 'src/a.txt': null, 'src/b.txt': numbered(9) }), await propose(repo, other)];
  for (const order of [both, both.toReversed()]) expect((await repo.agent('meld', ...order)).code).toBe(6);
});

test('a git gc during the check costs nothing, and neither does a daemon that it leaves', async () => {
  const repo = repository(A, { env: (await scriptedModel(appending)).env });
  repo.write({ 'src/a.txt': FIVE });
  const daemon = `let n = 0; const end = Date.now() + 2500; while (Date.now() < end) try { fs.writeFileSync('f' + n++ % 500, '') } catch {}`;
  const start = `child_process.spawn('node', ['-e', process.env.DAEMON], { detached: true, stdio: 'ignore' }).unref(); setTimeout(Date, 300)`;
  const check = `git --git-dir=${repo.root}/.git gc -q --prune=now && node -e "${start}"`;
  const branch = await repo.ok('run', '--check', check, 'Mark', 'src', { env: { DAEMON: daemon } });
  expect([repo.show(branch, 'src/a.txt'), repo.git('for-each-ref', 'refs/git-agent')]).toEqual([
    `${FIVE}// done\n`,
    '',
  ]);
  repo.git('fsck', '--strict');
  await sleep(2500);
});

test('after a refused repair the other tries still run, and the JSON names the kept branch', async () => {
  const model = await scriptedModel(appending, whole('../out.txt', 'x\n'));
  const repo = repository(A, { env: model.env });
  const { code, stdout } = await repo.agent('run', '--json', '--tries', '2', '--check', 'test {} = no', 'Mark', 'src');
  expect([code, model.requests.length, repo.branches()]).toEqual([6, 3, [JSON.parse(stdout).branch]]);
});

test('a run that is killed after its reply can be finished from the saved reply', async () => {
  const repo = repository(A, { env: (await scriptedModel(appending)).env });
  const running = repo.start('git', [
    'agent',
    'run',
    '--check',
    `touch ${repo.path('.git/up')}; sleep 2`,
    'Mark',
    'src/a.txt',
  ]);
  await until(() => fs.existsSync(repo.path('.git/up')));
  killGroup(running);
  const steps = /```sh\n(git agent pile clear[^]*?)```/.exec(
    fs.readFileSync(`${__dirname}/../../docs/security.md`, 'utf8'),
  )[1];
  const { stdout } = await repo.sh(steps.replace('PATH...', 'src/a.txt'));
  expect(repo.show(stdout.trim().split('\n').at(-1), 'src/a.txt')).toBe(`${numbered(9)}// done\n`);
});
