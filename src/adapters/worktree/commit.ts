// Makes the commit of `take --commit` from a private index, in the steps of `git commit`.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { AgentError } from '../../core/errors';
import type { Entry, EntryChange } from '../../core/merge/tree';
import { pathsOf } from '../../core/task/changes';
import { cQuote, showPath } from '../../core/text/quoting';
import { asLines, firstLine } from '../../core/text/wording';
import type { Ui } from '../../effects/ui';
import type { CommitRequest, Worktree } from '../../effects/worktree';
import type { Context } from '../context';
import { modeOf, statAt } from '../disk';
import { configIsTrue, type Repository } from '../git/repository';
import { anyExit, gitWords, orNone } from '../git/run';
import { atTheLatestOnExit } from '../temporary';
import { commitRefused, hasCommitHooks, runHook, runMessageHooks } from './hooks';
import { replaceAll } from './replace';
import { gitPath, stage, withOwnIndex } from './staging';

/** Operations during which an unrelated commit must not be made, by the file that marks each. */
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

const headOf = async ({ git }: Repository): Promise<string | null> =>
  (await git(['rev-parse', '-q', '--verify', 'HEAD'], orNone)).text.trim() || null;

const writeTree = async ({ git }: Repository): Promise<string> =>
  (await git(['write-tree', '--missing-ok'])).text.trim();

const RAW_CHANGE = /:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]*)\0/g;

async function diffTrees({ git }: Repository, from: string, to: string): Promise<EntryChange[]> {
  const text = from === to ? '' : (await git(['diff-tree', '-r', '-z', '--no-renames', from, to])).text;
  const entry = (mode = '', oid = ''): Entry | null => (Number(mode) === 0 ? null : { mode, oid });
  return Array.from(text.matchAll(RAW_CHANGE), ([, oldMode, newMode, oldId, newId, path = '']) => ({
    path,
    before: entry(oldMode, oldId),
    after: entry(newMode, newId),
  }));
}

/** The working files as `git add` would store them. */
async function storeWorkingFiles(
  { git, root, config }: Repository,
  changes: CommitRequest['changes'],
): Promise<Map<string, Entry>> {
  const trustModes = configIsTrue(config, 'core.filemode', true);
  const files = changes.flatMap(({ path, after }) => {
    const stats = statAt(join(root, path));
    return after && stats?.isFile() ? { path, mode: trustModes ? modeOf(stats) : after.mode } : [];
  });
  const input = asLines(pathsOf(files).map(cQuote));
  const oids = (await git(['-c', 'core.safecrlf=false', 'hash-object', '-w', '--stdin-paths'], { input })).text.split(
    '\n',
  );
  return new Map(files.map(({ path, mode }, at) => [path, { mode, oid: oids[at] ?? '' }]));
}

/** Stages the changes in the private index and runs pre-commit. Gives the tree to commit, and the hook's edits in it. */
async function buildTree(
  own: Repository,
  ui: Ui,
  { changes, correctHookEdits }: CommitRequest,
): Promise<{ tree: string; hookEdits: EntryChange[] }> {
  await stage(own, changes);
  const [planned, working] = await Promise.all([writeTree(own), storeWorkingFiles(own, changes)]);
  await runHook(own, ui, 'pre-commit');
  const edits = await diffTrees(own, planned, await writeTree(own));
  if (edits.length === 0) return { tree: planned, hookEdits: [] };
  await stage(own, await correctHookEdits(edits.map((edit) => ({ ...edit, working: working.get(edit.path) }))));
  const tree = await writeTree(own);
  if (own.head && (await diffTrees(own, own.head, tree)).length === 0)
    throw commitRefused('the pre-commit hook undid the whole change');
  return { tree, hookEdits: await diffTrees(own, planned, tree) };
}

async function writeCommit({ git, head, config }: Repository, tree: string, input: Buffer): Promise<string> {
  const flags = [...(configIsTrue(config, 'commit.gpgsign') ? ['-S'] : []), ...(head ? ['-p', head] : [])];
  const { code, text, stderr } = await git(['commit-tree', ...flags, tree], { ...anyExit, input });
  if (code !== 0) throw commitRefused(`git could not write the commit\n${gitWords(stderr)}`);
  return text.trim();
}

export const createCommit =
  (repo: Repository, { ui }: Context): Worktree['commit'] =>
  async (request) => {
    let isCommitted = false;
    const restoreUnlessCommitted = atTheLatestOnExit(() => {
      const undoing = request.written.map(({ path, before, after }) => ({ path, before: after, after: before }));
      const kept = isCommitted ? undefined : replaceAll(repo, undoing);
      if (kept) ui.warn(`${showPath(kept)} was changed meanwhile, so the working files keep the proposal's change`);
    });
    try {
      if (await hasCommitHooks(repo)) ui.note('running your hooks; if this is killed, run the same command again');
      return await withOwnIndex(repo, repo.head, async (own) => {
        const { tree, hookEdits } = await buildTree(own, ui, request);
        const message = await runMessageHooks(own, ui, request.message);
        const commit = await writeCommit(repo, tree, message);
        const update = [
          'update-ref',
          '-m',
          `commit: ${firstLine(message.toString())}`,
          'HEAD',
          commit,
          repo.head ?? '',
        ];
        // Set first, because a shielded git finishes even if we are interrupted.
        isCommitted = true;
        const { code, stderr } = await repo.git(update, { ...anyExit, shielded: true });
        isCommitted = code === 0;
        if (!isCommitted) throw new AgentError('conflict', `nothing was committed: ${gitWords(stderr)}`, ['try again']);
        return { commit, hookEdits };
      });
    } finally {
      restoreUnlessCommitted();
    }
  };

export async function finishCommit(repo: Repository, ui: Ui): ReturnType<Worktree['finishCommit']> {
  await runHook(repo, ui, 'post-commit');
  const on = (await repo.git(['symbolic-ref', '-q', '--short', 'HEAD'], orNone)).text.trim() || 'detached HEAD';
  return { commit: (await headOf(repo)) ?? '', on };
}
