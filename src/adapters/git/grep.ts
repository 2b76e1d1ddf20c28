// Lists files, and finds those that hold fixed texts, in a commit or in the working tree.
import type { Repository } from './repository';
import { orNone, splitNul } from './run';

const GREP = ['grep', '-l', '-z', '-I', '-F', '--no-color', '--no-recurse-submodules', '-f', '-'];

export async function filesHoldingText(
  { git }: Repository,
  texts: readonly string[],
  { commit, asWords }: { commit?: string; asWords?: boolean },
): Promise<string[]> {
  const patterns = texts.filter((text) => text !== '' && !/[\n\0]/.test(text));
  if (patterns.length === 0) return [];
  const grep = async (...where: string[]): Promise<string[]> => {
    const options = { ...orNone, input: patterns.join('\n'), env: { LC_ALL: 'C' } };
    return splitNul((await git([...GREP, ...(asWords ? ['-w'] : []), ...where], options)).text);
  };
  if (commit) return (await grep(commit, '--')).map((name) => name.slice(commit.length + 1));
  // --untracked passes over tracked files that an ignore rule matches.
  const [found, listing] = await Promise.all([
    grep('--untracked'),
    git(['ls-files', '-z', '--cached', '--ignored', '--exclude-standard']),
  ]);
  return listing.text === '' ? found : [...new Set([...found, ...(await grep())])];
}

export const filesInCommit = async ({ git }: Repository, commit: string): Promise<string[]> =>
  splitNul((await git(['ls-tree', '-r', '-z', '--name-only', '--full-tree', commit])).text);
