import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { repository, scratch, until } from '../helpers/sandbox';
import { scriptedModel, whole } from '../helpers/server';
import { propose, userState } from '../helpers/state';

const NODE_PROJECT = {
  'package.json': '{"scripts": {"test": "node test.js"}}',
  'src/add.js': 'module.exports = (a, b) => 0;\n',
  'test.js': "require('assert').strictEqual(require('./src/add')(2, 3), 5);\n",
};
const adder = (expression) => whole('src/add.js', `module.exports = (a, b) => ${expression};\n`);

async function project(...replies) {
  const model = await scriptedModel(...replies);
  return { model, repo: repository(NODE_PROJECT, { env: model.env }) };
}

test("a wrong first reply is repaired from the failing test's output, into one commit", async () => {
  const { model, repo } = await project(adder('a * b'), adder('a + b'));
  const branch = await repo.ok('run', '--check', 'npm test', 'Add', 'src/add.js');
  expect(model.requests[1].messages[1].content).toMatch(/=> a \* b;[^]*6 !== 5/);
  expect(repo.git('rev-list', '--count', `main..${branch}`)).toBe('1');
  expect(repo.show(branch, 'src/add.js')).toContain('a + b');
  expect(await repo.json('repo')).toMatchObject([{ branch, status: 'passed', description: 'Add' }]);
  expect(await repo.ok('repo', '--long')).toMatch(/passed +1 file \+1 -1 +scripted/);
  expect(readdirSync(repo.env.TMPDIR).filter((name) => name.startsWith('git-agent'))).toEqual([]);
});

test('a repair keeps what the first reply got right', async () => {
  const { repo } = await project(adder('a * b') + whole('src/new.js', 'new\n'), adder('a + b'));
  const { files } = await repo.json('run', '--check', 'node test.js', 'Add', 'src/add.js');
  expect(files).toEqual(['src/add.js', 'src/new.js']);
});

test('a proposal that fails to the end is kept as [FAIL], and is no default', async () => {
  const { model, repo } = await project(adder('1'), adder('2'), 'I give up.');
  repo.git('config', 'agent.check', 'node test.js');
  expect(await repo.agent('run', 'Add', 'src/add.js')).toMatchObject({
    code: 6,
    stdout: '',
    stderr: expect.stringContaining('2 !== 5'),
  });
  expect(model.requests).toHaveLength(3);
  const [{ branch, ...listed }] = await repo.json('repo');
  expect(listed).toMatchObject({ status: 'failed', description: '[FAIL]: Add' });
  expect((await repo.agent('take', '--last')).code).toBe(1);
  expect(await repo.ok('check', '--check', 'true', branch)).toBe(branch);
  expect(await repo.json('repo')).toMatchObject([{ status: 'passed', description: 'Add' }]);
});

test('--tries makes independent attempts and keeps the first that passes; --no-check runs none', async () => {
  const { model, repo } = await project(adder('1'), 'Prose.', adder('a + b'), adder('4'));
  repo.git('config', 'agent.check', 'node test.js');
  expect(await repo.json('run', '--tries', '5', '--retries', '0', 'Add', 'src/add.js')).toMatchObject({
    requests: 3,
    status: 'passed',
  });
  expect(model.requests[2].messages).toEqual(model.requests[0].messages);
  expect(repo.branches()).toHaveLength(1);
  expect(await repo.json('run', '--no-check', 'Add', 'src/add.js')).toMatchObject({ status: 'ready' });
});

test("workspace links lead to the new code, and the user's node_modules comes to no harm", async () => {
  const repo = repository({
    '.gitignore': 'node_modules\n',
    'package.json': '{}',
    'lib/index.js': 'module.exports = "old";\n',
  });
  repo.write({ 'node_modules/dep/index.js': 'module.exports = "dep";\n' });
  symlinkSync('../lib', repo.path('node_modules/relative'));
  symlinkSync(repo.path('lib'), repo.path('node_modules/absolute'));
  await propose(repo, { 'lib/index.js': 'module.exports = "new";\n' });
  const before = userState(repo);
  const check = `node -p '["dep", "relative", "absolute"].map((name) => require(name)).join()' && echo x > node_modules/dep/index.js && rm -r node_modules/*`;
  expect(await repo.json('check', '--check', check)).toMatchObject({ output: 'dep,new,new\n' });
  expect(userState(repo)).toEqual(before);
});

test("the set-up runs first, and the check sees neither the key nor git's variables", async () => {
  const { repo } = await project();
  await propose(repo, { 'src/add.js': 'module.exports = 1;\n' });
  const env = {
    GIT_AGENT_KEY: 'sk-0123456789',
    OPENAI_API_KEY: 'sk-other',
    COPY: 'sk-0123456789',
    GIT_DIR: '.git',
    GIT_INDEX_FILE: '.git/index',
  };
  const { output } = await repo.json('check', '--check-setup', 'echo ready > made', '--check', 'cat made; env', {
    env,
  });
  expect(output).toMatch(/^ready\n/);
  expect(output).not.toMatch(/sk-0123456789|sk-other|GIT_DIR|GIT_INDEX_FILE/);
  const failed = await repo.agent('check', '--check-setup', 'exit 3', '--check', 'true');
  expect(failed).toMatchObject({ code: 6, stderr: expect.stringContaining('set-up exited with 3') });
});

function isRunning(pid) {
  // Where nothing reaps orphans, a killed process stays a zombie.
  if (existsSync('/proc/self'))
    return existsSync(`/proc/${pid}`) && !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test.each([
  ['its time limit', 'wait', undefined, 6],
  ['Ctrl-C', 'wait', 'SIGINT', 130],
  ['SIGTERM', 'wait', 'SIGTERM', 143],
  ['its own exit', 'true', undefined, 0],
])('a check ended by %s leaves no process and no checkout', async (_, ending, signal, code) => {
  const { repo } = await project();
  await propose(repo, { 'src/add.js': 'module.exports = 1;\n' });
  const pidFile = join(scratch(), 'pid');
  const check = `trap '' TERM INT; sleep 600 & echo $! > ${pidFile}.new; mv ${pidFile}.new ${pidFile}; ${ending}`;
  const running = repo.start('git-agent', [
    'check',
    '--sandbox',
    'off',
    '--check',
    check,
    '--check-timeout',
    code === 6 ? '2' : '600',
  ]);
  await until(() => existsSync(pidFile));
  if (signal) running.child.kill(signal);
  expect((await running.done).code).toBe(code);
  await until(() => !isRunning(Number(readFileSync(pidFile, 'utf8'))));
  expect(readdirSync(repo.env.TMPDIR)).toEqual([]);
});
