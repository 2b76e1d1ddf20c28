// Copies files of the working tree with their times, so that build caches stay valid.
import * as fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { codeOf } from '../../core/errors';
import { kindAt } from '../disk';
import { isInside, type Relocate } from './relocate';

/** Launchers and editable installs name the tree by its absolute path. */
const NAMES_THE_TREE = /[\\/](\.?bin|Scripts)[\\/][^\\/]+$|\.(pth|egg-link)$|[\\/]__editable__[^\\/]*\.py$/;
/** So does every file of a folder that holds one of these. */
const BUILD_FOLDER_MARKS = ['CMakeCache.txt', 'build.ninja'];
const LARGEST_RELOCATED = 4 * 2 ** 20;

/** What the user may not read, or has removed meanwhile, their own run of the check would not see either. */
export function unlessUnreadable<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    if (['EACCES', 'ENOENT', 'EPERM', 'ENOTDIR', 'ELOOP'].includes(codeOf(error) ?? '')) return undefined;
    throw error;
  }
}

export const entriesOf = (folder: string): fs.Dirent[] =>
  unlessUnreadable(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [];

/** Stops counting at `most`. */
export function bytesIn(place: string, most: number): number {
  const stats = unlessUnreadable(() => fs.lstatSync(place));
  if (!stats?.isDirectory()) return stats?.size ?? 0;
  let bytes = 0;
  for (const { name } of entriesOf(place)) if (bytes <= most) bytes += bytesIn(join(place, name), most - bytes);
  return bytes;
}

export interface Copier {
  /** A file or a link; anything else is left out. */
  file(from: string, to: string): void;
  /** An ignored file or folder. */
  ignored(from: string, to: string): void;
  /** Where the copied links lead, outside the tree. */
  linkTargets: Set<string>;
}

/** Without `relocate`, the copy will be mounted at `root`, and all paths stay as they are. */
export function createCopier(
  root: string,
  relocate: Relocate | undefined,
  onRepository: (from: string, to: string) => void,
): Copier {
  const linkTargets = new Set<string>();

  function copyLink(from: string, to: string, top: string): void {
    const written = fs.readlinkSync(from);
    const target = resolve(dirname(from), written);
    const staysInside = target !== written && isInside(top, target);
    // It may reach the tree by way of another link.
    const real =
      staysInside || isInside(root, target) ? target : (unlessUnreadable(() => fs.realpathSync(target)) ?? target);
    if (!isInside(root, real)) linkTargets.add(target).add(real);
    const moved = staysInside ? written : relocate && isInside(root, real) ? relocate(real) : target;
    // On Windows only a junction needs no privilege; elsewhere the kind is ignored.
    fs.symlinkSync(moved, to, kindAt(target) === 'folder' ? 'junction' : 'file');
  }

  function copyFile(from: string, to: string, top: string, mayNameTree: boolean): void {
    const stats = fs.lstatSync(from);
    if (stats.isSymbolicLink()) return copyLink(from, to, top);
    if (!stats.isFile()) return;
    const bytes = relocate && mayNameTree && stats.size < LARGEST_RELOCATED ? fs.readFileSync(from) : undefined;
    if (relocate && bytes?.includes(root) && !bytes.includes(0))
      fs.writeFileSync(to, relocate(bytes.toString()), { mode: stats.mode });
    else fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE);
    fs.utimesSync(to, stats.atimeMs / 1000, stats.mtimeMs / 1000);
  }

  function copyFolder(from: string, to: string, top: string, inBuild: boolean): void {
    fs.mkdirSync(to);
    const entries = entriesOf(from);
    const isBuild = inBuild || entries.some(({ name }) => BUILD_FOLDER_MARKS.includes(name));
    for (const entry of entries) {
      const [source, copy] = [join(from, entry.name), join(to, entry.name)];
      if (entry.name === '.git') onRepository(from, to);
      else if (entry.isDirectory()) copyFolder(source, copy, top, isBuild);
      else unlessUnreadable(() => copyFile(source, copy, top, isBuild || NAMES_THE_TREE.test(source)));
    }
  }

  return {
    linkTargets,
    file: (from, to) => unlessUnreadable(() => copyFile(from, to, root, false)),
    ignored: (from, to) =>
      unlessUnreadable(() => {
        // Through a link to a shared node_modules, `npm ci` would empty that.
        const real = basename(from) === 'node_modules' ? fs.realpathSync(from) : from;
        const source = isInside(root, real) ? from : real;
        if (fs.lstatSync(source).isDirectory()) copyFolder(source, to, source === from ? root : real, false);
        else copyFile(from, to, root, NAMES_THE_TREE.test(from));
      }),
  };
}
