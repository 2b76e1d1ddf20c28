// The search effect: counts terms with git grep, and reads history and attributes for finding.
import type { LinguistMarks } from '../../core/locate/origin';
import { patternFor, normalizeKey } from '../../core/locate/pattern';
import type { Counts, PastCommit } from '../../core/locate/rank';
import type { Search } from '../../effects/search';
import { decodeLeniently } from '../decode';
import { readWithoutFollowing, statAt } from '../disk';
import type { Repository } from './repository';
import { anyExit, joinNul, orNone, splitNul } from './run';

const PAST_COMMITS = 1000;
const MOST_FILES_IN_A_COMMIT = 12;
const MOST_IGNORED = 500;
const LARGEST_PEEK = 64 * 1024 * 1024;

// --max-count bounds the output for a huge file; past it, more matches would barely change its score.
const GREP = [
  '-c',
  'grep.lineNumber=false',
  '-c',
  'grep.column=false',
  'grep',
  '-I',
  '-o',
  '-z',
  '--no-color',
  '--no-recurse-submodules',
  '--max-count=2000',
];

/** Reads `PATH NUL MATCH LF` records as they come, since a large tree gives more of them than memory should hold. */
function tallyInto(counts: Map<string, Uint16Array>, keys: readonly string[]): (chunk: Buffer) => void {
  // A match for several words hides those for the single words in it, so it counts for them too.
  const credited = new Map(
    keys.map((key) => [
      normalizeKey(key),
      keys.flatMap((other, at) =>
        other === key || (key.includes(' ') && key.split(' ').some((word) => word.startsWith(other))) ? at : [],
      ),
    ]),
  );
  const bySpelling = new Map<string, number[]>();
  const decoded = (latin1: string): string => Buffer.from(latin1, 'latin1').toString();
  let [rest, prefix, own] = ['', '\0', new Uint16Array()];
  return (chunk) => {
    const text = rest + chunk.toString('latin1');
    let at = 0;
    for (let nul, end; (nul = text.indexOf('\0', at)) >= 0 && (end = text.indexOf('\n', nul)) >= 0; at = end + 1) {
      if (!text.startsWith(prefix, at)) {
        prefix = text.slice(at, nul + 1);
        counts.set(decoded(prefix.slice(0, -1)), (own = new Uint16Array(keys.length)));
      }
      const match = text.slice(nul + 1, end);
      if (!bySpelling.has(match)) bySpelling.set(match, credited.get(normalizeKey(decoded(match))) ?? []);
      for (const index of bySpelling.get(match) ?? []) own[index] = Math.min(0xffff, (own[index] ?? 0) + 1);
    }
    rest = text.slice(at);
  };
}

async function countKeys({ git }: Repository, keys: readonly string[]): Promise<Counts> {
  const counts = new Map<string, Uint16Array>();
  if (keys.length === 0) return counts;
  async function grep(...where: string[]): Promise<void> {
    const options = { env: { LC_ALL: 'C' }, onOutput: tallyInto(counts, keys) };
    const { code } = await git([...GREP, '-P', '-e', patternFor(keys), ...where], { ...options, ...anyExit });
    // Git can be built without -P. Plain strings then also match inside words.
    if (code > 1)
      await git([...GREP, '-F', '-i', ...keys.flatMap((key) => ['-e', normalizeKey(key)]), ...where], {
        ...options,
        ...orNone,
      });
  }
  // --untracked passes over tracked files that an ignore rule matches.
  async function grepIgnored(): Promise<void> {
    const paths = splitNul((await git(['ls-files', '-z', '--cached', '--ignored', '--exclude-standard'])).text);
    if (paths.length > 0) await grep('--', ...paths.slice(0, MOST_IGNORED).map((path) => `:(literal)${path}`));
  }
  await Promise.all([grep('--untracked'), grepIgnored()]);
  return counts;
}

async function pastCommits({ git, head }: Repository): Promise<PastCommit[]> {
  if (!head) return [];
  const format = ['-z', '--name-only', '--no-renames', '--no-show-signature', '--format=%x01%s'];
  // A partial clone would fetch the trees that it lacks.
  const { text } = await git(
    [
      '-c',
      'protocol.allow=never',
      'log',
      `--max-count=${PAST_COMMITS}`,
      '--min-parents=1',
      '--no-merges',
      ...format,
      head,
      '--',
    ],
    anyExit,
  );
  return text
    .split('\x01')
    .map((record) => {
      const [subject = '', ...paths] = record.split(/\0\n?/, MOST_FILES_IN_A_COMMIT + 2);
      return { subject, paths: paths.filter(Boolean) };
    })
    .filter(({ paths }) => paths.length > 0 && paths.length <= MOST_FILES_IN_A_COMMIT);
}

async function linguistMarks({ git }: Repository, paths: readonly string[]): Promise<Map<string, LinguistMarks>> {
  const { text } = await git(['check-attr', '-z', '--stdin', 'linguist-generated', 'linguist-vendored'], {
    input: joinNul(paths),
  });
  const marks = new Map<string, LinguistMarks>();
  for (const [, path = '', name = '', value] of text.matchAll(/([^\0]*)\0linguist-(\w+)\0([^\0]*)\0/g))
    if (value !== 'unspecified')
      marks.set(path, { ...marks.get(path), [name]: value !== 'unset' && value !== 'false' });
  return marks;
}

/** With a NUL between its letters, an ASCII word matches in either byte order. */
async function filesHoldingUtf16({ git }: Repository, words: readonly string[]): Promise<string[]> {
  const patterns = words.filter((word) => /^\w{2,}$/.test(word)).map((word) => [...word].join(String.raw`\x00`));
  if (patterns.length === 0) return [];
  const flags = ['-l', '-z', '-a', '-P', '--no-color', '--no-recurse-submodules', '--untracked'];
  return splitNul((await git(['grep', ...flags, '-e', patterns.join('|')], { ...anyExit, env: { LC_ALL: 'C' } })).text);
}

async function unmergedPaths({ git }: Repository): Promise<string[]> {
  const entries = splitNul((await git(['ls-files', '-z', '--unmerged'])).text);
  return [...new Set(entries.map((entry) => entry.slice(entry.indexOf('\t') + 1)))];
}

function peek(file: string): string {
  const stats = statAt(file);
  try {
    return stats?.isFile() && stats.size <= LARGEST_PEEK ? decodeLeniently(readWithoutFollowing(file)) : '';
  } catch {
    return '';
  }
}

export const createSearch = (repo: Repository): Search => ({
  countKeys: (keys) => countKeys(repo, keys),
  pastCommits: () => pastCommits(repo),
  sizes: (paths) =>
    new Map(
      paths.flatMap((path) => {
        const stats = statAt(`${repo.root}/${path}`);
        return stats?.isFile() ? [[path, stats.size]] : [];
      }),
    ),
  linguistMarks: (paths) => linguistMarks(repo, paths),
  filesHoldingUtf16: (words) => filesHoldingUtf16(repo, words),
  unmergedPaths: () => unmergedPaths(repo),
  peek: (path) => peek(`${repo.root}/${path}`),
});
