// Reads blobs and tree entries in batches.
import { AgentError } from '../../core/errors';
import { inCommandLines } from '../../core/text/search-path';
import type { Entry } from '../../core/merge/tree';
import type { Repository } from './repository';
import { splitNul } from './run';

// Loaded on first use, since most commands hash nothing.
export const blobId = ({ hash }: Repository, bytes: Uint8Array): string =>
  process.getBuiltinModule('node:crypto').createHash(hash).update(`blob ${bytes.length}\0`).update(bytes).digest('hex');

/** Only line endings and `$Id$` are converted on the way in: files with a filter are never written. */
export const mayBeConverted = (bytes: Buffer): boolean => bytes.includes('\r') || bytes.includes('$Id');

/** The entries at these paths and the folders above them; a path that ends in a slash lists that folder. */
export async function treeEntries(
  { git }: Repository,
  commit: string | null,
  paths: readonly string[],
): Promise<Map<string, Entry>> {
  const entries = new Map<string, Entry>();
  if (!commit) return entries;
  for (const batch of inCommandLines(paths)) {
    const { text } = await git(['--literal-pathspecs', 'ls-tree', '-z', '-t', commit, '--', ...batch]);
    for (const line of splitNul(text)) {
      const tab = line.indexOf('\t');
      const [mode = '', , oid = ''] = line.slice(0, tab).split(' ');
      entries.set(line.slice(tab + 1), { mode, oid });
    }
  }
  return entries;
}

export async function readObjects({ git }: Repository, oids: readonly string[]): Promise<Buffer[]> {
  if (oids.length === 0) return [];
  const { bytes } = await git(['cat-file', '--batch', '--buffer'], { input: `${oids.join('\n')}\n` });
  let at = 0;
  return oids.map((oid) => {
    const start = bytes.indexOf('\n', at) + 1;
    const size = Number(bytes.toString('latin1', at, start).split(' ')[2]);
    if (Number.isNaN(size)) throw new AgentError('usage', `object ${oid} is missing from this clone`, ['git fetch']);
    at = start + size + 1;
    return bytes.subarray(start, start + size);
  });
}

/** The size of each object; NaN for one that is missing. */
export async function objectSizes({ git }: Repository, oids: readonly string[]): Promise<number[]> {
  if (oids.length === 0) return [];
  const { text } = await git(['cat-file', '--batch-check=%(objectsize)', '--buffer'], {
    input: `${oids.join('\n')}\n`,
  });
  return text.trimEnd().split('\n').map(Number);
}
