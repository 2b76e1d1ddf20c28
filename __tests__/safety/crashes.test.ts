import { repository } from '../helpers/sandbox';
import { scriptedModel, whole } from '../helpers/server';
import { killGroup, numbered, seeded, sleep, userState } from '../helpers/state';

const KILLS = 5;
const PATHS = Array.from({ length: 20 }, (_, index) => `src/f${index + 10}.txt`);
const [OLD, NEW] = [numbered(200), numbered(200, { 100: 'changed' })];
const all = (text) => Object.fromEntries(PATHS.map((path) => [path, text]));

async function piled() {
  const model = await scriptedModel(PATHS.map((path) => whole(path, NEW)).join('\n'));
  const repo = repository(all(OLD), { env: model.env });
  await repo.ok('list');
  return repo;
}

/** Kills the command at seeded shares of its own running time, mostly late, where it writes. */
async function killRepeatedly(repo, args, seed, { prepare, verify }) {
  const random = seeded(seed);
  await prepare();
  const started = Date.now();
  await repo.ok(...args);
  const milliseconds = Date.now() - started;
  // A kill that comes too late tests nothing, so it does not count, and the next comes sooner.
  let [kills, scale] = [0, 1];
  for (let count = 0; kills < KILLS && count < KILLS * 3; count += 1) {
    await prepare();
    const running = repo.start('git', ['agent', ...args]);
    await sleep(milliseconds * (0.4 + 0.6 * random()) * scale);
    killGroup(running);
    if ((await running.done).signal === 'SIGKILL') kills += 1;
    else scale *= 0.8;
    repo.git('fsck', '--strict');
    await verify();
  }
  expect(kills).toBe(KILLS);
}

test('kill -9 in send leaves the pile, and a whole ruck or none', async () => {
  const repo = await piled();
  const before = userState(repo);
  await killRepeatedly(repo, ['send', 'Change'], 1001, {
    prepare() {},
    async verify() {
      expect([0, PATHS.length]).toContain((await repo.json('ruck')).length);
      expect(await repo.json('pile')).toHaveLength(PATHS.length);
      expect((await repo.json('send', 'Change')).files).toEqual(PATHS);
    },
  });
  expect(userState(repo)).toEqual(before);
});

test('after kill -9 in atom, atom again gives exactly one described branch', async () => {
  const repo = await piled();
  const before = userState(repo);
  let earlier;
  await killRepeatedly(repo, ['atom'], 2002, {
    async prepare() {
      earlier = repo.branches();
      await repo.ok('send', 'Change');
    },
    async verify() {
      const branch = await repo.ok('atom');
      expect(repo.branches()).toEqual([...earlier, branch]);
      expect(repo.git('config', `branch.${branch}.description`)).toBe('Change');
      expect(repo.git('diff', '--name-only', 'main', branch)).toBe(PATHS.join('\n'));
    },
  });
  expect(userState(repo)).toEqual(before);
});

test('kill -9 in take leaves each file old or new, and take again completes it', async () => {
  const repo = await piled();
  const branch = await repo.ok('run', 'Change', 'src');
  const { index } = userState(repo);
  await killRepeatedly(repo, ['take', branch], 3003, {
    prepare: () => repo.write(all(OLD)),
    async verify() {
      for (const path of PATHS) expect([OLD, NEW]).toContain(repo.read(path));
      await repo.ok('take', branch);
      expect(PATHS.map((path) => repo.read(path))).toEqual(PATHS.map(() => NEW));
      expect(userState(repo).files.map(([path]) => path)).toEqual(PATHS);
    },
  });
  expect(userState(repo).index).toBe(index);
});
