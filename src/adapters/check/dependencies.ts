import {
  constants,
  existsSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  copyFileSync,
  mkdirSync,
  symlinkSync,
} from 'node:fs';
import { delimiter, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { baseName, folderOf } from '../../core/text/paths';
import { spellingIn } from '../../core/text/search-path';
import type { Environment } from '../../core/settings';
import { kindAt } from '../disk';
import { isWindows } from '../programs';

/** The user's working tree and the checkout that stands in for it. */
export interface Trees {
  root: string;
  checkout: string;
}

/** The checkout's twin of a place in the working tree. */
function twinOf({ root, checkout }: Trees, file: string): string | undefined {
  const path = relative(root, file);
  return isAbsolute(file) && path.split(sep)[0] !== '..' ? join(checkout, path) : undefined;
}

/**
 * Node's `cp` takes several times as long, and cannot mend links: one into the working tree must lead to the new code,
 * and a relative one out of it must still lead there.
 */
function copyFolder(trees: Trees, original: string, copy: string): void {
  mkdirSync(copy, { recursive: true });
  for (const entry of readdirSync(original, { withFileTypes: true })) {
    const [from, to] = [join(original, entry.name), join(copy, entry.name)];
    if (entry.isDirectory()) copyFolder(trees, from, to);
    else if (entry.isFile()) copyFileSync(from, to, constants.COPYFILE_FICLONE);
    else if (entry.isSymbolicLink()) {
      const target = resolve(original, readlinkSync(from));
      // On Windows only a junction needs no privilege; elsewhere the kind is ignored.
      symlinkSync(twinOf(trees, target) ?? target, to, kindAt(target) === 'folder' ? 'junction' : 'file');
    }
  }
}

/** Copied, because through a link the check would test the user's old workspaces, and `npm ci` would empty theirs. */
export async function copyNodeModules(trees: Trees, files: readonly string[]): Promise<string[]> {
  const copied: string[] = [];
  for (const manifest of files.filter((path) => baseName(path) === 'package.json')) {
    const path = join(folderOf(manifest), 'node_modules');
    const [original, copy] = [join(trees.root, path), join(trees.checkout, path)];
    if (!existsSync(original) || kindAt(copy)) continue;
    copyFolder(trees, original, copy);
    copied.push(`${path}/`);
  }
  return copied;
}

const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : []);

/** The folders that editable installs have put on this virtualenv's import path. */
function editableFolders(virtualenv: string): string[] {
  const libraries = isWindows ? ['Lib'] : namesIn(join(virtualenv, 'lib')).map((python) => join('lib', python));
  return libraries.flatMap((library) => {
    const site = join(virtualenv, library, 'site-packages');
    const pathFiles = namesIn(site).filter((name) => name.endsWith('.pth'));
    return pathFiles.flatMap((name) => readFileSync(join(site, name), 'utf8').split(/\r?\n/)).filter(isAbsolute);
  });
}

/** Uses the user's virtualenv as it is, but puts the checkout ahead of their editable install. */
export function toolEnvironment(trees: Trees, env: Environment, borrowVirtualenv: boolean): Environment {
  const { root, checkout } = trees;
  const local = ['.venv', 'venv']
    .map((name) => join(root, name))
    .find((folder) => existsSync(join(folder, 'pyvenv.cfg')));
  const virtualenv = env.VIRTUAL_ENV ?? local;
  const listed = (name: string): string[] =>
    env[spellingIn(env, name, isWindows)]?.split(delimiter).filter(Boolean) ?? [];
  const moved = (folder: string): string => {
    const twin = twinOf(trees, folder);
    return twin && existsSync(twin) ? twin : folder;
  };
  const pythonProject = ['pyproject.toml', 'setup.py', 'setup.cfg'].some((name) => existsSync(join(checkout, name)));
  const imports = [
    ...listed('PYTHONPATH').map(moved),
    ...(virtualenv ? editableFolders(virtualenv) : []).flatMap((folder) => twinOf(trees, folder) ?? []),
    ...(pythonProject ? [join(checkout, 'src'), checkout] : []),
  ];
  const programs = [
    ...(borrowVirtualenv && local && !env.VIRTUAL_ENV ? [join(local, isWindows ? 'Scripts' : 'bin')] : []),
    ...listed('PATH').map(moved),
  ];
  return {
    [spellingIn(env, 'PATH', isWindows)]: programs.join(delimiter),
    PYTHONPATH: imports.join(delimiter) || undefined,
    PYTHONDONTWRITEBYTECODE: '1',
  };
}
