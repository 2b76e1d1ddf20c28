// Lists branches, with their last commits and our notes on them.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { BranchNotes, BranchTip } from '../../core/proposal/proposal';
import { asLines } from '../../core/text/wording';
import type { History } from '../../effects/history';
import { readMade } from '../store/made';
import { NOTE_KEYS } from './notes';
import type { Repository } from './repository';

const BRANCHES = ['refs/heads', 'refs/remotes'];
const TIP_FORMAT =
  '%(refname) %(objectname) %(committerdate:unix) %(authordate:unix) %(parent) %(if)%(worktreepath)%(then)*%(end)%00%(contents)%00';
const RETURN_POINTS = ['rebase-merge/head-name', 'rebase-apply/head-name', 'BISECT_START'];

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

export function createBranches(repo: Repository): Pick<History, 'branches' | 'mergedTips' | 'madeAs'> {
  const { git, head } = repo;
  return {
    async branches() {
      const { text } = await git(['for-each-ref', `--format=${TIP_FORMAT}`, ...BRANCHES]);
      const inProgress = branchesInProgress(repo);
      const tips = Array.from(
        text.matchAll(/(\S+) (\w+) (\d*) (\d*) (\w*)[\w ]* (\*?)\0([^\0]*)\0\n/g),
        ([, ref = '', commit = '', date, authorDate, parent = '', star, message = '']): BranchTip => ({
          ref,
          commit,
          date: Number(date),
          authorDate: Number(authorDate),
          parent,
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
    async madeAs(branches) {
      const made = readMade(repo.commonDir);
      // A proposal of format 1 has no such record, but its reflog may remember.
      const input = asLines(branches.filter((branch) => !made.has(branch)).map((branch) => `refs/heads/${branch}`));
      const log = ['log', '--walk-reflogs', '--no-show-signature', '--format=%gD %H %gs', '--stdin'];
      const entries =
        input === '' ? [] : (await git(log, { input })).text.matchAll(/^refs\/heads\/(\S+)@\{\d+\} (\w+) git agent$/gm);
      for (const [, branch = '', commit = ''] of entries) if (!made.has(branch)) made.set(branch, commit);
      return made;
    },
  };
}
