// Reads working files under the sending policy, and compares them with HEAD.
import { checkPileSize, type Faulty, type Inspected, type Screened, type Withheld } from '../../core/policy/sending';
import { cQuote } from '../../core/text/quoting';
import { asLines } from '../../core/text/wording';
import type { LoadedFile } from '../../effects/read';
import { findFiles, openFile, screenFile, type OpenedFile } from '../working-files';
import { conversions, ignoredAmong } from './attributes';
import { blobId, mayBeConverted, treeEntries } from './objects';
import { configIsTrue, type Repository } from './repository';

type Seen = Omit<OpenedFile, 'content'> & { oid: string; convertible: boolean };

/** Holds one file's bytes at a time. */
function readAll(repo: Repository, paths: readonly string[], keepText: boolean): (Seen | Faulty)[] {
  const found = findFiles(repo.root, paths);
  if (keepText) checkPileSize(found.filter((file) => file.fault === undefined));
  return found.map((file) => {
    const opened = openFile(repo.root, file);
    if (opened.fault) return opened;
    const { content, text, ...facts } = opened;
    return { ...facts, oid: blobId(repo, content), convertible: mayBeConverted(content), text: keepText ? text : '' };
  });
}

async function storedIds({ git }: Repository, paths: readonly string[]): Promise<Map<string, string | undefined>> {
  if (paths.length === 0) return new Map();
  const { text } = await git(['-c', 'core.safecrlf=false', 'hash-object', '--stdin-paths'], {
    input: asLines(paths.map(cQuote)),
  });
  const oids = text.split('\n');
  return new Map(paths.map((path, index) => [path, oids[index]]));
}

/** Compares content with HEAD itself, because `git status` hides assume-unchanged edits. */
export async function inspectFiles(
  repo: Repository,
  paths: readonly string[],
  keepText: boolean,
): Promise<Inspected<LoadedFile>[]> {
  const files = readAll(repo, paths, keepText);
  const seen = files.filter((file) => file.fault === undefined);
  const readable = seen.map(({ path }) => path);
  const [committed, { filtered, transcoded }] = await Promise.all([
    treeEntries(repo, repo.head, readable),
    conversions(repo, readable),
  ]);
  const mayDifferByConversion = ({ path, oid, convertible }: Seen): boolean =>
    convertible &&
    committed.has(path) &&
    committed.get(path)?.oid !== oid &&
    !filtered.has(path) &&
    !transcoded.has(path);
  const [ignored, stored] = await Promise.all([
    ignoredAmong(
      repo,
      readable.filter((path) => !committed.has(path)),
    ),
    storedIds(
      repo,
      seen.filter(mayDifferByConversion).map(({ path }) => path),
    ),
  ]);
  const trustModes = configIsTrue(repo.config, 'core.filemode', true);
  const withheld = ({ path, secret }: Seen): Withheld | undefined => {
    if (secret) return 'secret';
    if (filtered.has(path)) return 'filtered';
    return ignored.has(path) ? 'ignored' : undefined;
  };
  return files.map((file) => {
    if (file.fault) return file;
    const { path, bytes, text } = file;
    const entry = committed.get(path);
    if (transcoded.has(path)) return { path, fault: 'transcoded' };
    // With core.symlinks off, a link is checked out as a plain file.
    if (entry?.mode === '120000' && entry.oid === file.oid) return { path, fault: 'symlink' };
    const mode = trustModes ? file.mode : entry?.mode === '100755' ? '100755' : '100644';
    const dirty = entry?.oid !== (stored.get(path) ?? file.oid) || entry.mode !== mode;
    return { path, bytes, text, mode, dirty, withheld: withheld(file) };
  });
}

/** The part of `inspectFiles` that files need which git has listed, and so are not ignored. */
export async function screenFiles(repo: Repository, paths: readonly string[]): Promise<Inspected<Screened>[]> {
  if (!configIsTrue(repo.config, 'core.symlinks', true)) return inspectFiles(repo, paths, false);
  const { filtered, transcoded } = await conversions(repo, paths);
  return findFiles(repo.root, paths).map((file) => {
    const screened = screenFile(repo.root, file);
    if (screened.fault) return screened;
    const { path, secret } = screened;
    if (transcoded.has(path)) return { path, fault: 'transcoded' };
    return { path, withheld: secret ? 'secret' : filtered.has(path) ? 'filtered' : undefined };
  });
}
