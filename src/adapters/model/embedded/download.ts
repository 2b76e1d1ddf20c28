import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync, statSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { AgentError, codeOf, messageOf } from '../../../core/errors';
import type { HubModel } from '../../../core/model/catalogue';
import type { Context } from '../../context';
import type { Answer } from '../transport';
import { fetchFromHub, locate, OTHER_WAYS } from './hub';

const BAR_WIDTH = 24;

function progressBar(done: number, total: number): string {
  const [doneMb, totalMb] = [done, total].map((bytes) => Math.round(bytes / 1e6));
  if (!(total >= done)) return `${doneMb} MB`;
  return `[${'#'.repeat((BAR_WIDTH * done) / total).padEnd(BAR_WIDTH, '.')}] ${doneMb} of ${totalMb} MB`;
}

async function save(answer: Answer, part: string, offset: number, { ui }: Context): Promise<void> {
  const total = offset + Number(answer.headers.get('content-length'));
  const progress = ui.progress(progressBar(offset, total));
  async function* counted(): AsyncIterable<Buffer> {
    let done = offset;
    for await (const bytes of answer.pieces) {
      progress.update(progressBar((done += bytes.length), total));
      yield bytes;
    }
  }
  await pipeline(counted, createWriteStream(part, { flags: offset ? 'a' : 'w' })).finally(() => progress.stop());
}

async function sha256Of(path: string, { signal }: Context): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(path), hash, { signal });
  return hash.digest('hex');
}

/** Brings the rest of the file into `part`, and gives the hash that the hub states for it. */
async function fetchRest(model: HubModel, part: string, context: Context): Promise<string | undefined> {
  const offset = statSync(part, { throwIfNoEntry: false })?.size ?? 0;
  context.ui.note(`${offset ? 'resuming' : 'downloading'} ${model.repo} ${model.file} in ${dirname(part)}`);
  try {
    const { answer, sha256 } = await fetchFromHub(
      await locate(model, context),
      context,
      offset ? `bytes=${offset}-` : undefined,
    );
    // 416: nothing is left to fetch. 200: the server ignored the range and starts again.
    if (answer.status === 416) answer.hangUp();
    else await save(answer, part, answer.status === 206 ? offset : 0, context);
    return sha256;
  } catch (error) {
    if (error instanceof AgentError) throw error;
    throw new AgentError('server', `the download failed: ${messageOf(error) || codeOf(error)}`, [
      'run the command again; it resumes where it stopped',
      ...OTHER_WAYS,
    ]);
  }
}

/** The file appears at `path` only when it is whole and its hash is right. */
export async function download(model: HubModel, path: string, context: Context): Promise<void> {
  if (existsSync(path)) return;
  const part = `${path}.part`;
  await mkdir(dirname(path), { recursive: true });
  const stated = await fetchRest(model, part, context);
  const expected = model.sha256 ?? stated;
  const actual = await sha256Of(part, context);
  if (!expected) context.ui.warn(`the hub states no hash for ${basename(path)}; its SHA-256 is ${actual}`);
  else if (actual !== expected) {
    await rm(part);
    throw new AgentError('server', `the download has the SHA-256 ${actual}, not ${expected}, so it was deleted`, [
      'run the command again to fetch it afresh',
      ...OTHER_WAYS,
    ]);
  }
  await rename(part, path);
}
