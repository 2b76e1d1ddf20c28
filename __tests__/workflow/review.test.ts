import { repository } from '../helpers/sandbox';
import { scriptedModel, whole } from '../helpers/server';
import { userState } from '../helpers/state';

const FILES = {
  'src/rate.py': 'def fee(amount):\n    return amount * 2\n',
  'src/bill.py': 'from rate import fee\n\n\ndef total(amount):\n    return amount + fee(amount)\n',
};
const RENAMED = { 'src/rate.py': FILES['src/rate.py'].replace('fee', 'toll') };
const BROKEN_IMPORT = /^src\/bill\.py:\d+: error: .*fee/m;

test('a staged change, a commit and a range are reviewed with no model, and nothing is touched', async () => {
  const repo = repository(FILES);
  expect(await repo.agent('review', 'HEAD')).toMatchObject({ code: 0, stdout: '' });
  repo.write(RENAMED).git('add', '.');
  // Only the index counts, so mending the working file is not enough.
  repo.write({ 'src/bill.py': FILES['src/bill.py'].replaceAll('fee', 'toll') });
  const before = userState(repo);
  expect(await repo.agent('review', '--staged')).toMatchObject({
    code: 6,
    stdout: expect.stringMatching(BROKEN_IMPORT),
  });
  expect(userState(repo)).toEqual(before);

  repo.git('commit', '-q', '-m', 'Half');
  repo.commit({}, 'The rest');
  const { code, stdout } = await repo.agent('review', '--json', 'HEAD~');
  expect([code, JSON.parse(stdout).report.findings[0]]).toMatchObject([6, { gate: 'names', path: 'src/bill.py' }]);
  expect(await repo.agent('review', '--skip-gate', 'names', 'HEAD~')).toMatchObject({ code: 0 });
  expect(await repo.agent('review', 'HEAD~2..')).toMatchObject({ code: 0, stdout: '' });
  expect(await repo.agent('review', 'nowhere')).toMatchObject({ code: 2, stderr: expect.stringContaining('nowhere') });
  expect((await repo.agent('review')).code).toBe(1);
});

test("a proposal's report is printed when it is made, and again by status, repo, review and take", async () => {
  const before = 'A = "Front Desk"\n';
  const model = await scriptedModel(`${whole('src/a.py', 'A = "Help Point"\n')}\nI could not reach the second place.`);
  const repo = repository({ 'src/a.py': before, 'src/b.py': before }, { env: model.env });
  const run = ['run', 'Change "Front Desk" to "Help Point"', 'src/a.py'];
  const made = await repo.agent(...run);
  const doubt = /src\/b\.py:1: warning: /;
  expect(made).toMatchObject({ code: 0, stderr: expect.stringMatching(doubt) });
  expect(made.stderr).toMatch(/the model says: I could not reach the second place\.\nunchecked/);
  for (const args of [['status'], ['repo', '--long'], ['review']]) expect(await repo.ok(...args)).toMatch(doubt);
  expect(await repo.ok('repo', '--long')).toContain(' unchecked ');
  expect(await repo.json('repo')).toMatchObject([
    { status: 'ready', report: { check: null, findings: [], doubts: [{ path: 'src/b.py', line: 1 }] } },
  ]);
  expect((await repo.agent('review', '--strict')).code).toBe(6);
  expect(await repo.agent(...run, '--strict')).toMatchObject({ code: 4, stdout: '' });
  expect((await repo.agent('take', '--dir', 'src', made.stdout.trim())).stderr).toMatch(doubt);
});

test("--ask adds the model's comments as doubts", async () => {
  const model = await scriptedModel('LINE 2: the fee is tripled\nLINE 1: not a changed line');
  const repo = repository(FILES, { env: model.env }).commit({ 'src/rate.py': FILES['src/rate.py'].replace('2', '3') });
  expect(await repo.ok('review', '--ask', 'HEAD')).toBe('src/rate.py:2: warning: the model says: the fee is tripled');
});

test('binary files are named and passed over, however large', async () => {
  const images = Array.from({ length: 5 }, (_, index) => [`${index}.bin`, Buffer.alloc(7 << 20)]);
  const repo = repository(FILES).commit({ ...Object.fromEntries(images), ...RENAMED });
  expect(await repo.agent('review', 'HEAD')).toMatchObject({
    code: 6,
    stdout: expect.stringMatching(BROKEN_IMPORT),
    stderr: expect.stringContaining('not reviewed'),
  });
});
