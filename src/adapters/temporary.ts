// Temporary folders, and clean-ups that run on every exit.
import { chmodSync, lstatSync, mkdtempSync, readdirSync, realpathSync, rmdirSync, rmSync, unlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { codeOf } from '../core/errors';

const cleanUps = new Set<() => void>();

/** Runs what is still registered, the newest first. */
export function cleanUpAll(): void {
  for (const cleanUp of [...cleanUps].reverse()) cleanUp();
}

process.on('exit', cleanUpAll);

/** Gives a function that runs `step` once; if nobody calls it, it runs when the command or the process ends. */
export function atTheLatestOnExit(step: () => void): () => void {
  const cleanUp = (): void => {
    if (cleanUps.delete(cleanUp)) step();
  };
  cleanUps.add(cleanUp);
  return cleanUp;
}

export function removeTree(place: string): void {
  if (!lstatSync(place, { throwIfNoEntry: false })?.isDirectory()) return rmSync(place, { force: true });
  // A check may leave read-only folders, as Go's module cache does.
  chmodSync(place, 0o700);
  for (const entry of readdirSync(place, { withFileTypes: true }))
    (entry.isDirectory() ? removeTree : unlinkSync)(join(place, entry.name));
  rmdirSync(place);
}

/** A private folder outside the repository. */
export function temporaryFolder(): { folder: string; remove: () => void } {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'git-agent-')));
  const remove = atTheLatestOnExit(() => {
    try {
      removeTree(folder);
    } catch (error) {
      // A check may leave a daemon that goes on writing there. That is no reason to lose the result.
      process.stderr.write(`warning: could not remove ${folder}: ${codeOf(error) ?? 'unknown cause'}\n`);
    }
  });
  return { folder, remove };
}

export async function inTemporaryFolder<T>(step: (folder: string) => Promise<T>): Promise<T> {
  const { folder, remove } = temporaryFolder();
  return step(folder).finally(remove);
}
