import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { AgentError } from '../../core/errors';
import { showPath } from '../../core/text/quoting';
import type { Worktree } from '../../effects/worktree';
import type { Context } from '../context';
import type { Repository } from '../git/repository';
import { anyExit, gitWords, orNone } from '../git/run';
import { atTheLatestOnExit } from '../temporary';
import { replaceAll } from './replace';
import { gitPath, stage, withOwnIndex } from './staging';

/** `git commit` would conclude these, or land in their midst. */
const IN_PROGRESS = {
  MERGE_HEAD: 'a merge',
  CHERRY_PICK_HEAD: 'a cherry-pick',
  REVERT_HEAD: 'a revert',
  'rebase-merge': 'a rebase',
  'rebase-apply': 'a rebase or git am',
};

export async function obstacleToCommit(repo: Repository): Promise<string | undefined> {
  const [, what] = Object.entries(IN_PROGRESS).find(([name]) => existsSync(join(repo.gitDir, name))) ?? [];
  if (what) return `${what} is in progress`;
  if ((await repo.git(['ls-files', '--unmerged'])).text !== '') return 'the index has unresolved conflicts';
  const lock = `${await gitPath(repo, 'index')}.lock`;
  return existsSync(lock) ? `another git command holds ${lock}` : undefined;
}

async function hasHooks(repo: Repository): Promise<boolean> {
  const folder = await gitPath(repo, 'hooks');
  return (
    existsSync(folder) && folder !== '/dev/null' && readdirSync(folder).some((name) => /commit(-msg)?$/.test(name))
  );
}

const headOf = async ({ git }: Repository): Promise<string | null> =>
  (await git(['rev-parse', '-q', '--verify', 'HEAD'], orNone)).text.trim() || null;

export const createCommit =
  (repo: Repository, { ui }: Context): Worktree['commit'] =>
  async (changes, message, written) => {
    let isCommitted = false;
    const settle = atTheLatestOnExit(() => {
      const kept = isCommitted
        ? undefined
        : replaceAll(
            repo,
            written.map(({ path, before, after }) => ({ path, before: after, after: before })),
          );
      if (kept) ui.warn(`${showPath(kept)} was changed meanwhile, so the working files keep the proposal's change`);
    });
    try {
      if (await hasHooks(repo)) ui.note('running your hooks; if this is killed, run the same command again');
      const result = await withOwnIndex(repo, repo.head, async (own) => {
        await stage(own, changes);
        if ((await headOf(repo)) !== repo.head)
          throw new AgentError('conflict', 'HEAD has moved meanwhile', ['try again']);
        return own.git(['commit', '--quiet', '--cleanup=whitespace', '--file=-'], { ...anyExit, input: message });
      });
      const said = [result.text.trim(), gitWords(result.stderr)].filter(Boolean).join('\n');
      if (result.code !== 0)
        throw new AgentError('check', `git commit refused, so nothing was committed\n${said}`.trim(), [
          'give another message with -m, or take it without --commit and mend it',
        ]);
      isCommitted = true;
      if (said) ui.note(said);
    } finally {
      settle();
    }
    const on = (await repo.git(['symbolic-ref', '-q', '--short', 'HEAD'], orNone)).text.trim() || 'detached HEAD';
    return { commit: (await headOf(repo)) ?? '', on };
  };
