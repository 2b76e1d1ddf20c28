// A private copy of the files that one server reads, so that it never works in the user's tree.
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { withoutBom } from '../../core/reply/text';
import { isReadByServer, type ServerLanguage } from '../../core/lsp/servers';
import { spellingFault } from '../../core/policy/names';
import { baseName, folderOf } from '../../core/text/paths';
import type { CodeVersion } from '../../effects/languages';
import { readObjects } from '../git/objects';
import type { Repository } from '../git/repository';
import { splitNul } from '../git/run';

export interface MirrorChange {
  path: string;
  kind: 'created' | 'changed' | 'deleted';
}

export interface Mirror {
  root: string;
  /** Makes the copy equal to this revision, and says what that took. */
  moveTo(revision: CodeVersion): Promise<MirrorChange[]>;
  paths(): string[];
  /** The text as the repository has it, with its BOM; undefined for a file that is not in the copy. */
  textOf(path: string): string | undefined;
}

/** The path from `root`, if `file` is below it. */
export function pathBelow(root: string, file: string): string | undefined {
  const path = relative(root, file).split(sep).join('/');
  return spellingFault(path) ? undefined : path;
}

/** Links each package, but leads the link of a workspace to its copy, which has the change. */
function linkPackages(root: string, mirror: string, folder: string): void {
  mkdirSync(join(mirror, folder), { recursive: true });
  for (const name of readdirSync(join(root, folder))) {
    const path = join(folder, name);
    if (name.startsWith('.') || !existsSync(join(root, path))) continue;
    if (name.startsWith('@')) linkPackages(root, mirror, path);
    else {
      const target = realpathSync(join(root, path));
      const workspace = pathBelow(root, target);
      const isCopied = workspace !== undefined && !workspace.includes('node_modules');
      symlinkSync(isCopied ? join(mirror, workspace) : target, join(mirror, path), 'junction');
    }
  }
}

export function createMirror(repo: Repository, language: ServerLanguage, root: string): Mirror {
  // node_modules holds links into the user's tree, so nothing may be written below it.
  const isCopied = (path: string): boolean =>
    isReadByServer(language, path) && !spellingFault(path) && !/(^|\/)node_modules\//i.test(path);
  const bases = new Map<string | undefined, Map<string, string>>();
  const blobs = new Map<string, string>();
  let current = new Map<string, string>();

  async function readWorkingTree(): Promise<Map<string, string>> {
    const { text } = await repo.git(['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
    const paths = splitNul(text).filter(
      (path) => isCopied(path) && lstatSync(join(repo.root, path), { throwIfNoEntry: false })?.isFile(),
    );
    return new Map(paths.map((path) => [path, readFileSync(join(repo.root, path), 'utf8')]));
  }

  async function readTree(tree: string): Promise<Map<string, string>> {
    const entries = splitNul((await repo.git(['ls-tree', '-r', '-z', tree])).text).flatMap((line) => {
      const [, oid = '', path] = /^100\d+ blob (\w+)\t(.*)/s.exec(line) ?? [];
      return path && isCopied(path) ? { oid, path } : [];
    });
    const unread = entries.map(({ oid }) => oid).filter((oid) => !blobs.has(oid));
    const contents = await readObjects(repo, unread);
    unread.forEach((oid, at) => blobs.set(oid, String(contents[at])));
    return new Map(entries.map(({ oid, path }) => [path, blobs.get(oid) ?? '']));
  }

  function write(path: string, text: string): void {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), withoutBom(text));
    if (baseName(path) !== 'package.json') return;
    const packages = join(folderOf(path), 'node_modules');
    if (existsSync(join(repo.root, packages)) && !existsSync(join(root, packages)))
      linkPackages(repo.root, root, packages);
  }

  mkdirSync(root);
  return {
    root,
    paths: () => [...current.keys()],
    textOf: (path) => current.get(path),
    async moveTo({ commit, overlay = [] }) {
      if (!bases.has(commit)) bases.set(commit, await (commit ? readTree(commit) : readWorkingTree()));
      const wanted = new Map(bases.get(commit));
      for (const { path, text } of overlay.filter((file) => isCopied(file.path))) {
        if (text === undefined) wanted.delete(path);
        else wanted.set(path, text);
      }
      const changes: MirrorChange[] = [];
      for (const path of [...current.keys()].filter((old) => !wanted.has(old))) {
        rmSync(join(root, path));
        changes.push({ path, kind: 'deleted' });
      }
      for (const [path, text] of wanted) {
        if (current.get(path) === text) continue;
        write(path, text);
        changes.push({ path, kind: current.has(path) ? 'changed' : 'created' });
      }
      current = wanted;
      return changes;
    },
  };
}
