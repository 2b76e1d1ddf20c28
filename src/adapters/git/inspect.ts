import type { Stats } from 'node:fs';
import { join } from 'node:path';
import type { FileMode } from '../../core/edits/result';
import { AgentError, codeOf } from '../../core/errors';
import { inMebibytes, LIMITS } from '../../core/limits';
import { spellingFault } from '../../core/policy/names';
import { looksSecret, type Inspected, type Unsendable, type Withheld } from '../../core/policy/sending';
import { cQuote } from '../../core/quoting';
import { isRegular } from '../../core/tree';
import { asLines, somePaths } from '../../core/wording';
import type { LoadedFile } from '../../effects/read';
import { kindAt, modeOf, obstacleFinder, readWithoutFollowing, statAt, textFault } from '../disk';
import { conversions, ignoredAmong } from './attributes';
import { blobId, mayBeConverted, objectSizes, readObjects, treeEntries } from './objects';
import { configIsTrue, type Repository } from './repository';

interface Seen {
  path: string;
  fault?: undefined;
  bytes: number;
  mode: FileMode;
  oid: string;
  secret: boolean;
  convertible: boolean;
  text: string;
}

type Faulty = { path: string; fault: Unsendable };

function statFault(file: string, stats: Stats): Unsendable | undefined {
  if (stats.isSymbolicLink()) return 'symlink';
  if (stats.isDirectory()) return kindAt(file) === 'submodule' ? 'submodule' : 'folder';
  if (!stats.isFile()) return 'special';
  return stats.size > LIMITS.fileBytes ? 'large' : undefined;
}

function checkPileSize(files: readonly { path: string; bytes: number }[]): void {
  if (files.reduce((sum, { bytes }) => sum + bytes, 0) <= LIMITS.pileBytes) return;
  const largest = files.toSorted((a, b) => b.bytes - a.bytes).map(({ path }) => path);
  throw new AgentError(
    'usage',
    `the files hold more than ${inMebibytes(LIMITS.pileBytes)}; the largest are ${somePaths(largest)}`,
    ['choose fewer, or send them one at a time with git agent each'],
  );
}

/** Reads each file once. Synchronous, since thousands of small reads are several times faster so. */
function readAll(repo: Repository, paths: readonly string[], keepText: boolean): (Seen | Faulty)[] {
  const obstacleOn = obstacleFinder(repo.root);
  const guarded = <T>(path: string, step: () => T): T | Faulty => {
    try {
      return step();
    } catch (error) {
      if (codeOf(error) === undefined) throw error;
      return { path, fault: 'unreadable' };
    }
  };
  const look = (path: string): Faulty | Pick<Seen, 'path' | 'fault' | 'bytes' | 'mode'> => {
    if (spellingFault(path)) return { path, fault: 'spelling' };
    const obstacle = obstacleOn(path)?.kind;
    if (obstacle) return { path, fault: obstacle === 'file' ? 'missing' : obstacle };
    const file = join(repo.root, path);
    const stats = statAt(file);
    if (!stats) return { path, fault: 'missing' };
    const fault = statFault(file, stats);
    return fault ? { path, fault } : { path, bytes: stats.size, mode: modeOf(stats) };
  };
  const looked = paths.map((path) => guarded(path, () => look(path)));
  if (keepText) checkPileSize(looked.filter((file) => file.fault === undefined));
  return looked.map((file) => {
    if (file.fault) return file;
    const { path } = file;
    return guarded(path, () => {
      const bytes = readWithoutFollowing(join(repo.root, path));
      const fault = textFault(bytes);
      if (fault) return { path, fault };
      const text = bytes.toString();
      const facts = { oid: blobId(repo, bytes), secret: looksSecret(path, text), convertible: mayBeConverted(bytes) };
      return { ...file, ...facts, text: keepText ? text : '' };
    });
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
    .map((file, index) => ({ ...file, bytes: sizes[index] ?? 0 }))
    .filter(({ bytes }) => !(bytes > LIMITS.fileBytes));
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
