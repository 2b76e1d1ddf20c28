import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { repository, Sandbox, scratch, until } from '../helpers/sandbox';
import { scriptedModel, whole } from '../helpers/server';
import { appending, killGroup, lastFile, seeded, sleep, userState } from '../helpers/state';

const pathsFor = (count) => Array.from({ length: count }, (_, index) => `src/f${String(index).padStart(2, '0')}.js`);
const filesFor = (count) => Object.fromEntries(pathsFor(count).map((path) => [path, `// ${path}\n`]));
const askedFor = (model) => model.requests.map(({ messages }) => lastFile(messages[1].content).path);
const touched = (repo, branch) =>
  repo.git('log', '--reverse', '--format=', '--name-only', `main..${branch}`).split('\n');

async function project(count, reply = appending, more = {}) {
  const model = await scriptedModel(reply);
  return { model, repo: repository({ ...filesFor(count), ...more }, { env: model.env }) };
}

test('a commit per file in path order, whatever order the replies come in, with --jobs at a time', async () => {
  const waiting = [];
  let most = 0;
  const reply = async (prompt) => {
    await new Promise((release) => {
      most = Math.max(most, waiting.push(release));
      if (waiting.length === 3)
        setTimeout(
          () =>
            waiting
              .splice(0)
              .reverse()
              .forEach((next) => next()),
          100,
        );
    });
    return appending(prompt);
  };
  const { model, repo } = await project(6, reply, { 'STYLE.md': 'house style\n' });
  const before = userState(repo);
  const branch = await repo.ok('each', '--jobs', '3', '--with', 'STYLE.md', 'Mark', 'src');
  expect([touched(repo, branch), most]).toEqual([pathsFor(6), 3]);
  expect(
    new Set(model.requests.map(({ messages }) => messages[0].content + messages[1].content.split('<file path="src')[0]))
      .size,
  ).toBe(1);
  expect(model.sent()).toContain('house style');
  expect(await repo.json('repo')).toMatchObject([{ branch, description: 'Mark', files: pathsFor(6) }]);
  expect([userState(repo), existsSync(repo.path('.git/agent/session.json'))]).toEqual([before, false]);
  expect([readdirSync(repo.path('.git/agent/each')), repo.git('for-each-ref', 'refs/git-agent')]).toEqual([[], '']);
});

test('the pile, --grep and --dry-run select; no change means no branch', async () => {
  const { model, repo } = await project(3, 'NO CHANGES');
  await repo.ok('list', 'f00', 'f01');
  expect(await repo.agent('each', '--dry-run', 'x')).toMatchObject({
    stdout: '0: src/f00.js\n1: src/f01.js\n',
    stderr: expect.stringMatching(/2 requests, about \d+ tokens/),
  });
  expect(await repo.agent('each', '--grep', 'f0[12]', 'x')).toMatchObject({ code: 0, stdout: '' });
  expect([askedFor(model), repo.branches()]).toEqual([['src/f01.js'], []]);
});

test('failed files spoil nothing, and a resume asks only for them, from the first base', async () => {
  let mended = false;
  const faults = { 'src/f01.js': 'Prose.', 'src/f02.js': whole('src/f00.js', 'stray\n'), 'src/f03.js': 'NO CHANGES' };
  const { model, repo } = await project(5, (prompt) => (!mended && faults[lastFile(prompt).path]) || appending(prompt));
  repo.write({ 'src/f01.js': '// dirty\n' });
  const command = ['each', '--branch', 'job', 'Mark', 'src'];
  const first = await repo.agent(...command, '--json');
  const lines = first.stdout.trim().split('\n').map(JSON.parse);
  expect(first).toMatchObject({
    code: 6,
    stderr: expect.stringMatching(/2 files failed\n {2}src\/f01.js: [^]*src\/f02.js: src\/f00.js is not/),
  });
  expect(lines.pop()).toMatchObject({
    branch: 'job',
    files: ['src/f00.js', 'src/f04.js'],
    failed: ['src/f01.js', 'src/f02.js'],
    requests: 7,
  });
  expect(Object.fromEntries(lines.map(({ path, status, error }) => [path.slice(4, 7), error?.kind ?? status]))).toEqual(
    {
      f00: 'changed',
      f01: 'reply',
      f02: 'policy',
      f03: 'unchanged',
      f04: 'changed',
    },
  );

  mended = true;
  model.requests.length = 0;
  repo.commit({ 'src/f01.js': '// moved on\n', 'src/later.js': 'x\n' }).git('gc', '-q', '--prune=now');
  expect(await repo.ok(...command)).toBe('job');
  expect(await repo.ok('each', '--branch', 'job', 'Mark', '.', { cwd: 'src' })).toBe('job');
  expect(askedFor(model).sort()).toEqual(['src/f01.js', 'src/f02.js']);
  expect(repo.show('job', 'src/f01.js')).toBe('// dirty\n// done\n');
  expect(await repo.ok('diff', 'job', '--', '--name-only')).toBe('src/f00.js\nsrc/f01.js\nsrc/f02.js\nsrc/f04.js');
});

test("it refuses a branch that is not this job's, or that the user committed on", async () => {
  const { model, repo } = await project(2, (prompt) => (prompt.includes('f01') ? 'Prose.' : appending(prompt)));
  expect(await repo.agent('each', '--branch', 'job', 'Mark', 'src')).toMatchObject({ code: 6, stdout: 'job\n' });
  model.requests.length = 0;
  expect((await repo.agent('each', '--branch', 'job', 'Other', 'src')).code).toBe(2);
  expect((await repo.agent('each', '--branch', 'main', 'Mark', 'src')).code).toBe(2);
  repo.git('checkout', '-q', 'job');
  const tip = repo.commit({ 'mine.txt': 'x\n' }).git('rev-parse', 'job');
  repo.git('checkout', '-q', 'main');
  expect((await repo.agent('each', '--branch', 'job', 'Mark', 'src')).code).toBe(2);
  expect([model.requests, repo.git('rev-parse', 'job')]).toEqual([[], tip]);
});

