// Loads files from a commit.
import { LIMITS } from '../../core/limits';
import { spellingFault } from '../../core/policy/names';
import { checkPileSize, looksSecret, type Inspected } from '../../core/policy/sending';
import { isRegular } from '../../core/merge/tree';
import type { LoadedFile } from '../../effects/read';
import { textFault } from '../disk';
import { conversions } from './attributes';
import { objectSizes, readObjects, treeEntries } from './objects';
import type { Repository } from './repository';

/** A commit's files, under the sending policy. */
export async function loadCommitted(
  repo: Repository,
  commit: string,
  paths: readonly string[],
): Promise<Inspected<LoadedFile>[]> {
  const [entries, { filtered }] = await Promise.all([treeEntries(repo, commit, paths), conversions(repo, paths)]);
  const regular = paths.flatMap((path) => {
    const entry = entries.get(path);
    return entry && isRegular(entry) ? [{ path, ...entry }] : [];
  });
  const sizes = await objectSizes(
    repo,
    regular.map(({ oid }) => oid),
  );
  const fitting = regular
    .map((file, index) => ({ ...file, bytes: sizes[index] ?? NaN }))
    // An object that this clone lacks has no size, and is left out too.
    .filter(({ bytes }) => bytes <= LIMITS.fileBytes);
  checkPileSize(fitting);
  const blobs = await readObjects(
    repo,
    fitting.map(({ oid }) => oid),
  );
  const contents = new Map(fitting.map(({ path }, index) => [path, blobs[index]]));
  return paths.map((path) => {
    const [entry, bytes] = [entries.get(path), contents.get(path)];
    if (!entry) return { path, fault: 'missing' };
    if (spellingFault(path)) return { path, fault: 'spelling' };
    if (!bytes) return { path, fault: isRegular(entry) ? 'large' : 'special' };
    const fault = textFault(bytes);
    if (fault) return { path, fault };
    const text = bytes.toString();
    const withheld = looksSecret(path, text) ? 'secret' : filtered.has(path) ? 'filtered' : undefined;
    return {
      path,
      text,
      bytes: bytes.length,
      mode: entry.mode === '100755' ? '100755' : '100644',
      dirty: false,
      withheld,
    };
  });
}
