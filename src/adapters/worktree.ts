import {
  chmodSync,
  mkdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
  linkSync,
  readdirSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { AgentError, messageOf } from '../core/errors';
import { lineage } from '../core/paths';
import { showPath } from '../core/quoting';
import type { Bytes } from '../core/tree';
import type { WorkingFile, Worktree } from '../effects/write';
import { kindAt, modeOf, obstacleFinder, readWithoutFollowing, statAt } from './disk';
import { inBatches } from './git/objects';
import { configIsTrue, type Repository } from './git/repository';
import { splitNul } from './git/run';
import { acquire } from './store/lock';
import { privateFolder } from './store/stored';

const LOCK_WAIT_SECONDS = 60;

/** The index's mode for each of these paths that it has. */
async function trackedAmong({ git }: Repository, paths: readonly string[]): Promise<Map<string, string>> {
  const modes = new Map<string, string>();
  for (const batch of inBatches(paths, 200)) {
    const { text } = await git(['--literal-pathspecs', 'ls-files', '-z', '--stage', '--', ...batch]);
    for (const line of splitNul(text)) modes.set(line.slice(line.indexOf('\t') + 1), line.slice(0, 6));
  }
  return modes;
}

/** Keeps an existing file's permissions, but for the executable bits that the change sets or clears. */
function stage(staged: string, target: string, { bytes, mode }: Bytes): void {
  const executable = mode === '100755';
  const existing = statAt(target);
  writeFileSync(staged, bytes, { mode: executable ? 0o777 : 0o666, flush: true });
  if (!existing) return;
  const bits = existing.mode & 0o7777;
  const changed = executable ? bits | ((bits & 0o444) >> 2) : bits & ~0o111;
  chmodSync(staged, modeOf(existing) === mode ? bits : changed);
}

function removeEmptyFolders(root: string, path: string): void {
  for (const place of lineage(path).slice(0, -1).reverse()) {
    const folder = join(root, place);
    if (kindAt(folder) !== 'folder' || readdirSync(folder).length > 0 || folder === process.cwd()) return;
    rmdirSync(folder);
  }
}

/** Everything is written aside first and then renamed, so no file is ever half-written, and a failure is undone. */
function replaceAll(root: string, staging: string, files: Parameters<Worktree['write']>[0]): void {
  const steps = files.map(({ path, after }, index) => {
    const target = join(root, path);
    const [staged, backup] = [join(staging, `${index}.new`), statAt(target) && join(staging, `${index}.old`)];
    if (after) stage(staged, target, after);
    if (backup) linkSync(target, backup);
    return { path, target, staged: after && staged, backup };
  });
  const done: typeof steps = [];
  try {
    for (const step of steps) {
      if (step.staged) {
        mkdirSync(dirname(step.target), { recursive: true });
        renameSync(step.staged, step.target);
      } else rmSync(step.target);
      done.push(step);
    }
  } catch (error) {
    for (const { target, backup } of done) {
      if (backup) renameSync(backup, target);
      else rmSync(target);
    }
    throw error;
  } finally {
    for (const { path } of steps) removeEmptyFolders(root, path);
  }
}

export function createWorktree(repo: Repository): Worktree {
  const { root, gitDir } = repo;
  const trustModes = configIsTrue(repo.config, 'core.filemode', true);
  return {
    async look(paths) {
      const tracked = await trackedAmong(repo, paths);
      const obstacleOn = obstacleFinder(root);
      return paths.map((path): WorkingFile => {
        const obstacle = obstacleOn(path);
        if (obstacle) return { obstacle: `is beneath the ${obstacle.kind} ${showPath(obstacle.place)}` };
        const file = join(root, path);
        const stats = statAt(file);
        if (!stats) return null;
        if (!stats.isFile())
          return { obstacle: `is a ${stats.isSymbolicLink() ? 'symlink' : 'folder or special file'} here` };
        const mode = trustModes ? modeOf(stats) : (tracked.get(path) ?? '100644');
        return { bytes: readWithoutFollowing(file), mode, tracked: tracked.has(path) };
      });
    },
    async exclusively(step) {
      const busy = new AgentError('usage', 'another git agent take is writing to this working tree', [
        'wait for it, and try again',
      ]);
      const release = await acquire(join(privateFolder(gitDir), 'take'), LOCK_WAIT_SECONDS, busy);
      return step().finally(release);
    },
    async write(files) {
      // A rename cannot cross file systems, and a linked worktree may be on another.
      const staging =
        statSync(gitDir).dev === statSync(root).dev
          ? join(privateFolder(gitDir), 'take')
          : join(root, '.git-agent-take');
      try {
        rmSync(staging, { recursive: true, force: true });
        mkdirSync(staging, { mode: 0o700 });
        replaceAll(root, staging, files);
      } catch (error) {
        throw new AgentError('usage', `cannot write the working files, so none was changed: ${messageOf(error)}`);
      } finally {
        rmSync(staging, { recursive: true, force: true });
      }
    },
  };
}
