import { appendFileSync, cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT, repository } from '../helpers/sandbox';
import { scriptedModel, whole } from '../helpers/server';
import { appending } from '../helpers/state';

// What each format left in a repository. Users hold such files: add a folder for a new format, and never change these.
async function restored(format = 1) {
  const FIXTURE = join(PROJECT, `__tests__/fixtures/format-${format}`);
  const repo = repository();
  await repo.sh('git fast-import --quiet; git reset -q --hard', { input: readFileSync(join(FIXTURE, 'history.txt')) });
  appendFileSync(repo.path('.git/config'), readFileSync(join(FIXTURE, 'config')));
  cpSync(join(FIXTURE, 'agent'), repo.path('.git/agent'), { recursive: true });
  return repo;
}

test('its proposals are listed, and can be taken and melded', async () => {
  const repo = await restored();
  expect(await repo.json('repo')).toMatchObject([
    { branch: 'passed', status: 'passed', description: 'Mark a', files: ['src/a.txt'], model: 'scripted' },
    { branch: 'failed', status: 'failed', description: '[FAIL]: Mark b', files: ['src/b.txt'] },
    { status: 'error', description: '[ERROR]: Refuse', files: [] },
    { branch: 'job', status: 'ready', description: 'Mark each', files: ['src/a.txt', 'src/b.txt'] },
  ]);
  await repo.ok('take', 'passed');
  expect(repo.read('src/a.txt')).toBe('a\n// done\n');
  expect(repo.git('diff', 'job', await repo.ok('meld', 'passed', 'failed'))).toBe('');
});

test('its session holds the pile, the ruck with its snapshot, and what tmpl showed', async () => {
  const repo = await restored();
  expect(await repo.json('pile')).toEqual([
    { index: 0, path: 'src/b.txt', readOnly: false },
    { index: 1, path: 'src/a.txt', readOnly: true },
  ]);
  const { branch, base } = await repo.json('atom');
  expect([repo.show(base, 'src/b.txt'), repo.show(branch, 'src/b.txt')]).toEqual(['b\ndirty\n', 'b\ndirty\n// done\n']);
  expect(repo.git('log', '-1', '--format=%s', branch)).toBe('Mark the dirty b');
  expect(await repo.ok('ruck', '--diff', '--from', '-', { input: whole('src/b.txt', 'b\nclean\n') })).toContain(
    '-dirty',
  );
});

test('its each job resumes with the one file that is missing', async () => {
  const [repo, model] = await Promise.all([restored(), scriptedModel(appending)]);
  const { files } = JSON.parse(
    (await repo.ok('each', '--json', '--branch', 'job', 'Mark each', 'src', { env: model.env })).split('\n').at(-1),
  );
  expect(files.map((path) => repo.show('job', path))).toEqual(['a\n// done\n', 'b\n// done\n', 'c\n// done\n']);
  expect(model.requests).toHaveLength(1);
});

test('its proposal is redone from its message and its files', async () => {
  const [repo, model] = await Promise.all([restored(), scriptedModel(appending)]);
  repo.commit({ 'src/a.txt': 'a\nmine\n' });
  expect(repo.show(await repo.ok('redo', 'passed', { env: model.env }), 'src/a.txt')).toBe('a\nmine\n// done\n');
  expect(model.sent()).toContain('Mark a');
});

test('format 2 holds piled parts, a recipe, and a job of pieces that resumes', async () => {
  const reply = (prompt) => {
    const [, path, text] = /<file path="(.*?)" lines.*\n([^]*?)<\/file>/.exec(prompt);
    return whole(path, `// again\n${text}`);
  };
  const [repo, model] = await Promise.all([restored(2), scriptedModel(reply)]);
  Object.assign(repo.env, model.env);
  expect(await repo.ok('pile')).toBe('0: src/a.js:1-3');
  expect(repo.show(await repo.ok('atom'), 'src/a.js')).toMatch(/^\/\/ done\nfunction one/);
  expect(repo.show(await repo.ok('redo', '--ask', 'part'), 'src/a.js')).toContain('// again\nfunction two');
  await repo.ok('each', '--parts', '--branch', 'job', 'Mark each', 'src/b.js');
  expect([repo.show('job', 'src/b.js').match(/^\/\/.*/gm), model.requests.length]).toEqual([
    ['// done', '// again'],
    2,
  ]);
});

test('format 3 holds reports, the recipe of a fix, and the caveats of a job', async () => {
  const [repo, model] = await Promise.all([restored(3), scriptedModel(whole('src/b.py', 'SIGN = "Shut"\n'))]);
  Object.assign(repo.env, model.env);
  const [doubted, mended] = await repo.json('repo');
  expect(doubted.report).toMatchObject({
    check: { command: 'true', passed: true },
    doubts: [{ gate: 'instruction', path: 'src/b.py' }, { gate: 'check' }],
    caveats: ['I could not reach the sign.'],
  });
  expect(mended.report.origin).toContain('found by the model');
  expect((await repo.json('atom')).report.doubts).toMatchObject([{ path: 'src/b.py', line: 1 }]);
  const job = await repo.agent('each', '--branch', 'job', 'Mark each', 'src/a.py', 'src/b.py');
  expect([job.code, model.requests.length]).toEqual([0, 1]);
  expect(job.stderr).toContain('src/a.py: I only marked it.');
  await repo.ok('redo', '--ask', 'mended');
  expect(model.requests[1].messages[1].content).toContain('what is wrong');
});
