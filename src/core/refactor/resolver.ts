// Name resolution for refactoring. A gate may pass over what it cannot place, but a rename must follow it.
import { parse } from 'jsonc-parser';
import { PYTHON_MODULES } from '../names/builtins/python';
import { familyOf, type Dialect } from '../names/dialects';
import type { FileFacts, LexicalScope, Use } from '../names/facts';
import { findModule } from '../names/modules';
import { filesEndingWith, joinPath } from '../names/modules/paths';
import { pythonModuleAt } from '../names/modules/python';
import type { Project } from '../names/project';
import { Resolver } from '../names/resolver';
import { moduleOf, UNKNOWN, type Referent } from '../names/target';
import { dottedExtension } from '../syntax/file-types';
import { baseName, folderOf } from '../text/paths';

const LOADED_MODULE = /^\(?(?:await\s+)?(?:require|import|[\w.]*import_module)\(\s*['"]([^'"]+)['"]\s*\)\)?/;
const BUILD_FOLDER = /^(\.\/)?(dist|lib|build|out)\/((esm?|cjs)\/)?/;

const NO_SCOPE: LexicalScope = { kind: 'module', path: '', bindings: new Map(), sources: [] };

const moduleUse = (path: string, name: string, scope = NO_SCOPE): Use => ({
  kind: 'module',
  name,
  scope,
  path,
  line: 1,
  column: 1,
});

export const memberOf = (receiver: Use, name: string): Use => ({
  ...receiver,
  kind: 'member',
  name,
  receiver,
  receiverText: undefined,
  call: undefined,
});

/** A name as it would be written at the top level of a file. */
export const topName = ({ path, top }: FileFacts, name: string): Use => ({
  ...moduleUse(path, name, top),
  kind: 'name',
});

const listStrings = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : Object.values(Object(value)).flatMap(listStrings);

/** The source of a package's entry, where the package is in the repository: `require('..')`, or a workspace's name. */
function findPackageEntry(project: Project, { name, path }: Use): Referent | undefined {
  const isRelative = name.startsWith('.');
  const manifests = isRelative ? [joinPath(folderOf(path), name, 'package.json')] : project.named('package.json');
  for (const file of project.files(
    manifests.filter((one) => project.paths().has(one) && !one.includes('node_modules/')),
  )) {
    const manifest: Record<string, unknown> = Object(parse(file.text.replace(/^\ufeff/, '')));
    if (!isRelative && !`${name}/`.startsWith(`${String(manifest.name)}/`)) continue;
    const below = isRelative ? '' : name.slice(String(manifest.name).length);
    const exported: unknown = Object(manifest.exports)[`.${below}`];
    const entries = listStrings(
      below ? [exported, `.${below}`] : [manifest.source, exported ?? manifest.exports, manifest.main, 'index'],
    );
    for (const entry of entries.filter((one) => !/\.d\.[cm]?ts$|\.json$/.test(one))) {
      const stem = entry.replace(/\.[cm]?js$/, '');
      for (const candidate of [entry, stem.replace(BUILD_FOLDER, 'src/'), `src/${stem}`]) {
        const found = findModule(project, 'js', moduleUse(file.path, `./${candidate}`));
        if (found.kind === 'module') return found;
      }
    }
  }
  return undefined;
}

/** The one module with this dotted name, wherever its root is: tests and tools may extend `sys.path`. */
function findByDottedName(project: Project, { name, path }: Use): Referent | undefined {
  if (name.startsWith('.') || PYTHON_MODULES.has(name.replace(/\..*/, ''))) return undefined;
  const stem = name.replaceAll('.', '/');
  const files = [`${stem}.py`, `${stem}/__init__.py`].flatMap((end) =>
    filesEndingWith(project, end, path).filter(
      (file) => !project.paths().has(`${file.slice(0, -end.length)}__init__.py`),
    ),
  );
  const [file] = files;
  if (!file || files.length > 1) return undefined;
  return { kind: 'module', paths: [file], folder: file.endsWith('__init__.py') ? folderOf(file) : undefined };
}

/** A module inside a Python package, by its dotted name from there. */
export const findSubmodule = (project: Project, parent: Referent, name: string): Referent | undefined =>
  parent.kind === 'module' && parent.folder !== undefined
    ? pythonModuleAt(project, joinPath(parent.folder, ...name.split('.')))
    : undefined;

