// Reads the state of a merge, rebase, cherry-pick, revert or stash pop that has stopped at conflicts.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Conflicts, GitOperation, Unmerged } from '../../effects/history';
import type { Repository } from './repository';
import { anyExit, splitNul } from './run';

/** By the file that marks each, with the ref of the commit that is being applied. A rebase may be merging or picking. */
const OPERATIONS: [file: string, operation: GitOperation, ref: string][] = [
  ['rebase-merge', 'rebase', 'REBASE_HEAD'],
  ['rebase-apply/applying', 'am', 'REBASE_HEAD'],
  ['rebase-apply', 'rebase', 'REBASE_HEAD'],
  ['MERGE_HEAD', 'merge', 'MERGE_HEAD'],
  ['CHERRY_PICK_HEAD', 'cherry-pick', 'CHERRY_PICK_HEAD'],
  ['REVERT_HEAD', 'revert', 'REVERT_HEAD'],
];

const STAGES = ['base', 'ours', 'theirs'] as const;
const MOST_MESSAGES = 3;
const RAW_CHANGE = /:\d+ (\d+) \w+ (\w+) (\w+)\0([^\0]*)\0/g;

export function createConflicts({ git, gitDir, head }: Repository, cwd: string): Conflicts {
  const current = (): (typeof OPERATIONS)[number] | undefined =>
    OPERATIONS.find(([file]) => existsSync(join(gitDir, file)));
  async function messagesOf(...args: string[]): Promise<string[]> {
    const format = ['-z', '--no-show-signature', '--encoding=UTF-8', '--format=%B'];
    return splitNul((await git(['--literal-pathspecs', 'log', ...format, ...args], anyExit)).text);
  }
  return {
    operation: () => current()?.[1],
    async unmerged(pathspecs = []) {
      const where = pathspecs.length > 0 ? { cwd } : {};
      const { text } = await git(['ls-files', '-z', '--unmerged', '--full-name', '--', ...pathspecs], where);
      const files = new Map<string, Unmerged>();
      for (const [, mode = '', oid = '', stage, path = ''] of text.matchAll(/(\d+) (\w+) (\d)\t([^\0]*)\0/g))
        files.set(path, { ...files.get(path), path, [STAGES[Number(stage) - 1] ?? 'base']: { mode, oid } });
      return [...files.values()];
    },
    async isMergedWhole(path) {
      const [, , value = ''] = splitNul((await git(['check-attr', '-z', 'merge', '--', path])).text);
      return !['set', 'unspecified', 'text'].includes(value);
    },
    async mergedCleanly() {
      if (!head) return [];
      const flags = ['--cached', '-z', '--no-renames', '--ita-invisible-in-index', '--ignore-submodules=none'];
      const { text } = await git(['diff-index', ...flags, head, '--']);
      return [...text.matchAll(RAW_CHANGE)].flatMap(([, mode = '', oid = '', status, path = '']) =>
        status === 'U' ? [] : { path, after: status === 'D' ? null : { mode, oid } },
      );
    },
    async sideMessages(path) {
      const [, operation, ref] = current() ?? [];
      const touching = (range: string): Promise<string[]> =>
        messagesOf('--no-merges', `--max-count=${MOST_MESSAGES}`, range, '--', path);
      const ours = await touching(ref && operation !== 'revert' ? `${ref}..HEAD` : 'HEAD');
      if (!ref) return { ours, theirs: [] };
      if (operation === 'merge') return { ours, theirs: await touching(`HEAD..${ref}`) };
      const applied = await messagesOf('-1', ref, '--');
      return { ours, theirs: operation === 'revert' ? applied.map((text) => `Revert: ${text}`) : applied };
    },
  };
}
