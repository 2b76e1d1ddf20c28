// Merges the lines of files with git, by each file's merge attribute.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import pMap from 'p-map';
import { shellWord } from '../../core/text/quoting';
import type { History, Merged, Sides } from '../../effects/history';
import { inTemporaryFolder } from '../temporary';
import { batched } from './batched';
import { dataCommand } from './fast-import';
import { readObjects } from './objects';
import { configValue, type Repository } from './repository';
import { anyExit, joinNul, orNone, splitNul, type Git } from './run';

type FileToMerge = Parameters<History['merge']>[0];

// Merging many files at once takes three processes, so it pays only beyond that many.
const FEW = 3;

/** The merge driver of each path, by its `merge` attribute and `merge.default`. */
async function driversOf({ git, config }: Repository, paths: readonly string[]): Promise<Map<string, string>> {
  const { text } = await git(['check-attr', '-z', '--stdin', 'merge'], { input: joinNul(paths) });
  const byState = new Map([
    ['set', 'text'],
    ['unset', 'binary'],
    ['unspecified', configValue(config, 'merge.default') ?? 'text'],
  ]);
  const records = text.matchAll(/([^\0]*)\0merge\0([^\0]*)\0/g);
  return new Map(Array.from(records, ([, path = '', value = '']) => [path, byState.get(value) ?? value]));
}

function mergeOne(
  { git, config }: Repository,
  { sides, label = 'proposal', path = '' }: FileToMerge,
  driver: string,
): Promise<Merged> {
  return inTemporaryFolder(async (folder) => {
    const [ours = '', base = '', theirs = ''] = sides.map((bytes, index) => {
      writeFileSync(join(folder, String(index)), bytes);
      return join(folder, String(index));
    });
    const command = configValue(config, `merge.${driver}.driver`);
    if (command) {
      const words: Record<string, string> = {
        A: ours,
        O: base,
        B: theirs,
        L: '7',
        P: path,
        S: 'base',
        X: 'yours',
        Y: label,
      };
      const script = command.replace(/%([AOBLPSXY%])/g, (_, key: string) =>
        key === '%' ? key : shellWord(words[key] ?? ''),
      );
      // An alias runs as a driver does: in git's own shell, from the top folder.
      const { code } = await git(['-c', `alias.agent-merge-driver=!${script}`, 'agent-merge-driver'], anyExit);
      return { bytes: readFileSync(ours), conflict: code !== 0 };
    }
    if (driver === 'binary') return { bytes: sides[0], conflict: true };
    const flags = [...(driver === 'union' ? ['--union'] : []), '-L', 'yours', '-L', 'base', '-L', label];
    // The exit code counts the conflicts, up to 127.
    const { bytes, code } = await git(['merge-file', '-p', ...flags, ours, base, theirs], {
      allow: (exit) => exit < 128,
    });
    return { bytes, conflict: code > 0 };
  });
}

// No hook, attribute or merge driver of the user's applies, and nothing need outlive the command.
const SCRATCH_CONFIG = [
  `core.hooksPath=${devNull}`,
  `core.attributesFile=${devNull}`,
  'merge.default=text',
  'core.fsync=none',
  'core.compression=0',
  'fastimport.unpackLimit=0',
].flatMap((setting) => ['-c', setting]);

/** Git in a new, empty, bare repository at `folder`. */
function scratchGit(git: Git, folder: string): Git {
  for (const name of ['objects', 'refs']) mkdirSync(join(folder, name));
  writeFileSync(join(folder, 'HEAD'), 'ref: refs/heads/base\n');
  const env = {
    GIT_DIR: folder,
    GIT_ATTR_NOSYSTEM: '1',
    GIT_WORK_TREE: undefined,
    GIT_INDEX_FILE: undefined,
    GIT_COMMON_DIR: undefined,
    GIT_OBJECT_DIRECTORY: undefined,
  };
  return (args, options) => git(['--bare', ...SCRATCH_CONFIG, ...args], { ...options, cwd: folder, env });
}

/** `git merge-tree` on three commits in a scratch repository, in which each file is named by its number. */
function mergeMany(repo: Repository, files: readonly Sides[]): Promise<Merged[]> {
  const commit = (branch: string, side: 0 | 1 | 2): Buffer[] => [
    Buffer.from(`commit refs/heads/${branch}\ncommitter <> 0 +0000\ndata 0\n`),
    Buffer.from(branch === 'base' ? '' : 'from refs/heads/base\n'),
    ...files.flatMap((sides, index) => [Buffer.from(`M 100644 inline ${index}\n`), dataCommand(sides[side])]),
  ];
  return inTemporaryFolder(async (folder) => {
    const git = scratchGit(repo.git, folder);
    const input = Buffer.concat([...commit('base', 1), ...commit('ours', 0), ...commit('theirs', 2)]);
    await git(['fast-import', '--quiet', '--depth=0'], { input });
    const { text } = await git(
      ['merge-tree', '--write-tree', '-z', '--name-only', '--no-messages', 'ours', 'theirs'],
      orNone,
    );
    const [tree, ...names] = splitNul(text);
    const conflicted = new Set(names.map(Number));
    const blobs = await readObjects(
      { ...repo, git },
      files.map((_, index) => `${tree}:${index}`),
    );
    return blobs.map((bytes, index) => ({ bytes, conflict: conflicted.has(index) }));
  });
}

export function createMerge(repo: Repository): History['merge'] {
  return batched<FileToMerge, Merged>(async (files) => {
    const drivers = await driversOf(
      repo,
      files.flatMap(({ path }) => path ?? []),
    );
    const driverOf = ({ path = '' }: FileToMerge): string => drivers.get(path) ?? 'text';
    const sides = files.map((file) => file.sides);
    const merged = files.length > FEW ? await mergeMany(repo, sides) : [];
    return pMap(
      files,
      (file, index) => {
        const result = driverOf(file) === 'text' ? merged[index] : undefined;
        // Only merge-file can put the label on the markers.
        return result && !(result.conflict && file.label) ? result : mergeOne(repo, file, driverOf(file));
      },
      { concurrency: 4 },
    );
  });
}
