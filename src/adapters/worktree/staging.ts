// Reads and writes index entries, in the user's index or a private copy.
import { copyFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathsOf } from '../../core/task/changes';
import { inCommandLines } from '../../core/text/search-path';
import type { Entry, Version } from '../../core/merge/tree';
import type { Staged } from '../../effects/worktree';
import type { Repository } from '../git/repository';
import { joinNul, splitNul, type Git } from '../git/run';
import { inTemporaryFolder } from '../temporary';

export const gitPath = async ({ git }: Repository, name: string): Promise<string> =>
  (await git(['rev-parse', '--path-format=absolute', '--git-path', name])).text.trimEnd();

const INDEX_BITS = { 'skip-worktree': /[Ss]/, 'assume-unchanged': /[a-z]/ };

/** `tag` is the letter of `git ls-files -v`, which shows the entry's bits. */
type IndexEntry = Entry & { tag: string };

export const hasBit = (entry: IndexEntry | undefined, bit: keyof typeof INDEX_BITS): boolean =>
  INDEX_BITS[bit].test(entry?.tag ?? '');

export async function stagedAmong({ git }: Repository, paths: readonly string[]): Promise<Map<string, IndexEntry>> {
  const [entries, wanted] = [new Map<string, IndexEntry>(), new Set(paths)];
  for (const batch of inCommandLines(paths)) {
    const { text } = await git(['--literal-pathspecs', 'ls-files', '-z', '-v', '--stage', '--', ...batch]);
    for (const line of splitNul(text)) {
      const [tag = '', mode = '', oid = ''] = line.split(' ', 3);
      const path = line.slice(line.indexOf('\t') + 1);
      if (wanted.has(path)) entries.set(path, { mode, oid, tag });
    }
  }
  return entries;
}

/** Writes index entries, and keeps their bits. One version is the file itself, and three are the stages of a conflict. */
export async function writeIndexEntries(
  repo: Repository,
  files: readonly { path: string; stages: readonly (Version | null)[] }[],
): Promise<void> {
  const { git, hash } = repo;
  const replaced = await stagedAmong(repo, pathsOf(files.filter(({ stages }) => stages.length === 1 && stages[0])));
  const lines: string[] = [];
  for (const { path, stages } of files) {
    lines.push(`0 ${'0'.repeat(hash === 'sha1' ? 40 : 64)}\t${path}`);
    for (const [at, version] of stages.entries()) {
      if (!version) continue;
      const oid =
        'oid' in version
          ? version.oid
          : (await git(['hash-object', '-w', '--stdin'], { input: version.bytes })).text.trim();
      lines.push(`${version.mode} ${oid} ${stages.length > 1 ? at + 1 : 0}\t${path}`);
    }
  }
  if (lines.length > 0) await git(['update-index', '-z', '--index-info'], { input: joinNul(lines), shielded: true });
  for (const bit of ['skip-worktree', 'assume-unchanged'] as const) {
    const paths = [...replaced].flatMap(([path, entry]) => (hasBit(entry, bit) ? [path] : []));
    if (paths.length > 0)
      await git(['update-index', `--${bit}`, '-z', '--stdin'], { input: joinNul(paths), shielded: true });
  }
}

export const stage = (repo: Repository, changes: readonly Staged[]): Promise<void> =>
  writeIndexEntries(
    repo,
    changes.map(({ path, after }) => ({ path, stages: [after] })),
  );

/** Runs a step with an index of its own, which holds `commit`. */
export function withOwnIndex<T>(
  repo: Repository,
  commit: string | null,
  step: (own: Repository) => Promise<T>,
): Promise<T> {
  return inTemporaryFolder(async (folder) => {
    const [real, index] = [await gitPath(repo, 'index'), join(folder, 'index')];
    // The copy knows which files are unchanged or outside a sparse checkout.
    if (existsSync(real)) copyFileSync(real, index);
    const git: Git = (args, options) => repo.git(args, { ...options, env: { ...options?.env, GIT_INDEX_FILE: index } });
    await git(['read-tree', ...(commit ? ['--reset', commit] : ['--empty'])]);
    return step({ ...repo, git });
  });
}
