import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { BranchNotes, BranchTip } from '../../core/proposal';
import { asLines } from '../../core/wording';
import type { History } from '../../effects/history';
import { NOTE_KEYS } from './notes';
import type { Repository } from './repository';

const BRANCHES = ['refs/heads', 'refs/remotes'];
const TIP_FORMAT = '%(refname) %(objectname) %(committerdate:unix) %(if)%(worktreepath)%(then)*%(end)%00%(contents)%00';
const RETURN_POINTS = ['rebase-merge/head-name', 'rebase-apply/head-name', 'BISECT_START'];
const BY_THE_USER = /^(commit|rebase|cherry-pick|revert|am)\b/;

function notesIn({ config }: Repository): Map<string, BranchNotes> {
  const notes = new Map<string, BranchNotes>();
  for (const { key, value } of config) {
    const [, branch, name] = /^branch\.(.+)\.([^.]+)$/.exec(key) ?? [];
    if (branch && name === NOTE_KEYS.description) notes.set(branch, { ...notes.get(branch), description: value });
    if (branch && name === NOTE_KEYS.result) notes.set(branch, { ...notes.get(branch), result: value });
  }
  return notes;
}

/** The branches that some worktree is rebasing or bisecting, and will return to. */
function branchesInProgress({ commonDir }: Repository): Set<string> {
  const linked = join(commonDir, 'worktrees');
  const gitDirs = [commonDir, ...(existsSync(linked) ? readdirSync(linked).map((name) => join(linked, name)) : [])];
  const files = gitDirs.flatMap((gitDir) => RETURN_POINTS.map((name) => join(gitDir, name))).filter(existsSync);
  return new Set(
    files.map((file) =>
      readFileSync(file, 'utf8')
        .trim()
        .replace(/^(refs\/heads\/)?/, 'refs/heads/'),
    ),
  );
}

export function createBranches(repo: Repository): Pick<History, 'branches' | 'mergedTips' | 'rewritten'> {
  const { git, head } = repo;
  return {
    async branches() {
      const { text } = await git(['for-each-ref', `--format=${TIP_FORMAT}`, ...BRANCHES]);
      const inProgress = branchesInProgress(repo);
      const tips = Array.from(
        text.matchAll(/(\S+) (\w+) (\d*) (\*?)\0([^\0]*)\0\n/g),
        ([, ref = '', commit = '', date, star, message = '']): BranchTip => ({
          ref,
          commit,
          date: Number(date),
          checkedOut: star === '*' || inProgress.has(ref),
          message,
        }),
      );
      return { tips, notes: notesIn(repo) };
    },
    async mergedTips() {
      if (!head) return new Set();
      return new Set(
        (await git(['for-each-ref', `--merged=${head}`, '--format=%(objectname)', ...BRANCHES])).text.split('\n'),
      );
    },
    async rewritten(branches) {
      if (branches.length === 0) return new Set();
      const { text } = await git(['log', '--walk-reflogs', '--no-show-signature', '--format=%H %gs', '--stdin'], {
        input: asLines(branches.map(({ branch }) => `refs/heads/${branch}`)),
      });
      const entries = [...text.matchAll(/^(\w+) (.*)$/gm)];
      const made = new Set(entries.filter(([, , action = '']) => BY_THE_USER.test(action)).map(([, commit]) => commit));
      return new Set(branches.filter(({ commit }) => made.has(commit)).map(({ branch }) => branch));
    },
  };
}
