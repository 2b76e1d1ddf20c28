// Downloads one GGUF file, with resuming and a hash check.
import { createHash } from 'node:crypto';
import { createReadStream, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { HubModel } from '../../../core/model/catalogue';
import type { Context } from '../../context';
import { fileUrl } from './hub';
import { appendTo, progressBar, writeViaPartFile, wrongHash } from './part-file';
import { bytesAt, type DownloadInfo } from './transfer';

const retryHint = 'run the command again; it resumes where it stopped';

const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

async function sha256Of(path: string, { signal }: Context): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(path), hash, { signal });
  return hash.digest('hex');
}

/** Brings the rest of the file into `part`, and gives the hash that the hub states for it. */
async function fetchRest(url: string, part: string, context: Context): Promise<string | undefined> {
  const from = sizeOf(part);
  const progress = context.ui.progress(progressBar(from, NaN));
  let opened: DownloadInfo | undefined;
  async function* counted(): AsyncIterable<Buffer> {
    let done = from;
    for await (const bytes of bytesAt(url, context, { from, retryHint, onOpen: (now) => (opened ??= now) })) {
      progress.update(progressBar((done += bytes.length), opened?.size ?? NaN));
      yield bytes;
    }
  }
  try {
    await appendTo(part, counted());
    return opened?.sha256;
  } catch (error) {
    if (sizeOf(part) === 0) await rm(part, { force: true });
    throw error;
  } finally {
    progress.stop();
  }
}

/** Downloads a repository's `file` to `path`, going on from what an earlier command left. */
export function downloadGguf(model: HubModel, file: string, path: string, context: Context): Promise<void> {
  return writeViaPartFile(path, async (part) => {
    context.ui.note(`${sizeOf(part) ? 'resuming' : 'downloading'} ${model.repo} ${file} in ${dirname(part)}`);
    const stated = await fetchRest(fileUrl(model, file, context), part, context);
    const expected = model.pins?.[file] ?? stated;
    const actual = await sha256Of(part, context);
    if (!expected) context.ui.warn(`the hub states no hash for ${file}; its SHA-256 is ${actual}`);
    else if (actual !== expected) {
      await rm(part);
      throw wrongHash(file, actual, expected);
    }
  });
}
