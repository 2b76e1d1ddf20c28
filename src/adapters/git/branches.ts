import type { BranchNotes, BranchTip } from '../../core/proposal';
import { asLines } from '../../core/wording';
import type { History } from '../../effects/read';
import { NOTE_KEYS } from './notes';
import type { Repository } from './repository';

const BRANCHES = ['refs/heads', 'refs/remotes'];
const TIP_FORMAT = '%(refname) %(objectname) %(committerdate:unix) %(if)%(worktreepath)%(then)*%(end)%00%(contents)%00';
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

export function createBranches(repo: Repository): Pick<History, 'branches' | 'mergedTips' | 'rewritten'> {
  const { git, head } = repo;
  return {
    async branches() {
      const { text } = await git(['for-each-ref', `--format=${TIP_FORMAT}`, ...BRANCHES]);
      const tips = Array.from(
        text.matchAll(/(\S+) (\w+) (\d*) (\*?)\0([^\0]*)\0\n/g),
        ([, ref = '', commit = '', date, star, message = '']): BranchTip => ({
          ref,
          commit,
          date: Number(date),
          checkedOut: star === '*',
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
      const { text } = await git(['log', '--walk-reflogs', '--no-show-signature', '--format=%gD %gs', '--stdin'], {
        input: asLines(branches.map((branch) => `refs/heads/${branch}@{0}`)),
      });
      const newest = [...text.matchAll(/^refs\/heads\/(\S+)@\{0\} (.*)$/gm)];
      return new Set(newest.filter(([, , action = '']) => BY_THE_USER.test(action)).map(([, branch = '']) => branch));
    },
  };
}
