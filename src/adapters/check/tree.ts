import { lutimesSync, mkdirSync, readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { statAt, textFault } from '../disk';
import { readObjects, treeEntries } from '../git/objects';
import type { Repository } from '../git/repository';
import { joinNul, splitNul } from '../git/run';
import { removeTree } from '../temporary';

/** A commit's files outside the repository, with an index of their own. Git registers nothing. */
export interface Tree {
  root: string;
  tracked(): Promise<string[]>;
  /** A folder that holds no tracked file is listed as a whole, with a final slash. */
  untracked(): Promise<string[]>;
  /** Makes the tracked files those of `commit`, and removes whatever is untracked and not in `kept`. */
  reset(commit: string, kept: readonly string[]): Promise<void>;
  /** The text that git would store for each of these files as it is now. */
  stored(paths: readonly string[]): Promise<Map<string, string>>;
}

// The user's values for these would hide files from us, or write into the repository.
const PLAIN_CONFIG = ['sparseCheckout', 'splitIndex', 'fsmonitor', 'untrackedCache', 'ignoreStat', 'safecrlf'];

export async function createTree(repo: Repository, folder: string, first: string): Promise<Tree> {
  const root = join(folder, 'tree', basename(repo.root) || 'root');
  mkdirSync(root, { recursive: true });
  const config = [...PLAIN_CONFIG.map((key) => `core.${key}=false`), `core.hooksPath=${join(folder, 'no-hooks')}`];
  const env = { GIT_DIR: repo.gitDir, GIT_WORK_TREE: root, GIT_INDEX_FILE: join(folder, 'index') };
  const git = async (args: string[], input?: string): Promise<string> =>
    (await repo.git([...config.flatMap((entry) => ['-c', entry]), ...args], { cwd: root, env, input })).text;
  const readTree = (id: string): Promise<string> => git(['read-tree', '--no-recurse-submodules', '--reset', '-u', id]);
  const untracked = async (): Promise<string[]> => splitNul(await git(['ls-files', '-z', '--others', '--directory']));
  const secondOf = (path: string): number => Math.floor((statAt(join(root, path))?.mtimeMs ?? 0) / 1000);
  const lastSeconds = new Map<string, number>();

  /** Caches such as Python's .pyc know a file by its size and whole second, so each version gets a later second. */
  async function switchTo(commit: string): Promise<void> {
    const changed = splitNul(await git(['diff-index', '-z', '--name-only', '--no-renames', commit, '--']));
    for (const path of changed) lastSeconds.set(path, Math.max(secondOf(path), lastSeconds.get(path) ?? 0));
    await readTree(commit);
    const tooEarly = changed.filter(
      (path) => statAt(join(root, path)) && secondOf(path) <= (lastSeconds.get(path) ?? 0),
    );
    for (const path of tooEarly) {
      const second = (lastSeconds.get(path) ?? 0) + 1;
      lutimesSync(join(root, path), second, second);
    }
    if (tooEarly.length > 0) await git(['update-index', '-q', '--refresh']);
  }

  await readTree(first);
  return {
    root,
    untracked,
    tracked: async () => splitNul(await git(['ls-files', '-z'])),
    async reset(commit, kept) {
      await switchTo(commit);
      // Git does not list this one, which a check that needs a repository may have made.
      for (const path of ['.git/', ...(await untracked())]) removeExcept(root, path, kept);
    },
    async stored(paths) {
      const files = paths.filter((path) => statAt(join(root, path))?.isFile());
      await git(['update-index', '-z', '--stdin'], joinNul(files));
      const entries = await treeEntries(repo, (await git(['write-tree', '--missing-ok'])).trim(), files);
      const blobs = await readObjects(
        repo,
        files.map((path) => entries.get(path)?.oid ?? ''),
      );
      return new Map(blobs.flatMap((bytes, at) => (textFault(bytes) ? [] : [[files[at] ?? '', bytes.toString()]])));
    },
  };
}

/** Removes an untracked file or folder, but for what is kept in it. Folders end in a slash. */
function removeExcept(root: string, path: string, kept: readonly string[]): void {
  if (kept.some((other) => other === path || (other.endsWith('/') && path.startsWith(other)))) return;
  const holdsKept = path.endsWith('/') && kept.some((other) => other.startsWith(path));
  if (!holdsKept) return removeTree(resolve(root, path));
  for (const entry of readdirSync(join(root, path), { withFileTypes: true }))
    removeExcept(root, path + entry.name + (entry.isDirectory() ? '/' : ''), kept);
}
