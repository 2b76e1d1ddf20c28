import { readFileSync, rmSync, utimesSync } from 'node:fs';
import { findLocation } from '../../src/adapters/git/repository';
import { uncommittedPaths } from '../../src/adapters/git/uncommitted';
import { repository } from '../helpers/sandbox';

const uncommitted = async (repo, cwd = '.') =>
  uncommittedPaths((await findLocation(repo.path(cwd), repo.env)).repository);

test('every kind of uncommitted file is listed once, from the root, and the index is not written', async () => {
  const names = ['same', 'd/edited one', 'staged', 'deleted', 'moved', 'dropped'];
  const repo = repository({ ...Object.fromEntries(names.map((name) => [name, name])), '.gitignore': '*.log\n' });
  repo.write({ 'd/edited one': 'x', staged: 'x', 'new/a\nb': 'x', 'out.log': 'x', 'nested/a': 'x' });
  repo.git('add', 'staged');
  repo.git('mv', 'moved', 'arrived');
  repo.git('rm', '-q', '--cached', 'dropped');
  repo.git('init', '-q', 'nested');
  repo.git('update-index', '--add', '--cacheinfo', `160000,${repo.git('rev-parse', 'HEAD')},module`);
  repo.git('config', 'status.showUntrackedFiles', 'no');
  rmSync(repo.path('deleted'));
  utimesSync(repo.path('same'), 1, 1);
  const index = readFileSync(repo.path('.git/index'));
  const expected = ['arrived', 'd/edited one', 'deleted', 'dropped', 'moved', 'new/a\nb', 'staged'];
  expect(await uncommitted(repo, 'd')).toEqual(expected);
  expect(readFileSync(repo.path('.git/index')).equals(index)).toBe(true);
});

test('before the first commit, every file is uncommitted', async () => {
  const repo = repository().write({ a: 'a', b: 'b' });
  repo.git('add', 'a');
  expect(await uncommitted(repo)).toEqual(['a', 'b']);
});

test('a file in conflict is uncommitted', async () => {
  const repo = repository({ a: 'base\n' });
  repo.git('switch', '-qc', 'other');
  repo.commit({ a: 'theirs\n' }).git('switch', '-q', 'main');
  expect(() => repo.commit({ a: 'ours\n' }).git('merge', 'other')).toThrow();
  expect(await uncommitted(repo)).toEqual(['a']);
});
