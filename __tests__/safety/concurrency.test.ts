import { repository } from '../helpers/sandbox';
import { scriptedModel } from '../helpers/server';
import { appending, userState } from '../helpers/state';

const pathsUpTo = (count) => Array.from({ length: count }, (_, index) => `src/f${index + 10}.txt`);
const filesAt = (paths) => Object.fromEntries(paths.map((path) => [path, 'one\n']));

test('32 runs at once give 32 sound branches, all described', async () => {
  const paths = pathsUpTo(32);
  let release;
  const allAsked = new Promise((resolve) => (release = resolve));
  // No reply comes before the last request, so that the commits really race.
  const model = await scriptedModel((prompt) => {
    if (model.requests.length === paths.length) release();
    return allAsked.then(() => appending(prompt));
  });
  const repo = repository(filesAt(paths), { env: model.env });
  const before = userState(repo);
  const branches = await Promise.all(paths.map((path) => repo.ok('run', `Change ${path}`, path)));
  for (const [index, branch] of branches.entries()) {
    expect(repo.git('diff', '--numstat', 'main', branch)).toBe(`1\t0\t${paths[index]}`);
    expect(repo.git('config', `branch.${branch}.description`)).toBe(`Change ${paths[index]}`);
  }
  expect(repo.branches()).toHaveLength(32);
  repo.git('fsck', '--strict');
  expect(userState(repo)).toEqual(before);
});

test('16 parallel pile adds lose none', async () => {
  const paths = pathsUpTo(16);
  const repo = repository(filesAt(paths));
  await Promise.all(paths.map((path) => repo.ok('pile', 'add', path)));
  expect((await repo.ok('pile', '--name-only')).split('\n').sort()).toEqual(paths);
});
