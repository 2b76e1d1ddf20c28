// A model is written to PATH.part, and gets its real name only when it is whole and checked.
import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, rename, statfs } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { AgentError, codeOf } from '../../../core/errors';
import { acquire } from '../../store/lock';
import { DownloadFailure } from './transfer';

// Long enough to take over the lock of a process that was killed.
const LOCK_WAIT_SECONDS = 5;
const BAR_WIDTH = 24;
const WRITE_BUFFER_BYTES = 2 ** 20;

export const inMegabytes = (bytes: number): string => `${Math.ceil(bytes / 1e6)} MB`;

export function progressBar(done: number, total: number): string {
  if (!(total >= done)) return inMegabytes(done);
  const bar = '#'.repeat((BAR_WIDTH * done) / total).padEnd(BAR_WIDTH, '.');
  return `[${bar}] ${Math.ceil(done / 1e6)} of ${inMegabytes(total)}`;
}

export const wrongHash = (file: string, actual: string, expected: string): DownloadFailure =>
  new DownloadFailure(
    `the download of ${file} has the SHA-256 ${actual}, not ${expected}, so it was deleted`,
    'run the command again to fetch it afresh',
  );

const noRoom = (message: string): AgentError =>
  new AgentError('server', message, ['free some space, or set XDG_CACHE_HOME to a folder on another disk']);

export async function checkRoom(part: string, bytes: number): Promise<void> {
  const { bavail, bsize, blocks } = await statfs(dirname(part));
  // Some network file systems report no size at all.
  if (blocks === 0 || bavail * bsize >= bytes) return;
  throw noRoom(`the model needs ${inMegabytes(bytes)}, but ${dirname(part)} has ${inMegabytes(bavail * bsize)} free`);
}

/** Flushes before it returns, so that a power cut cannot leave a renamed file without its bytes. */
export async function appendTo(part: string, bytes: AsyncIterable<Uint8Array>): Promise<void> {
  try {
    await pipeline(bytes, createWriteStream(part, { flags: 'a', flush: true, highWaterMark: WRITE_BUFFER_BYTES }));
  } catch (error) {
    throw ['ENOSPC', 'EDQUOT'].includes(codeOf(error) ?? '') ? noRoom(`the disk of ${dirname(part)} is full`) : error;
  }
}

/** Makes the file at `path` with `write`, unless another process has just done so. */
export async function writeViaPartFile(path: string, write: (part: string) => Promise<void>): Promise<void> {
  const part = `${path}.part`;
  await mkdir(dirname(path), { recursive: true });
  const busy = new AgentError('usage', `another git agent is downloading ${path}`, ['wait for it to finish']);
  const release = await acquire(part, LOCK_WAIT_SECONDS, busy);
  try {
    if (existsSync(path)) return;
    await write(part);
    await rename(part, path);
  } finally {
    await release();
  }
}
