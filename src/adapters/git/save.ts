// The `save` effect: commits, branches and reports.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AgentError } from '../../core/errors';
import { newStamp, parseMessage } from '../../core/proposal/message';
import { lineage } from '../../core/text/paths';
import { inCommandLines } from '../../core/text/search-path';
import { asLines, firstLine } from '../../core/text/wording';
import type { CommitPlan, Save } from '../../effects/write';
import type { Context } from '../context';
import { forgetMade, recordMade } from '../store/made';
import { forgetReports, writeReport } from '../store/reports';
import { atTheLatestOnExit, inTemporaryFolder } from '../temporary';
import { importCommits } from './fast-import';
import { identities, type Identities } from './identity';
import { writeNotes } from './notes';
import { configIsTrue, type Repository } from './repository';
import { anyExit, gitWords, splitNul } from './run';

// Git's rules for a branch name, without a process to ask it.
const BAD_BRANCH_NAME = /^-|^(HEAD|@)?$|[\x00-\x20\x7f-\x9f~^:?*[\\]|\.\.|@\{|(^|\/)[./]|[./]$|\.lock(\/|$)/;

export const HELD = 'refs/git-agent/held';

const OTHER_NAME = 'choose another name with --branch, or mend agent.branchPrefix';

async function tipOf({ git, head }: Repository, branch: string): Promise<string | undefined> {
  if (BAD_BRANCH_NAME.test(branch))
    throw new AgentError('usage', `'${branch}' is not a valid branch name`, [OTHER_NAME]);
  if (!head && (await git(['symbolic-ref', 'HEAD'])).text.trim() === `refs/heads/${branch}`)
    throw new AgentError('usage', `the branch ${branch} is checked out`, [OTHER_NAME]);
  const above = lineage(branch);
  const { text } = await git(['for-each-ref', '--format=%(objectname) %(refname:lstrip=2)', `refs/heads/${above[0]}`]);
  const tips = new Map(Array.from(text.matchAll(/^(\w+) (.+)$/gm), ([, oid, name = '']) => [name, oid]));
  const inTheWay = [...tips.keys()].find(
    (name) => name !== branch && (above.includes(name) || name.startsWith(`${branch}/`)),
  );
  if (inTheWay)
    throw new AgentError('usage', `git cannot have a branch ${branch} beside the branch ${inTheWay}`, [OTHER_NAME]);
  return tips.get(branch);
}

async function afterHook({ git }: Repository, message: string): Promise<string> {
  return inTemporaryFolder(async (folder) => {
    const file = join(folder, 'COMMIT_EDITMSG');
    writeFileSync(file, message);
    const { code, stderr } = await git(['hook', 'run', '--ignore-missing', 'commit-msg', '--', file], anyExit);
    const edited = readFileSync(file, 'utf8');
    if (code === 0 && parseMessage(edited)?.branch === parseMessage(message)?.branch) return edited;
    const cause = code === 0 ? 'removed the Agent-* trailers' : `refused the message\n${stderr.trim()}`;
    throw new AgentError('check', `the commit-msg hook ${cause}`.trim(), [
      'run the command again with another message in -m, or with --no-hooks',
    ]);
  });
}

/** fast-import cannot sign, so each commit is made again by commit-tree. */
async function signed({ git }: Repository, parent: string | null, tip: string): Promise<string> {
  const range = parent ? `${parent}..${tip}` : tip;
  const { text } = await git([
    'log',
    '-z',
    '--reverse',
    '--no-show-signature',
    '--encoding=UTF-8',
    '--format=%T%n%B',
    range,
    '--',
  ]);
  let last = parent;
  for (const record of splitNul(text)) {
    const [tree, input] = [record.slice(0, record.indexOf('\n')), record.slice(record.indexOf('\n') + 1)];
    last = (
      await git(['-c', 'i18n.commitEncoding=UTF-8', 'commit-tree', '-S', ...(last ? ['-p', last] : []), tree], {
        input,
      })
    ).text.trim();
  }
  return last ?? tip;
}

export function createSave(repo: Repository, { settings, ui }: Context): Save {
  const { git } = repo;
  let known: Promise<Identities> | undefined;
  const who = (): Promise<Identities> => (known ??= identities(git));
  async function* hooked(plans: Iterable<CommitPlan> | AsyncIterable<CommitPlan>): AsyncGenerator<CommitPlan> {
    for await (const plan of plans) yield { ...plan, message: await afterHook(repo, plan.message) };
  }
  return {
    prepare: async (branch) => (await Promise.all([tipOf(repo, branch), who()]))[0],
    async commits(parent, plans, purpose) {
      const tip = await importCommits(
        repo,
        await who(),
        parent,
        purpose === 'proposal' && settings.hooks ? hooked(plans) : plans,
      );
      return purpose !== 'trial' && configIsTrue(repo.config, 'commit.gpgsign') ? signed(repo, parent, tip) : tip;
    },
    async hold(commit) {
      const ref = `${HELD}/${newStamp()}`;
      await git(['update-ref', ref, commit], { shielded: true });
      atTheLatestOnExit(() => void git(['update-ref', '-d', ref], { ...anyExit, inPlace: true }));
    },
    async point(branch, commit, from = '') {
      await git(['update-ref', '--create-reflog', '-m', 'git agent', `refs/heads/${branch}`, commit, from], {
        shielded: true,
      });
      recordMade(repo.commonDir, branch, commit);
    },
    annotate: (branch, notes) => writeNotes(repo, ui, branch, notes),
    keepReport: (commit, report) => writeReport(repo.commonDir, ui, commit, report),
    async remove(branches) {
      const input = asLines(branches.map(({ branch, commit }) => `verify refs/heads/${branch} ${commit}`));
      await git(['update-ref', '--stdin'], { input, shielded: true });
      // One `git branch` also drops the notes, where `git config` would have to start once for each branch.
      for (const batch of inCommandLines(branches.map(({ branch }) => branch))) {
        const { stderr } = await git(['branch', '--quiet', '-D', '--', ...batch], { shielded: true });
        if (stderr !== '') ui.warn(firstLine(gitWords(stderr)));
        forgetMade(repo.commonDir, batch);
      }
      forgetReports(
        repo.commonDir,
        branches.map(({ commit }) => commit),
      );
    },
  };
}
