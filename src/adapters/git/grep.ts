// Lists files, and finds those that hold fixed texts, in a commit or in the working tree.
import type { Repository } from './repository';
import { orNone, splitNul } from './run';

const GREP = ['grep', '-z', '-I', '-F', '--no-color', '--no-recurse-submodules', '--no-line-number', '--no-column'];

/** The output of `git grep`, in which a file may come twice. */
async function grep({ git }: Repository, texts: readonly string[], flags: string[], commit?: string): Promise<string> {
  const patterns = texts.filter((text) => text !== '' && !/[\n\0]/.test(text));
  if (patterns.length === 0) return '';
  const search = async (...where: string[]): Promise<string> => {
    const options = { ...orNone, input: patterns.join('\n'), env: { LC_ALL: 'C' } };
    return (await git([...GREP, ...flags, '-f', '-', ...where], options)).text;
  };
  if (commit) return search(commit, '--');
  // --untracked passes over tracked files that an ignore rule matches.
  const [found, listing] = await Promise.all([
    search('--untracked'),
    git(['ls-files', '-z', '--cached', '--ignored', '--exclude-standard']),
  ]);
  return listing.text === '' ? found : found + (await search());
}

const withoutCommit = (name: string, commit?: string): string => (commit ? name.slice(commit.length + 1) : name);

export async function filesHoldingText(
  repo: Repository,
  texts: readonly string[],
  { commit, asWords }: { commit?: string; asWords?: boolean },
): Promise<string[]> {
  const output = await grep(repo, texts, ['-l', ...(asWords ? ['-w'] : [])], commit);
  return [...new Set(splitNul(output))].map((name) => withoutCommit(name, commit));
}

export async function findWords(
  repo: Repository,
  words: readonly string[],
  { commit }: { commit?: string },
): Promise<Map<string, string[]>> {
  const holders = new Map(words.map((word) => [word, new Set<string>()]));
  const output = await grep(repo, words, ['-o', '-w'], commit);
  for (const [, name = '', word = ''] of output.matchAll(/([^\0]*)\0(.*)\n/g))
    holders.get(word)?.add(withoutCommit(name, commit));
  return new Map(Array.from(holders, ([word, paths]) => [word, [...paths]]));
}

export const filesInCommit = async ({ git }: Repository, commit: string): Promise<string[]> =>
  splitNul((await git(['ls-tree', '-r', '-z', '--name-only', '--full-tree', commit])).text);