test('a refused key stops the job early', async () => {
  const { model, repo } = await project(
    30,
    (_, response) => void response.writeHead(401).end('{"error": {"message": "bad key"}}'),
  );
  expect(await repo.agent('each', '--jobs', '2', 'Mark', 'src')).toMatchObject({
    code: 3,
    stdout: '',
    stderr: expect.stringContaining('bad key'),
  });
  expect(model.requests.length).toBeLessThanOrEqual(2);
});

test('the check gets the path as an argument, in a reused checkout with that change alone', async () => {
  const odd = "src/$(touch pwned) 'q'.js";
  const { repo } = await project(3, appending, { [odd]: 'x\n' });
  const log = join(scratch(), 'log');
  const check = `test -f ready && test ! -e litter && touch litter && test "$(grep -rl done src)" = {} && test "{}" != src/f01.js`;
  const flags = [
    '--jobs',
    '1',
    '--retries',
    '0',
    '--check-setup',
    `touch ready; echo set up >> ${log}`,
    '--check',
    check,
  ];
  const { code, stdout } = await repo.agent('each', ...flags, 'Mark', 'src');
  expect([code, touched(repo, stdout.trim())]).toEqual([6, [odd, 'src/f00.js', 'src/f02.js']]);
  expect([readFileSync(log, 'utf8'), readdirSync(repo.env.TMPDIR)]).toEqual(['set up\n', []]);
});

test('killed at random points and resumed, it gives the same tree and repeats only what was in flight', async () => {
  const [count, jobs, random] = [40, 3, seeded(20_261)];
  const { model, repo } = await project(count, (prompt) => sleep(15).then(() => appending(prompt)));
  const command = ['each', '--jobs', String(jobs), '--branch', 'job', 'Mark', 'src'];
  const signals = ['SIGKILL', 'SIGINT', 'SIGKILL', 'SIGKILL', 'SIGKILL'];
  for (const [index, signal] of signals.entries()) {
    // The last kill falls where the commits are made.
    const point = index === signals.length - 1 ? count : new Set(askedFor(model)).size + 1 + Math.floor(random() * 6);
    const running = repo.start('git', ['agent', ...command]);
    await until(() => new Set(askedFor(model)).size >= point);
    await sleep(random() * (point === count ? 80 : 20));
    killGroup(running, signal);
    await running.done;
  }
  expect(await repo.ok(...command)).toBe('job');
  expect(model.requests.length).toBeLessThanOrEqual(count + signals.length * jobs);
  const whole = await repo.ok('each', 'Mark', 'src');
  expect(repo.git('rev-parse', 'job^{tree}')).toBe(repo.git('rev-parse', `${whole}^{tree}`));
  expect(touched(repo, 'job')).toEqual(pathsFor(count));
  repo.git('fsck', '--strict');
});

test('shards in separate clones cover every file once, and meld joins them', async () => {
  const { model, repo } = await project(12);
  const remote = scratch();
  repo.git('clone', '-q', '--bare', '.', remote);
  for (const index of [1, 2, 3]) {
    const clone = new Sandbox(scratch(), model.env);
    clone.git('clone', '-q', remote, '.');
    clone.git(
      'push',
      '-q',
      'origin',
      await clone.ok('each', '--shard', `${index}/3`, '--branch', `part-${index}`, 'Mark', 'src'),
    );
  }
  expect(askedFor(model).sort()).toEqual(pathsFor(12));
  repo.git('remote', 'add', '-f', 'origin', remote);
  const melded = await repo.ok('meld', 'part-1', 'part-2', 'part-3');
  expect(repo.git('rev-parse', `${melded}^{tree}`)).toBe(
    repo.git('rev-parse', `${await repo.ok('each', 'Mark', 'src')}^{tree}`),
  );

  const halves = [
    await repo.ok('each', '--shard', '1/2', 'Mark', 'src/f00.js'),
    await repo.ok('each', '--shard', '2/2', 'Mark', 'src/f00.js'),
  ];
  expect(halves.filter(Boolean)).toHaveLength(1);
  for (const shard of ['0/3', '4/3', 'x'])
    expect((await repo.agent('each', '--shard', shard, 'Mark', 'src')).code).toBe(2);
});

describe('a job with a failed file', () => {
  const JOB = ['each', '--retries', '0', '--branch', 'job', 'Mark', 'src'];
  async function partial() {
    const reply = (prompt) => (prompt.includes('f01') && !prompt.includes('the guide') ? 'No.' : appending(prompt));
    const made = await project(2, reply, { 'guide.md': 'the guide\n' });
    expect((await made.repo.agent(...JOB)).code).toBe(6);
    return made;
  }

  test('resumes with more context, but not while its branch is checked out', async () => {
    const { model, repo } = await partial();
    repo.git('switch', '-q', 'job');
    expect(await repo.agent(...JOB)).toMatchObject({ code: 2, stderr: expect.stringContaining('checked out') });
    repo.git('switch', '-q', 'main');
    await repo.ok(...JOB, '--with', 'guide.md');
    expect([touched(repo, 'job'), model.requests.length]).toEqual([pathsFor(2), 3]);
  });

  test('is cleared by prune --all, also when it has no branch', async () => {
    const { repo } = await partial();
    repo.git('branch', '-D', 'job');
    await repo.ok('prune', '--all');
    expect([repo.git('for-each-ref', 'refs/git-agent'), readdirSync(repo.path('.git/agent/each'))]).toEqual(['', []]);
  });
});
