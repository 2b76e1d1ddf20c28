// Finds the file of a Rust module, and the crates that a manifest lists.
import { baseName, folderOf } from '../../text/paths';
import { enclosingScope, type Use } from '../facts';
import type { Project } from '../project';
import { FOREIGN, missing, moduleOf, UNKNOWN, type Referent } from '../target';
import { wordPattern } from '../words';
import { filesAbove, foldersAbove, joinPath } from './paths';

const isCrateRoot = (path: string): boolean =>
  /(^|\/)(lib|main|build)\.rs$|(^|\/)(bin|tests|examples|benches)\/[^/]+$/.test(path);

/** The folder that holds the files of a module's children. */
const childFolder = (path: string): string =>
  isCrateRoot(path) || baseName(path) === 'mod.rs' ? folderOf(path) : path.slice(0, -3);

function moduleAmong(project: Project, candidates: string[]): Referent | undefined {
  const paths = candidates.map((path) => joinPath(path)).filter((path) => project.paths().has(path));
  return paths.length > 0 ? moduleOf(...paths) : undefined;
}

/** For `mod name;`. */
export function findRustModule(project: Project, { name, path }: Use): Referent {
  const expected = [childFolder(path), folderOf(path)].flatMap((folder) => [
    joinPath(folder, `${name}.rs`),
    joinPath(folder, name, 'mod.rs'),
  ]);
  return (
    moduleAmong(project, expected.slice(0, 2)) ?? moduleAmong(project, expected) ?? missing('certain', { expected })
  );
}

/** For the first word of a path that no scope binds: `crate`, `super`, or another crate. */
export function findRustRoot(project: Project, { name, path, scope }: Use): Referent | undefined {
  if (name === 'super') {
    const outer = enclosingScope(enclosingScope(scope, 'module')?.parent, 'module');
    if (outer) return { kind: 'module', paths: [path], scope: outer };
    const folder = folderOf(childFolder(path));
    return (
      moduleAmong(project, [`${folder}.rs`, `${folder}/mod.rs`, `${folder}/lib.rs`, `${folder}/main.rs`]) ?? UNKNOWN
    );
  }
  if (name === 'crate') {
    if (isCrateRoot(path)) return moduleOf(path);
    const roots = foldersAbove(path).map((folder) => moduleAmong(project, [`${folder}/lib.rs`, `${folder}/main.rs`]));
    return (!/(^|\/)(bin|tests|examples|benches)\//.test(path) && roots.find(Boolean)) || UNKNOWN;
  }
  if (!/^[a-z]/.test(name)) return undefined;
  for (const manifest of project.files(filesAbove(project, path, /^Cargo\.toml$/))) {
    const text = manifest.text.replaceAll('-', '_');
    if (new RegExp(`^name\\s*=\\s*"${name}"`, 'm').test(text))
      return moduleAmong(project, [`${folderOf(manifest.path)}/src/lib.rs`]) ?? FOREIGN;
    const keys = text.match(/^\s*(\[.*|[\w"]+)/gm) ?? [];
    if (keys.some((key) => wordPattern(name).test(key) || key.replaceAll('_', '').includes(name))) return FOREIGN;
  }
  return undefined;
}
