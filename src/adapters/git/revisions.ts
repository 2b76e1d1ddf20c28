// Turns typed revisions, and the index, into ranges that can be read.
import { copyFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { AgentError } from '../../core/errors';
import type { History } from '../../effects/history';
import { inTemporaryFolder } from '../temporary';
import type { Repository } from './repository';
import { anyExit } from './run';

export function createRevisions({ git, head }: Repository): Pick<History, 'rangeOf' | 'stagedRange'> {
  const outputOf = async (...args: string[]): Promise<string | undefined> => {
    const { code, text } = await git(args, { ...anyExit, input: '' });
    return code === 0 ? text.trim() : undefined;
  };
  const emptyTree = async (): Promise<string> =>
    (await git(['hash-object', '-t', 'tree', '--stdin'], { input: '' })).text.trim();

  async function commitOf(typed: string): Promise<string> {
    // Peeled apart, since a suffix would become a part of `:/text`.
    const object = await outputOf('rev-parse', '--quiet', '--verify', '--end-of-options', typed || 'HEAD');
    const commit = object && (await outputOf('rev-parse', '--quiet', '--verify', `${object}^{commit}`));
    if (commit) return commit;
    throw new AgentError('usage', `'${typed || 'HEAD'}' is neither a proposal nor a commit of this clone`, [
      'git agent repo lists the proposals; a shallow clone may need more history',
    ]);
  }

  return {
    async rangeOf(typed) {
      const [, from, to = typed] = /^(.*?)\.{2,3}(.*)$/s.exec(typed) ?? [];
      const commit = await commitOf(to);
      if (from === undefined) {
        // The object still names its parent where a shallow clone hides it.
        const parent = /^tree \w+\nparent (\w+)/.exec((await git(['cat-file', 'commit', commit])).text)?.[1];
        return { base: parent ? await commitOf(parent) : await emptyTree(), commit };
      }
      const base = await outputOf('merge-base', await commitOf(from), commit);
      if (base) return { base, commit };
      throw new AgentError('usage', `the two ends of ${typed} have no common ancestor in this clone`, [
        'in a shallow clone, fetch more history: git fetch --unshallow',
      ]);
    },
    stagedRange: () =>
      inTemporaryFolder(async (folder) => {
        // write-tree updates the index that it reads, so it gets a copy.
        const index = (await git(['rev-parse', '--path-format=absolute', '--git-path', 'index'])).text.trim();
        const copy = join(folder, 'index');
        if (existsSync(index)) copyFileSync(index, copy);
        const { code, text } = await git(['write-tree'], { ...anyExit, env: { GIT_INDEX_FILE: copy } });
        if (code !== 0)
          throw new AgentError('usage', 'the index holds unresolved conflicts', ['resolve them, and run git add']);
        return { base: head ?? (await emptyTree()), commit: text.trim() };
      }),
  };
}
