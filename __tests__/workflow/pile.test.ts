import { rmSync } from 'node:fs';
import { repository } from '../helpers/sandbox';

const FILES = {
  'src/Parser.ts': 'TODO\n',
  'src/lib/parse.js': 'done\n',
  'src/lib/[id].ts': 'x\n',
  'src/lib/i.ts': 'x\n',
  'src/logo.png': Buffer.from([0x89, 0, 1]),
  'README.md': 'read me\n',
  '.gitignore': '*.log\n',
};
const names = async (repo, ...args) => (await repo.ok(args[0], '--name-only', ...args.slice(1))).split('\n');

test.each([
  [[], ['src/Parser.ts', 'src/lib/[id].ts', 'src/lib/i.ts', 'src/lib/parse.js', 'src/new.ts']],
  [['pars'], ['src/Parser.ts', 'src/lib/parse.js']],
  [['Pars'], ['src/Parser.ts']],
  [
    ['*.js', 'new'],
    ['src/lib/parse.js', 'src/new.ts'],
  ],
  [['src/*.ts'], ['src/Parser.ts', 'src/new.ts']],
  [['lib/?.ts', { cwd: 'src' }], ['src/lib/i.ts']],
  [['./parse.js', { cwd: 'src/lib' }], ['src/lib/parse.js']],
  [
    ['--grep', 'TODO|FIXME'],
    ['src/Parser.ts', 'src/new.ts'],
  ],
  [['--dir', '.', '--mask', '*.md'], ['README.md']],
  [['--dir', './src/lib/', 'pars'], ['src/lib/parse.js']],
])('list %j', async (args, expected) => {
  const repo = repository(FILES).write({ 'src/new.ts': 'FIXME\n', 'src/debug.log': 'TODO\n' });
  expect(await names(repo, 'list', ...args)).toEqual(expected);
  expect(await names(repo, 'pile')).toEqual(expected);
});

test('list with no match is exit 1 and empties the pile; an empty pile prints nothing', async () => {
  const repo = repository(FILES);
  await repo.ok('list');
  expect(await repo.agent('list', 'README')).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('--dir .'),
  });
  for (const command of ['pile', 'ruck', 'repo'])
    expect(await repo.agent(command)).toMatchObject({ code: 0, stdout: '' });
});

test('add, drop, clear and path', async () => {
  const repo = repository(FILES);
  await repo.ok('pile', 'add', 'lib/[id].ts', '../README.md', { cwd: 'src' });
  await repo.ok('pile', 'add', '--read-only', 'pars*');
  expect(await repo.json('pile')).toEqual([
    { index: 0, path: 'src/lib/[id].ts', readOnly: false },
    { index: 1, path: 'README.md', readOnly: true },
    { index: 2, path: 'src/lib/parse.js', readOnly: true },
  ]);
  expect((await repo.agent('path', '1')).stdout).toBe('read me\n');
  for (const bad of [
    ['path', '3'],
    ['path', '-1'],
    ['pile', 'drop', 'nope'],
    ['pile', 'add', 'nope'],
    ['pile', 'add', '../x'],
    ['pile', 'eat'],
  ]) {
    expect((await repo.agent(...bad)).code).toBe(2);
  }
  expect(await repo.ok('pile', '-z', 'drop', '0', 'README.md')).toBe('src/lib/parse.js\0');
  expect(await repo.ok('pile', 'clear')).toBe('');
});

test.each([
  ['lines', 'src/Parser.ts\nsrc/é.ts\n'],
  ['NUL', 'src/Parser.ts\0src/é.ts\0'],
  ['CRLF, a BOM, blank lines and padding', '\ufeff./Parser.ts\r\n\r\n é.ts \r\n'],
  ["git's quotes", 'src/Parser.ts\n"src/\\303\\251.ts"'],
  ['a folder and a deleted file among them', './lib\nParser.ts\nREADME.md\né.ts\n'],
])('paths on stdin: %s', async (_, input) => {
  const repo = repository({ ...FILES, 'src/é.ts': 'x\n' });
  rmSync(repo.path('README.md'));
  expect(await names(repo, 'pile', 'add', '-', { cwd: 'src', input })).toEqual(['src/Parser.ts', 'src/é.ts']);
});

test('a path on stdin that fits two files is an error', async () => {
  const repo = repository({ ...FILES, 'src/README.md': 'inner\n' });
  const result = await repo.agent('pile', 'add', '-', { cwd: 'src', input: 'README.md\n' });
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('fits two files') });
});

test('sessions are separate, and wipe resets one', async () => {
  const repo = repository(FILES);
  await repo.ok('list', 'Parser');
  await repo.ok('list', '--session', 'other', 'parse.js');
  expect(await repo.ok('pile', { env: { GIT_AGENT_SESSION: 'other' } })).toBe('0: src/lib/parse.js');
  await repo.ok('wipe', '--session', 'other');
  expect([await repo.ok('pile', '--session', 'other'), await repo.ok('pile')]).toEqual(['', '0: src/Parser.ts']);
  expect((await repo.agent('pile', '--session', '../x')).code).toBe(2);
});

test('an empty list on stdin is exit 1, with its cause', async () => {
  expect(await repository().agent('pile', 'add', '-', { input: '\n' })).toMatchObject({
    code: 1,
    stderr: 'error: standard input names no file\n',
  });
});
