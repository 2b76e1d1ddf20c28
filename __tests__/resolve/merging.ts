import { execFileSync, spawnSync } from 'node:child_process';
import { readMarkedFile } from '../../src/core/resolve/conflict';
import { repository, Sandbox } from '../helpers/sandbox';

/** The file as real git marks it. `flags` are those of merge-file. */
export function marked(path, base, ours, theirs, flags = [], edit = (text) => text) {
  const folder = new Sandbox().write({ base: base ?? '', ours, theirs });
  const { stdout } = spawnSync('git', ['merge-file', '-p', ...flags, 'ours', 'base', 'theirs'], {
    cwd: folder.root,
    env: folder.env,
  });
  return readMarkedFile(path, edit(stdout.toString()), { base, ours, theirs });
}

/** A repository on main with `ours`, beside a branch `topic` with `theirs`. */
export function diverged(base, ours, theirs, env) {
  const repo = repository(base, { env });
  repo.git('checkout', '-qb', 'topic');
  repo.commit(theirs, 'Their change').git('checkout', '-q', 'main');
  return repo.commit(ours, 'Our change');
}

/** Runs a git command that must stop at a conflict. */
export function stopAt(repo, ...args) {
  expect(() => execFileSync('git', args, { cwd: repo.root, env: repo.env, stdio: 'pipe' })).toThrow();
  expect(repo.git('ls-files', '--unmerged')).not.toBe('');
  return repo;
}
