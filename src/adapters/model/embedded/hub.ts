// Lists a Hugging Face repository's files and builds their URLs.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as z from 'zod/mini';
import { AgentError } from '../../../core/errors';
import type { HubModel } from '../../../core/model/catalogue';
import type { Context } from '../../context';
import type * as Libraries from './hub-libraries';
import { bytesAt, DownloadFailure, endpointOf, textOf } from './transfer';

export interface HubFile {
  path: string;
  size?: number;
  /** Stated for large files only. */
  sha256?: string;
}

const entry = z.object({
  path: z.string(),
  size: z.optional(z.number()),
  lfs: z.nullish(z.object({ oid: z.string() })),
});

export const hubLibraries = ({ importModule, packageRoot }: Context): Promise<typeof Libraries> =>
  importModule(pathToFileURL(join(packageRoot, 'dist', 'hub-libraries.mjs')).href) as Promise<typeof Libraries>;

export const fileUrl = ({ repo, revision }: HubModel, path: string, context: Context): string =>
  `${endpointOf(context)}/${repo}/resolve/${revision}/${path.split('/').map(encodeURIComponent).join('/')}`;

/** Gives the library our proxies, retries and care for the token. Of the headers it needs only the next page's. */
async function fetchPage(url: string, context: Context): Promise<Response> {
  let link = '';
  const bytes = bytesAt(url, context, { onOpen: ({ headers }) => (link = headers.get('link') ?? '') });
  return new Response(await textOf(bytes, 'the list of files'), { headers: { link } });
}

/** The files at the top of a repository. */
export async function listRepository({ repo, revision }: HubModel, context: Context): Promise<HubFile[]> {
  const { listFiles } = await hubLibraries(context);
  const listing = listFiles({
    repo: { type: 'model', name: repo },
    revision,
    hubUrl: endpointOf(context),
    fetch: (url) => fetchPage(String(url), context),
  });
  const files: HubFile[] = [];
  try {
    for await (const listed of listing) {
      const { path, size, lfs } = entry.parse(listed);
      // The hub masks the hashes of a gated model.
      files.push({ path, size, sha256: /^[\da-f]{64}$/.exec(lfs?.oid ?? '')?.[0] });
    }
  } catch (error) {
    if (error instanceof AgentError) throw error;
    throw new DownloadFailure(`the hub's answer is not a list of the files of ${repo}`, 'check HF_ENDPOINT');
  }
  return files;
}
