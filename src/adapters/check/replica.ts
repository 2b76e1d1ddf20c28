// Makes the checkout's files: a copy of the whole working tree, with ignored files, submodules and a private .git.
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import type { Repository } from '../git/repository';
import { splitNul } from '../git/run';
import { bytesIn, createCopier, entriesOf, unlessUnreadable, type Copier } from './copy';
import { gitFoldersAt, writeGitFolder } from './git-folder';
import type { Relocate } from './relocate';
import type { Mount } from './sandbox';

/** An ignored file or folder above this size is not copied. */
const LARGEST_COPIED = 2 * 2 ** 30;
/** Only a set-up writes to a virtualenv, so without one a read-only mount serves as well as a copy. */
const LARGEST_COPIED_VIRTUALENV = 64 * 2 ** 20;
const MOST_SIBLINGS = 200;

export interface Replica {
  root: string;
  copier: Copier;
  /** For each file and folder that git does not ignore, by its path from the root, what it was copied from. */
  sources: Map<string, { from: string; isFolder: boolean }>;
  ignored: Set<string>;
  /** What a sandbox must show read-only. */
  mounts: Mount[];
  /** Ignored places that are too large to copy, and that the check cannot see. */
  leftOut: string[];
}

export const checkoutRoot = (repo: Repository, folder: string): string =>
  join(folder, 'tree', basename(repo.root) || 'root');

/** A build tool marks a folder that it can make again. */
export const isCacheFolder = (place: string): boolean =>
  existsSync(join(place, 'CACHEDIR.TAG')) && !existsSync(join(place, 'pyvenv.cfg'));

/** A dependency such as `../library` must be found from the copy too. */
function linkSiblings(original: string, copy: string): void {
  const siblings = entriesOf(dirname(original)).filter((entry) => entry.isDirectory() && !entry.name.startsWith('.'));
  for (const { name } of siblings.length > MOST_SIBLINGS ? [] : siblings)
    if (name !== basename(copy)) symlinkSync(join(dirname(original), name), join(dirname(copy), name), 'junction');
}

/** Without `relocate`, the copy will be mounted over the working tree. */
export async function replicate(
  repo: Repository,
  folder: string,
  relocate: Relocate | undefined,
  hasSetUp: boolean,
): Promise<Replica> {
  const root = checkoutRoot(repo, folder);
  const listed = await repo.git(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
  const ignored = new Set(splitNul(listed.text).map((path) => path.replace(/\/$/, '')));
  const repositories = [{ path: '.git', folders: repo as ReturnType<typeof gitFoldersAt> }];
  const onRepository = (from: string, to: string): void =>
    void repositories.push({
      path: relative(root, join(to, '.git')).replaceAll(sep, '/'),
      folders: gitFoldersAt(from),
    });
  const copier = createCopier(repo.root, relocate, onRepository);
  const replica: Replica = { root, copier, sources: new Map(), ignored, mounts: [], leftOut: [] };

  function copyIgnored(from: string, path: string): void {
    const to = join(root, path);
    const isVirtualenv = ['pyvenv.cfg', 'conda-meta'].some((mark) => existsSync(join(from, mark)));
    const most = isVirtualenv && !relocate && !hasSetUp ? LARGEST_COPIED_VIRTUALENV : LARGEST_COPIED;
    // Where TMPDIR is inside the tree, the copy must not hold itself.
    if (folder.startsWith(from + sep)) mkdirSync(to);
    else if (basename(from) === 'node_modules' || bytesIn(from, most) <= most) copier.ignored(from, to);
    else if (isCacheFolder(from)) return;
    else if (!relocate) replica.mounts.push({ from, to: from });
    else if (isVirtualenv) symlinkSync(from, to, 'junction');
    else replica.leftOut.push(path);
  }

  function copyFolder(original: string, prefix: string): void {
    mkdirSync(join(root, prefix), { recursive: true });
    for (const entry of entriesOf(original)) {
      const [from, path] = [join(original, entry.name), prefix + entry.name];
      if (from === folder || path === '.git') continue;
      if (entry.name === '.git') onRepository(original, join(root, prefix));
      else if (ignored.has(path) || (entry.name === 'node_modules' && entry.isSymbolicLink())) {
        ignored.add(path);
        copyIgnored(from, path);
      } else {
        replica.sources.set(path, { from, isFolder: entry.isDirectory() });
        if (entry.isDirectory()) copyFolder(from, `${path}/`);
        else copier.file(from, join(root, path));
      }
    }
  }

  copyFolder(repo.root, '');
  if (relocate) unlessUnreadable(() => linkSiblings(repo.root, root));
  for (const [at, { path, folders }] of repositories.entries()) {
    if (!folders) continue;
    const [template, objects] = [join(folder, 'git', String(at)), join(folders.commonDir, 'objects')];
    // The mount hides the working tree's own .git, so its objects are shown elsewhere.
    const seenAt = relocate ? objects : `${template}-objects`;
    await writeGitFolder(repo, folders, template, seenAt);
    if (!relocate) {
      mkdirSync(seenAt);
      replica.mounts.push({ from: objects, to: seenAt });
    }
    replica.sources.set(path, { from: template, isFolder: true });
    copyFolder(template, `${path}/`);
  }
  return replica;
}