const located = new WeakMap<Project, Map<string, Referent>>();

/** What `specifier` means in the file at `path`. It parses nothing, and files that lie side by side share its answer. */
export function locateModule(project: Project, path: string, specifier: string, family = familyOf(path)): Referent {
  const known = located.get(project) ?? new Map<string, Referent>();
  located.set(project, known);
  const key = [family, folderOf(path), dottedExtension(path), specifier].join('\0');
  const target = known.get(key) ?? searchModule(project, path, specifier, family);
  known.set(key, target);
  return target;
}

function searchModule(
  project: Project,
  path: string,
  specifier: string,
  family: Dialect['family'] | undefined,
): Referent {
  // The search for a Python root is slow in a large repository, so it is made only for the first word.
  const [, top, rest] = (family === 'python' && /^(\w+)\.(.+)/.exec(specifier)) || [];
  const root = top ? locateModule(project, path, top, family) : UNKNOWN;
  const below = rest ? findSubmodule(project, root, rest) : undefined;
  if (below?.kind === 'module') return below;
  if (
    root.kind === 'foreign' &&
    project.named(`${top}.py`).length === 0 &&
    !project.folders().some((folder) => baseName(folder) === top)
  )
    return root;
  const use = moduleUse(path, specifier);
  const found = family ? findModule(project, family, use) : UNKNOWN;
  if (found.kind === 'module') return found;
  if (family === 'js') return findPackageEntry(project, use) ?? found;
  return (family === 'python' && findByDottedName(project, use)) || found;
}

export function fileOfModule(target: Referent): string | undefined {
  return target.kind === 'module' && !target.scope ? target.paths[0] : undefined;
}

export class ThoroughResolver extends Resolver {
  override lookUp(use: Use): Referent {
    const { family } = this.dialectOf(use);
    if (use.kind === 'module' && (family === 'js' || family === 'python'))
      return locateModule(this.project, use.path, use.name, family);
    const receiver = use.receiverText ?? '';
    const specifier = LOADED_MODULE.exec(receiver);
    const module =
      /^(module\.)?exports$/.test(receiver) && family === 'js'
        ? moduleOf(use.path)
        : specifier?.[0] === receiver && locateModule(this.project, use.path, specifier[1] ?? '');
    return module && module.kind === 'module' ? this.lookUpInModule(module, use) : super.lookUp(use);
  }

  /** Also knows a variable that is given a module while the program runs. */
  override containerOf(use: Use, isType = false): Referent {
    const found = super.containerOf(use, isType);
    const target = found.kind === 'unknown' && use.kind === 'name' ? this.lookUp(use) : UNKNOWN;
    const [binding, another] = target.kind === 'bindings' ? target.bindings : [];
    if (!binding || another) return found;
    const line = this.project.files([binding.path])[0]?.text.split('\n', binding.line).at(-1) ?? '';
    const value = line.slice(binding.column - 1 + binding.name.length).replace(/^\s*=\s*|;?\s*$/g, '');
    const specifier = LOADED_MODULE.exec(value);
    return specifier?.[0] === value ? locateModule(this.project, binding.path, specifier[1] ?? '') : found;
  }

  /** The class and those of its bases that are in the repository. `foreign` names the others. */
  listAncestry(start: LexicalScope): { classes: Set<LexicalScope>; foreign: string[] } {
    const [classes, foreign] = [new Set([start]), [] as string[]];
    for (const scope of classes) {
      for (const base of scope.sources) {
        const container = this.containerOf(base, true);
        if (container.kind === 'instance') container.classes.forEach((one) => classes.add(one));
        else if (!this.dialectOf(scope).plainBases?.has(base.name) && base.kind !== 'value') foreign.push(base.name);
      }
    }
    return { classes, foreign };
  }

  /** What a dotted Python path such as `pkg.mod.Class.method` leads to, from the file at `origin`. */
  resolveDotted(parts: readonly string[], origin: string): Referent {
    for (let length = parts.length - 1; length > 0; length--) {
      const module = locateModule(this.project, origin, parts.slice(0, length).join('.'), 'python');
      const [facts] = module.kind === 'module' ? this.project.facts(module.paths) : [];
      const [first = '', ...rest] = parts.slice(length);
      if (facts) return this.lookUp(rest.reduce(memberOf, topName(facts, first)));
    }
    return UNKNOWN;
  }
}
