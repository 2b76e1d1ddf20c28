// Finds the definitions of a name, and the other declarations that must keep the same name as one of them.
import { familyOf } from '../names/dialects';
import type { Binding, LexicalScope } from '../names/facts';
import { folderOf, withoutExtension } from '../text/paths';
import type { ThoroughResolver } from './resolver';
import type { Site } from './sites';

export interface Declaration {
  binding: Binding;
  site: Site;
}

export const isConstructor = ({ kind, name, scope }: Binding): boolean =>
  kind === 'function' && name === scope.name && familyOf(scope.path) !== 'python';

export const isMember = (binding: Binding): boolean =>
  /class|object/.test(binding.scope.kind) && !isConstructor(binding);

/** Java and Rust let a field and a method have one name. */
export const separatesMethods = ({ path }: { path: string }): boolean => /^(jvm|rust)$/.test(familyOf(path) ?? '');

/** A function's scope has no name, so it takes that of the last function defined at or above `line`. */
function nameScope({ kind, name, parent }: LexicalScope, line: number): string | undefined {
  if (kind !== 'function') return name;
  const earlier = [...(parent?.bindings.values() ?? [])]
    .flat()
    .filter((one) => one.kind === 'function' && one.line <= line);
  return earlier.sort((a, b) => a.line - b.line).at(-1)?.name;
}

const listOwners = (scope: LexicalScope | undefined, line: number): string[] =>
  scope ? [...listOwners(scope.parent, line), nameScope(scope, line) ?? []].flat() : [];

/** As in `Class.method`, or `outer.inner`. */
export const qualifyName = ({ scope, name, line }: Binding): string => [...listOwners(scope, line), name].join('.');

/** Leaves out imports, and the members of a class's constructor. */
export const listDeclarations = (sites: readonly Site[]): Declaration[] =>
  sites.flatMap((site) => site.bindings.filter(({ kind }) => kind !== 'alias').map((binding) => ({ binding, site })));

/** What a user can name: all but local variables, parameters and the keys of literals. */
export const isDefinition = ({ binding }: Declaration): boolean =>
  !isConstructor(binding) && (/module|class/.test(binding.scope.kind) || binding.kind !== 'variable');

export const isLocal = ({ binding }: Declaration): boolean => /function|block/.test(binding.scope.kind);

const isStub = (path: string): boolean => /\.(pyi|d\.[cm]?ts)$/.test(path);

/** Other files cannot see it: it is static in a C source file, or private in Java or Kotlin. */
export function isFileLocal({ site: { path, source, offset } }: Declaration): boolean {
  if (familyOf(path) === 'jvm') return /\bprivate\b[^;{}]*$/.test(source.before(offset));
  if (familyOf(path) !== 'c' || /\.(h\w*|inc)$/.test(path)) return false;
  const code = source.text.slice(Math.max(0, offset - 200), offset).replace(/\/\*.*?\*\/|\/\/.*|#.*\n/g, ';');
  return /\b(static|typedef|define)\b[^;{}]*$/.test(code);
}

function areTopLevelsLinked(a: Declaration, b: Declaration): boolean {
  const family = familyOf(a.site.path);
  // Go has one definition for each platform, in files of one package.
  if (family === 'go') return folderOf(a.site.path) === folderOf(b.site.path);
  if (family === 'ruby') return a.binding.kind === 'class' && b.binding.kind === 'class';
  const isDeclared = ({ binding, site }: Declaration): boolean =>
    binding.isPrototype === true || /^\s*extern\b/.test(site.source.before(site.offset));
  return family === 'c' && !isFileLocal(a) && !isFileLocal(b) && (isDeclared(a) || isDeclared(b));
}

/** A Go type has an interface by having its methods, so nothing else ties the two. */
const isInterfaceMethod = ({ binding, site }: Declaration): boolean =>
  binding.kind === 'function' && !/^func\b/.test(site.source.before(site.offset));

function areMembersLinked(resolver: ThoroughResolver, a: Declaration, b: Declaration): boolean {
  const [one, other] = [a.binding.scope, b.binding.scope];
  const { family, hasSplitClasses } = resolver.dialectOf(one);
  if (family === 'go') {
    const areAlike = a.binding.kind === b.binding.kind && a.binding.parameters?.length === b.binding.parameters?.length;
    return (
      (one.name === other.name && folderOf(one.path) === folderOf(other.path)) ||
      (areAlike && [a, b].some(isInterfaceMethod))
    );
  }
  if (hasSplitClasses && one.name && one.name === other.name) return true;
  const inherits = (child: LexicalScope, base: LexicalScope): boolean => resolver.listAncestry(child).classes.has(base);
  return inherits(one, other) || inherits(other, one);
}

/** True for overloads, overrides, prototypes, stubs and constructors: what is one thing to its users. */
function areLinked(resolver: ThoroughResolver, a: Declaration, b: Declaration): boolean {
  const [one, other] = [a.binding, b.binding];
  if (familyOf(one.path) !== familyOf(other.path)) return false;
  if (isConstructor(one) || isConstructor(other))
    return (
      one.body === other.scope ||
      other.body === one.scope ||
      (familyOf(one.path) === 'c' && [one, other].some(({ body }) => body))
    );
  if (isMember(one) && separatesMethods(one) && (one.kind === 'function') !== (other.kind === 'function')) return false;
  if (one.scope === other.scope) return one.scope.kind !== 'object' || a.site === b.site;
  if (a.site === b.site) return !a.site.shorthand;
  if (
    one.path !== other.path &&
    withoutExtension(one.path) === withoutExtension(other.path) &&
    [one.path, other.path].some(isStub)
  )
    return qualifyName(one) === qualifyName(other) && one.scope.kind === other.scope.kind && !isLocal(a);
  if (one.scope.kind !== other.scope.kind) return false;
  return one.scope.kind === 'module'
    ? areTopLevelsLinked(a, b)
    : one.scope.kind === 'class' && areMembersLinked(resolver, a, b);
}

export function listLinked(resolver: ThoroughResolver, start: Declaration, all: readonly Declaration[]): Declaration[] {
  const linked = new Set([start]);
  for (const one of linked)
    for (const other of all) if (!linked.has(other) && areLinked(resolver, one, other)) linked.add(other);
  return [...linked];
}
