import { join } from 'node:path';
import { repository, scratch } from '../helpers/sandbox';
import { scriptedModel, whole } from '../helpers/server';
import { lastFile, numbered, propose } from '../helpers/state';

const PROJECT = { 'src/add.js': 'module.exports = (a, b) => 0;\n', 'test/sum.js': "require('../src/add');\n" };
const SUM_TEST = "require('assert').strictEqual(require('../src/add')(2, 3), 5);\n";
const adder = (expression) => whole('src/add.js', `module.exports = (a, b) => ${expression};\n`);

async function project(files, ...replies) {
  const model = await scriptedModel(...replies);
  return { model, repo: repository({ ...PROJECT, ...files }, { env: model.env }) };
}

test('an uncommitted test is run, stays off the branch, and the place is announced', async () => {
  const { model, repo } = await project({}, adder('a * b'), adder('a + b'));
  repo.write({ 'test/new.js': SUM_TEST });
  const { stdout, stderr } = await repo.agent('run', '--json', '--check', 'node --test test/', 'Add', 'add.js', {
    cwd: 'src',
  });
  const { branch, report } = JSON.parse(stdout);
  expect(report.check).toMatchObject({ passed: true, tests: { passed: 2, failed: 0 }, folder: '.' });
  expect([model.requests.length, repo.git('diff', '--name-only', 'main', branch)]).toEqual([2, 'src/add.js']);
  expect(stderr).toMatch(/runs at the repository's root, not in src[^]*2 tests passed/);
});

test.each([
  ['run', 'pytset -q'],
  ['each', '.venv/bin/python {}'],
  ['run', 'node "test'],
  ['fix', 'npm run tset'],
])('%s with the check %s is exit 2, before any request', async (command, check) => {
  const { model, repo } = await project({ 'package.json': '{}' }, adder('a + b'));
  const { code, stderr } = await repo.agent(command, '--check', check, 'Add', 'src/add.js');
  expect([code, model.requests.length, stderr]).toEqual([2, 0, expect.stringContaining('cannot start')]);
});

test('a failure that the base has too, in code that the change does not touch, earns no repair', async () => {
  const { model, repo } = await project({ 'test/clock.js': "throw new Error('no clock');\n" }, adder('a + b'));
  const { code, stderr } = await repo.agent('run', '--check', 'node --test test/', 'Add', 'src/add.js');
  expect([code, model.requests.length]).toEqual([6, 1]);
  expect(stderr).toContain('fails in the same way without the change');
});

test('a flaky check costs no request, and is a doubt', async () => {
  const { model, repo } = await project({}, adder('a + b'));
  const folder = scratch();
  const check = `node test/sum.js && ! mkdir ${join(folder, 'once')}`;
  const { report } = await repo.json('run', '--check-writes', folder, '--check', check, 'Add', 'src/add.js');
  expect([model.requests.length, report.doubts]).toMatchObject([1, [{ message: expect.stringContaining('flaky') }]]);
});

test("check sees the user's later edits merged in, and doubts a conflict and a pass of another copy", async () => {
  const repo = repository({ 'src/a.js': `/*\n${numbered(9)}*/\n`, 'dist/a.js': '' });
  const branch = await propose(repo, { 'src/a.js': `/*\n${numbered(9, { 9: 'theirs' })}*/\n` });
  repo.write({ 'src/a.js': `/*\n${numbered(9, { 1: 'mine' })}*/\n` });
  const merged = await repo.json('check', '--check', 'grep -v line src/a.js', branch);
  expect([merged.output, merged.report.doubts]).toEqual(['/*\nmine\ntheirs\n*/\n', []]);
  repo.write({ 'src/a.js': `/*\n${numbered(9, { 9: 'mine' })}*/\n` });
  const { report } = await repo.json('check', '--check', 'node dist/a.js', branch);
  expect(report.doubts.map(({ message }) => message).join()).toMatch(
    /would conflict in src\/a.js.*without reading src\/a.js/,
  );
});

test('fix publishes no file that was not sent, and sends no secret that a test prints', async () => {
  const printing = `for (const file of ['.env', '.env.local', 'secrets.yaml']) console.log(require('fs').readFileSync(file, 'utf8').split(/[=:]/)[1]);\n`;
  const files = { '.gitignore': '.env.local\n', '.env': 'A=tracked-value\n', 'test/sum.js': printing + SUM_TEST };
  const { model, repo } = await project(files, adder('a * b'), adder('a + b'));
  repo.write({ '.env.local': 'B=ignored-value\n', 'secrets.yaml': 'c: untracked-value\n', 'notes.md': 'Mine\n' });
  const branch = await repo.ok('fix', '--check', 'node test/sum.js');
  expect(repo.git('diff', '--name-only', 'main', branch)).toBe('src/add.js');
  expect(model.sent()).toContain('***');
  expect(model.sent()).not.toMatch(/ed-value/);
});

describe('each', () => {
  const FILES = { 'src/a.js': 'exports.fee = 1;\n', 'src/b.js': "require('./a').fee.toFixed();\n" };
  const replacing = (from, to) => (prompt) => whole(lastFile(prompt).path, lastFile(prompt).text.replace(from, to));
  const job = async (reply) => repository(FILES, { env: (await scriptedModel(reply)).env });

  test('passes a rename that is right only as a whole', async () => {
    const repo = await job(replacing('fee', 'toll'));
    const branch = await repo.ok('each', '--check', 'node src/b.js', 'Rename fee to toll', 'src');
    expect(await repo.json('repo')).toMatchObject([{ branch, status: 'passed', files: Object.keys(FILES) }]);
  });

  test.each(['test "$(cat src/* | grep -c done)" != 2', 'test -f {} && test "$(cat src/* | grep -c done)" != 2'])(
    'marks a branch that fails %s only as a whole, also when it is run again',
    async (check) => {
      const repo = await job(replacing(/$/, '// done\n'));
      for (let run = 0; run < 2; run++)
        expect(await repo.agent('each', '--branch', 'job', '--check', check, 'Mark', 'src')).toMatchObject({
          code: 6,
          stdout: '',
        });
      expect(await repo.json('repo')).toMatchObject([{ status: 'failed', description: '[FAIL]: Mark' }]);
    },
  );
});

test('doctor and setup suggest the likely check, and set none', async () => {
  const { model, repo } = await project({ 'Cargo.toml': '' }, 'OK');
  const suggestion = "git config agent.check 'cargo test'";
  expect(await repo.ok('doctor')).toContain(suggestion);
  expect((await repo.agent('setup', model.url)).stderr).toContain(suggestion);
  expect(repo.git('config', '--list')).not.toContain('agent.check=');
});
