import { mkdirSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import pMap from 'p-map';
import type { History, Merged, Sides } from '../../effects/history';
import { inTemporaryFolder } from '../temporary';
import { batched } from './batched';
import { dataCommand } from './fast-import';
import { readObjects } from './objects';
import type { Repository } from './repository';
import { orNone, splitNul, type Git } from './run';

// Merging many files at once takes three processes, so it pays only beyond that many.
const FEW = 3;

function mergeOne({ git }: Repository, sides: Sides, label: string): Promise<Merged> {
  return inTemporaryFolder(async (folder) => {
    const files = sides.map((bytes, index) => {
      writeFileSync(join(folder, String(index)), bytes);
      return join(folder, String(index));
    });
    const labels = ['-L', 'yours', '-L', 'base', '-L', label];
    // The exit code counts the conflicts, up to 127.
    const { bytes, code } = await git(['merge-file', '-p', ...labels, ...files], { allow: (exit) => exit < 128 });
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
  return batched<{ sides: Sides; label?: string }, Merged>(async (files) => {
    const sides = files.map((file) => file.sides);
    const merged = files.length > FEW ? await mergeMany(repo, sides) : [];
    return pMap(
      files,
      ({ sides, label }, index) => {
        const result = merged[index];
        // Only merge-file can put the label on the markers.
        return result && !(result.conflict && label) ? result : mergeOne(repo, sides, label ?? 'proposal');
      },
      { concurrency: 4 },
    );
  });
}
