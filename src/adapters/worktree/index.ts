// The worktree effect: reads and writes the user's files and index for `take`.
import { join } from 'node:path';
import { AgentError } from '../../core/errors';
import { folderOf } from '../../core/text/paths';
import { shellWord, showPath } from '../../core/text/quoting';
import type { WorkingFile, Worktree } from '../../effects/worktree';
import type { Context } from '../context';
import { modeOf, obstacleFinder, readWithoutFollowing, statAt } from '../disk';
import { configIsTrue, type Repository } from '../git/repository';
import { readLastAttempt } from '../store/attempt';
import { acquire } from '../store/lock';
import { privateFolder } from '../store/stored';
import { createCommit, finishCommit, obstacleToCommit } from './commit';
import { replaceAll } from './replace';
import { hasBit, stage, stagedAmong, withOwnIndex, writeIndexEntries } from './staging';

const LOCK_WAIT_SECONDS = 60;

/** For a commit that no branch will hold, so that picking hunks needs no identity. */
const NOBODY = ['-c', 'user.name=git agent', '-c', 'user.email=git-agent@invalid'];

export function createWorktree(repo: Repository, context: Context): Worktree {
  const { root, gitDir } = repo;
  const trustModes = configIsTrue(repo.config, 'core.filemode', true);
  const isSparse = configIsTrue(repo.config, 'core.sparsecheckout');
  return {
    async look(paths) {
      const tracked = await stagedAmong(repo, paths);
      const obstacleOn = obstacleFinder(root);
      return paths.map((path): WorkingFile => {
        const obstacle = obstacleOn(path);
        if (obstacle) return { obstacle: `is beneath the ${obstacle.kind} ${showPath(obstacle.place)}` };
        const file = join(root, path);
        const stats = statAt(file);
        if (!stats && isSparse && hasBit(tracked.get(path), 'skip-worktree'))
          return {
            obstacle: 'is outside your sparse checkout',
            remedy: `from the top folder, run: git sparse-checkout add ${shellWord(folderOf(path) === '.' ? `/${path}` : folderOf(path))}`,
          };
        if (!stats) return null;
        if (!stats.isFile())
          return { obstacle: `is a ${stats.isSymbolicLink() ? 'symlink' : 'folder or special file'} here` };
        const mode = trustModes ? modeOf(stats) : (tracked.get(path)?.mode ?? '100644');
        return { bytes: readWithoutFollowing(file), mode, untracked: !tracked.has(path) };
      });
    },
    async exclusively(step) {
      const busy = new AgentError('usage', 'another git agent take is writing to this working tree', [
        'wait for it, and try again',
      ]);
      const release = await acquire(join(privateFolder(gitDir), 'take'), LOCK_WAIT_SECONDS, busy);
      return step().finally(release);
    },
    write: async (files) => replaceAll(repo, files),
    staged: (paths) => stagedAmong(repo, paths),
    stage: (changes) => stage(repo, changes),
    markUnmerged: (conflicts) => writeIndexEntries(repo, conflicts),
    obstacleToCommit: () => obstacleToCommit(repo),
    commit: createCommit(repo, context),
    finishCommit: () => finishCommit(repo, context.ui),
    lastAttempt: () => readLastAttempt(gitDir),
    pickHunks: ({ base, commit }, paths) =>
      withOwnIndex(repo, base, async ({ git }) => {
        await git(['--literal-pathspecs', 'reset', '--quiet', '--patch', commit, '--', ...paths], {
          interactive: 'asks',
        });
        const tree = (await git(['write-tree'])).text.trim();
        return (await git([...NOBODY, 'commit-tree', '-p', base, '-m', 'Picked', tree])).text.trim();
      }),
  };
}
