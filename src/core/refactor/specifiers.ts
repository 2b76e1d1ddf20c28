// Writes the specifier by which one Python or JavaScript file imports another.
import { familyOf } from '../names/dialects';
import { joinPath } from '../names/modules/paths';
import type { Project } from '../names/project';
import { baseName, folderOf, isWithin, withoutExtension } from '../text/paths';
import { fileOfModule, locateModule } from './resolver';

export const isIndexFile = (path: string): boolean => /^(index|__init__)$/.test(withoutExtension(baseName(path)));

/** The last word of a module's name: its file's, or for an index file its folder's. */
export const moduleWordOf = (path: string): string =>
  isIndexFile(path) ? baseName(folderOf(path)) : withoutExtension(baseName(path));

/** The path that leads from a folder to `path`, without a leading `./`. */
export function relativePath(folder: string, path: string): string {
  const [from, to] = [folder, path].map((one) => (one === '.' ? [] : one.split('/'))) as [string[], string[]];
  let shared = 0;
  while (shared < from.length && from[shared] === to[shared]) shared++;
  return joinPath('../'.repeat(from.length - shared), ...to.slice(shared));
}

/** An import that exists, whose style a new one follows. */
export interface Precedent {
  specifier: string;
  /** The file that it leads to. */
  target: string;
}

const pythonStem = (path: string): string => (isIndexFile(path) ? folderOf(path) : withoutExtension(path));

/** The folder above a file's outermost package. A folder without `__init__.py` inside a package is a package too. */
function findPythonRoot(project: Project, path: string): string {
  const isPackage = (folder: string): boolean => folder !== '.' && project.paths().has(`${folder}/__init__.py`);
  let root = folderOf(path);
  while (isPackage(root) || isPackage(folderOf(root))) root = folderOf(root);
  return root;
}

/** The absolute name of a Python module. */
export function dottedNameOf(project: Project, path: string, precedent?: Precedent): string {
  // A package without `__init__.py` shows its root only in how it is imported.
  const shown =
    precedent && !precedent.specifier.startsWith('.')
      ? joinPath(pythonStem(precedent.target), '../'.repeat(precedent.specifier.split('.').length))
      : undefined;
  const root = shown !== undefined && isWithin(shown, path) ? shown : findPythonRoot(project, path);
  return relativePath(root, pythonStem(path)).replaceAll('/', '.');
}

function writePythonSpecifier(project: Project, importer: string, path: string, precedent?: Precedent): string {
  const top = (file: string): string =>
    joinPath(findPythonRoot(project, file), dottedNameOf(project, file).replace(/\..*/, ''));
  const isSibling = precedent && folderOf(precedent.target) === folderOf(path) && folderOf(importer) === folderOf(path);
  if (!precedent?.specifier.startsWith('.') || (top(importer) !== top(path) && !isSibling))
    return dottedNameOf(project, path, precedent);
  const steps = relativePath(folderOf(importer), pythonStem(path)).split('/');
  return (
    '.'.repeat(1 + steps.filter((step) => step === '..').length) +
    steps.filter((step) => !/^\.\.?$/.test(step)).join('.')
  );
}

/** `path` with its extension and `index` written as the precedent writes them. */
function spellScript(path: string, precedent?: Precedent): string {
  if (familyOf(path) !== 'js' || /\.(vue|svelte)$/.test(path))
    return /\.json$/.test(path) && precedent && !precedent.specifier.endsWith('.json') ? withoutExtension(path) : path;
  const written = /\.[cm]?[jt]sx?$/.exec(precedent?.specifier ?? '')?.[0];
  if (written?.includes('t')) return path;
  if (written || /\.[cm][jt]s$/.test(path)) return path.replace(/(\.d)?\.([cm]?)tsx?$/, '.$2js');
  return isIndexFile(path) && !precedent?.specifier.endsWith('/index') ? folderOf(path) : withoutExtension(path);
}

function writeScriptSpecifier(project: Project, importer: string, path: string, precedent?: Precedent): string {
  const spelled = spellScript(path, precedent);
  if (precedent && !precedent.specifier.startsWith('.')) {
    // An alias such as `@/a/b` ends as the path does, which shows the folder that it stands for.
    const [alias, folder] = [precedent.specifier.split('/'), spellScript(precedent.target, precedent).split('/')];
    while (alias.length > 0 && alias.at(-1) === folder.at(-1) && folder.pop()) alias.pop();
    const aliased = [...alias, relativePath(joinPath(...folder), spelled)].join('/');
    if (!aliased.includes('..') && fileOfModule(locateModule(project, importer, aliased)) === path) return aliased;
  }
  const relative = relativePath(folderOf(importer), spelled);
  return /^\.\.?(\/|$)/.test(relative) ? relative : `./${relative}`;
}

/** `project` must already have the file at `path`. */
export const writeSpecifier = (project: Project, importer: string, path: string, precedent?: Precedent): string =>
  (familyOf(importer) === 'python' ? writePythonSpecifier : writeScriptSpecifier)(project, importer, path, precedent);

/** What the file at `to` must write, to import what `specifier` means in the file at `from`. */
export function rebaseSpecifier(project: Project, specifier: string, from: string, to: string): string {
  if (!specifier.startsWith('.') || folderOf(from) === folderOf(to)) return specifier;
  if (familyOf(from) !== 'python') {
    const relative = relativePath(folderOf(to), joinPath(folderOf(from), specifier));
    return (/^\.\.?(\/|$)/.test(relative) ? relative : `./${relative}`) + (specifier.endsWith('/') ? '/' : '');
  }
  const [, dots = '', dotted = ''] = /^\.(\.*)(.*)/.exec(specifier) ?? [];
  const stem = joinPath(folderOf(from), '../'.repeat(dots.length), dotted.replaceAll('.', '/'));
  const target = fileOfModule(locateModule(project, from, specifier)) ?? `${stem}.py`;
  return writePythonSpecifier(project, to, target, { specifier, target: from });
}
