import { messageIn } from '../../src/core/generate/describe';
import { fitChange } from '../../src/core/message/fit';
import { describeStyle } from '../../src/core/message/style';
import { repository } from '../helpers/sandbox';
import { scriptedModel } from '../helpers/server';
import { numbered, userState } from '../helpers/state';

test('it describes only what is staged and may be sent, and names what it leaves out', async () => {
  const model = await scriptedModel('Sure:', 'Here is the commit message:\n\n```\nfix: raise the limit\n```');
  const repo = repository(
    { 'a.js': 'limit = 1;\n', 'prod.env': numbered(9, { 1: 'TOKEN=hunter2' }) },
    { env: model.env },
  );
  expect(await repo.agent('message')).toMatchObject({ code: 1, stdout: '' });
  repo.commit({}, 'feat: add the limit').git('mv', 'prod.env', 'notes.txt');
  repo.write({ 'a.js': 'limit = 2;\n', 'logo.png': '\0', 'big.txt': numbered(5000) }).git('add', '-A');
  const before = userState(repo.write({ 'a.js': 'unstaged\n' }));
  const { code, stdout, stderr } = await repo.agent('message', '--context', '2048');
  expect([code, stdout]).toEqual([0, 'fix: raise the limit\n']);
  for (const said of [/secret.*notes\.txt/, /text.*logo\.png/, /summarised for big\.txt/]) expect(stderr).toMatch(said);
  for (const sent of ['feat: add the limit', '+limit = 2;', 'big.txt: added, +5000 -0'])
    expect(model.sent()).toContain(sent);
  expect(model.sent()).not.toMatch(/hunter2|unstaged/);
  expect(userState(repo)).toEqual(before);
});

test('before the first commit, an answer that is no message is exit 4', async () => {
  const model = await scriptedModel('diff --git a/a b/a');
  const repo = repository(undefined, { env: model.env }).write({ a: 'a\n' });
  repo.git('add', 'a');
  expect(await repo.agent('message')).toMatchObject({ code: 4, stdout: '' });
});

test('more files than can be named are counted by folder', () => {
  const files = Array.from({ length: 300 }, (_, at) => ({ path: `src/${at % 2}/f${at}.js`, after: 'x\n' }));
  const { text, summarised } = fitChange(files, 500);
  expect([text, summarised.length]).toEqual(['src/0/: 150 changed files\nsrc/1/: 150 changed files\n', 300]);
});

test.each([
  [['fix(a): b', 'feat: c', 'Start'], /its type.*subject line only/],
  [['net: drop a\n\nIt leaked.', 'fs: add b\n\nFor speed.'], /area.*body/],
  [['Add a\n\nSigned-off-by: A <a@example.com>'], /no type.*subject line only/],
])('the style of %j', (messages, style) => {
  expect(describeStyle(messages)).toMatch(style);
});

test('a body is kept', () => {
  expect(messageIn('A fitting commit message:\nAdd a\n\nSince b.', [])).toBe('Add a\n\nSince b.');
});
