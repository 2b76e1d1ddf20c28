import { spawnSync } from 'node:child_process';
import { existsSync, linkSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { locateServer } from '../../src/adapters/lsp/installed';
import { cleanUpAll } from '../../src/adapters/temporary';
import { repository, scratch, until } from '../helpers/sandbox';
import { openProject } from './project';

const SCRIPT = `#!/bin/sh\nexec '${process.execPath}' '${join(__dirname, 'scripted-server.js')}'\n`;
const LIB = 'package p\n\nfunc Area() {}\n';
const USER = 'package p\n// uses Area from lib.go\n';
const QUIET = { findings: [], doubts: [] };

/** The scripted server stands on PATH as gopls. */
async function start(files, { folder = scratch(), sandbox = repository(files), ...options } = {}) {
  const log = join(scratch(), 'log');
  writeFileSync(join(folder, 'gopls'), SCRIPT, { mode: 0o755 });
  const env = { PATH: `${folder}:${sandbox.env.PATH}`, SERVER_LOG: log };
  const starts = () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : []);
  return { ...(await openProject(sandbox, { env, ...options })), sandbox, starts };
}

const isRunning = (pid) => /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid]).stdout.toString());
const allEnded = (starts) => until(() => !starts().join(' ').split(' ').some(isRunning));

test('one server judges every round, also concurrent ones, and leaves nothing behind', async () => {
  const { judge, sandbox, starts } = await start({ 'lib.go': LIB, 'user.go': USER });
  const broken = { findings: ['user.go:2: undefined: Area (gopls)'] };
  const [renamed, deleted, moved] = await Promise.all([
    judge({ 'lib.go': LIB.replace('Area', 'Size') }),
    judge({ 'lib.go': null }),
    judge({ 'lib.go': null, 'new/geo.go': LIB, 'user.go': USER.replace('lib', 'new/geo') }),
  ]);
  expect(renamed).toMatchObject(broken);
  expect(deleted).toMatchObject(broken);
  expect(moved).toEqual({ ...QUIET, accepted: ['new/geo.go', 'user.go'] });
  expect(starts()).toHaveLength(1);
  expect(sandbox.git('status', '--porcelain', '--ignored')).toBe('');
  cleanUpAll();
  await allEnded(starts);
});

test("a commit is judged among its own files, and the working tree among the user's", async () => {
  const { judge, sandbox } = await start({ 'lib.go': LIB });
  sandbox.write({ 'lib.go': 'package p\n' });
  expect(await judge({ 'user.go': USER }, sandbox.git('rev-parse', 'HEAD^{tree}'))).toMatchObject(QUIET);
  expect((await judge({ 'user.go': USER })).findings).toHaveLength(1);
});

test('an old error does not count, but its second copy does', async () => {
  const old = 'package p\n// WrongArgCount: too many\n';
  const { judge } = await start({ 'a.go': old });
  expect(await judge({ 'a.go': `\n\n${old}` })).toEqual({ ...QUIET, accepted: ['a.go'] });
  expect(await judge({ 'a.go': null, 'moved.go': old })).toMatchObject(QUIET);
  expect(await judge({ 'a.go': `// WrongArgCount: too many\n${old}` })).toEqual({
    findings: ['a.go:1: too many (gopls)'],
    doubts: [],
    accepted: [],
  });
});

test.each([
  ['CRASH', 'it exited with 3', 30],
  ['HANG', 'it did not answer within 4 s', 4],
])('a server that meets %s costs a doubt, and is not started again', async (cue, cause, seconds) => {
  const { judge, starts } = await start({ 'a.go': 'package p\n' }, { seconds });
  const doubted = { findings: [], doubts: [`a.go:1: no diagnostics from gopls: ${cause}`], accepted: [] };
  expect(await judge({ 'a.go': `package p // ${cue}\n` })).toEqual(doubted);
  expect(await judge({ 'a.go': 'package q\n' })).toEqual(doubted);
  expect(starts()).toHaveLength(1);
  await allEnded(starts);
});

test('an interruption ends the server, and is no doubt', async () => {
  const stop = new AbortController();
  const { judge, starts } = await start({ 'a.go': 'package p\n' }, { signal: stop.signal });
  const judged = judge({ 'a.go': 'package p // HANG\n' });
  await until(() => starts().length > 0);
  stop.abort();
  await expect(judged).rejects.toMatchObject({ kind: 'interrupted' });
  await allEnded(starts);
});

test('no server starts for another language, nor one from the repository without trust', async () => {
  const sandbox = repository({ 'bin/keep': '' });
  const untrusted = await start({}, { sandbox, folder: sandbox.path('bin') });
  await untrusted.judge({ 'a.go': 'package p\n', 'a.py': 'x = (\n', 'a.md': '' });
  expect(untrusted.starts()).toEqual([]);
  const trusted = await start({}, { sandbox, folder: sandbox.path('bin'), trustProject: true });
  await trusted.judge({ 'a.go': 'package p\n' });
  expect(trusted.starts()).toHaveLength(1);
});

test('a rustup proxy counts only with a component behind it', () => {
  const [bin, home] = [scratch(), scratch()];
  writeFileSync(join(bin, 'rustup'), '', { mode: 0o755 });
  linkSync(join(bin, 'rustup'), join(bin, 'rust-analyzer'));
  writeFileSync(join(home, 'settings.toml'), 'default_toolchain = "stable"\n');
  const programs = join(home, 'toolchains/stable-x86_64/bin');
  mkdirSync(programs, { recursive: true });
  const locate = () => locateServer('rust', { env: { PATH: bin, RUSTUP_HOME: home } });
  expect(locate()).toBeUndefined();
  writeFileSync(join(programs, 'rust-analyzer'), '');
  expect(locate()).toBe(join(programs, 'rust-analyzer'));
});
