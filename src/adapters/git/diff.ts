// Runs `git diff` on a range.
import { harmless } from '../../core/text/quoting';
import type { Range } from '../../core/merge/tree';
import type { Diff } from '../../effects/history';
import type { Context } from '../context';
import type { Repository } from './repository';
import { orNone } from './run';

// What `git apply` takes, whatever the user's config says.
const PLAIN_PATCH = ['--no-color', '--no-ext-diff', '--no-textconv', '--src-prefix=a/', '--dst-prefix=b/'];

/** The range goes first, so that the flags may end in `-- PATH`. */
export const diffArguments = ({ base, commit }: Range, flags: readonly string[]): string[] => [
  '-c',
  'diff.relative=false',
  'diff',
  base,
  commit,
  ...flags,
];

export function createDiff({ git }: Repository, { cwd, ui }: Context): Diff {
  const patch: Diff['patch'] = async (range, flags) => {
    const args = ['-c', 'diff.context=3', ...diffArguments(range, [...PLAIN_PATCH, ...flags])];
    return (await git(args, { ...orNone, cwd, env: { GIT_DIFF_OPTS: undefined } })).text;
  };
  return {
    patch,
    async show(range, flags) {
      const plain = process.stdout.isTTY ? await patch(range, []) : '';
      if (harmless(plain) === plain)
        return (await git(diffArguments(range, flags), { ...orNone, cwd, interactive: 'pages' })).code;
      ui.warn('the change holds control characters, which are spelt out here');
      ui.stream(await patch(range, flags));
      return 0;
    },
  };
}
