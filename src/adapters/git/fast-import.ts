// Writes commits through `git fast-import`, which needs no index.
import { Readable } from 'node:stream';
import { cQuote } from '../../core/text/quoting';
import type { Content } from '../../core/task/files';
import type { Bytes, Entry, TreeChange } from '../../core/merge/tree';
import type { CommitPlan } from '../../effects/write';
import type { Identities } from './identity';
import { blobId, mayBeConverted, readObjects, treeEntries } from './objects';
import type { Repository } from './repository';

// fast-import commits only to a ref. This one is reset before the end, and so never written.
const SCRATCH_REF = 'refs/git-agent/scratch';

/** What `git add` would store: converted by the attributes, unless the file was committed with CRLF. */
async function asStored(
  repo: Repository,
  parent: string | null,
  path: string,
  { text, mode }: Content,
): Promise<Bytes | Entry> {
  const bytes = Buffer.from(text);
  if (!mayBeConverted(bytes)) return { mode, bytes };
  const hashed = await repo.git(['-c', 'core.safecrlf=false', 'hash-object', '-w', '--stdin', `--path=${path}`], {
    input: bytes,
  });
  const oid = hashed.text.trim();
  if (oid === blobId(repo, bytes)) return { mode, oid };
  const before = (await treeEntries(repo, parent, [path])).get(path);
  const [committed] = await readObjects(repo, before ? [before.oid] : []);
  return committed?.includes('\r\n') ? { mode, bytes } : { mode, oid };
}

export const dataCommand = (bytes: Uint8Array): Buffer =>
  Buffer.concat([Buffer.from(`data ${bytes.length}\n`), bytes, Buffer.from('\n')]);

async function fileCommand(repo: Repository, parent: string | null, { path, after }: TreeChange): Promise<Buffer> {
  if (!after) return Buffer.from(`D ${cQuote(path)}\n`);
  const stored = 'text' in after ? await asStored(repo, parent, path, after) : after;
  if ('oid' in stored) return Buffer.from(`M ${stored.mode} ${stored.oid} ${cQuote(path)}\n`);
  return Buffer.concat([Buffer.from(`M ${stored.mode} inline ${cQuote(path)}\n`), dataCommand(stored.bytes)]);
}

/** Reads and writes only the trees on the way to each change, so the cost does not grow with the repository. */
export async function importCommits(
  repo: Repository,
  { author, committer }: Identities,
  parent: string | null,
  plans: Iterable<CommitPlan> | AsyncIterable<CommitPlan>,
): Promise<string> {
  let failure: { error: unknown } | undefined;
  async function* commands(): AsyncGenerator<Buffer> {
    let count = 0;
    try {
      for await (const { message, changes } of plans) {
        const parts = [
          Buffer.from(`commit ${SCRATCH_REF}\nmark :1\nauthor ${author}\ncommitter ${committer}\n`),
          dataCommand(Buffer.from(message)),
          Buffer.from(count === 0 && parent ? `from ${parent}\n` : ''),
        ];
        for (const change of changes) parts.push(await fileCommand(repo, parent, change));
        yield Buffer.concat([...parts, Buffer.from('\n')]);
        count += 1;
      }
    } catch (error) {
      // The stream still ends properly, or fast-import would leave a crash report in .git.
      failure = { error };
    }
    yield Buffer.from(`${count > 0 ? 'get-mark :1\n' : ''}reset ${SCRATCH_REF}\n\ndone\n`);
  }
  const { text } = await repo.git(['-c', 'core.ignoreCase=false', 'fast-import', '--quiet', '--done'], {
    input: Readable.from(commands(), { objectMode: false }),
  });
  if (failure) throw failure.error;
  return text.trim();
}
