// Tells what a use of a name means, through scopes, imports and bases. It infers no type but a variable's own class.
import { baseName, folderOf } from '../text/paths';
import { dialectNamed, weakest, type Certainty, type Dialect } from './dialects';
import { enclosingScope, type Binding, type FileFacts, type LexicalScope, type Use } from './facts';
import { lookUpGlobal } from './globals';
import { lookUpInClasses } from './members';
import { findModule } from './modules';
import { joinPath } from './modules/paths';
import { pythonModuleAt } from './modules/python';
import { findRustRoot } from './modules/rust';
import { findDefinitions, PENDING, type Project } from './project';
import { FOREIGN, missing, UNKNOWN, type Referent } from './target';

type ModuleTarget = Extract<Referent, { kind: 'module' }>;

/** The bindings that a name has in its own file. It needs no other file, and honours shadowing. */
export function bindingsInScope({ name, scope }: Use, { hasImplicitSelf, family }: Dialect): Binding[] | undefined {
  for (let at: LexicalScope | undefined = scope; at; at = at.parent) {
    // Without an implicit `this`, only a Python class's own body sees its members. Type parameters lie outside it.
    const isVisible = at.kind !== 'class' || hasImplicitSelf || (family === 'python' && !isInFunction(scope, at));
    if (isVisible && at.bindings.has(name)) return at.bindings.get(name);
  }
  return undefined;
}

const isInFunction = (scope: LexicalScope | undefined, outer: LexicalScope): boolean =>
  !!scope && scope !== outer && (scope.kind === 'function' || isInFunction(scope.parent, outer));

export class Resolver {
  private readonly known = new Map<Use, Referent>();
  /** Guards against cycles of imports and of bases. */
  private readonly active = new Set<Use>();

  constructor(readonly project: Project) {}

  factsOf({ path }: { path: string }): FileFacts {
    const [facts] = this.project.facts([path]);
    if (!facts) throw PENDING;
    return facts;
  }

  dialectOf(place: { path: string }): Dialect {
    return dialectNamed(this.factsOf(place).language);
  }

  /** What a use refers to directly, which may be an alias. */
  lookUp(use: Use): Referent {
    const known = this.known.get(use);
    if (known || this.active.has(use)) return known ?? UNKNOWN;
    this.active.add(use);
    try {
      const target = this.search(use);
      this.known.set(use, target);
      return target;
    } finally {
      this.active.delete(use);
    }
  }

  /** What a use refers to in the end. An import that is broken is at fault itself, so what comes through it is unknown. */
  resolve(use: Use, seen: readonly Use[] = []): Referent {
    const target = this.lookUp(use);
    if (target.kind !== 'bindings' || !target.bindings.some((binding) => binding.target)) return target;
    const [first, ...others] = target.bindings.map((binding) => binding.target);
    const isOneAlias = others.every(
      (other) => other?.name === first?.name && other?.receiver?.name === first?.receiver?.name,
    );
    if (!first || !isOneAlias || seen.includes(first)) return UNKNOWN;
    const final = this.resolve(first, [...seen, first]);
    return final.kind === 'missing' ? FOREIGN : final;
  }

  /** The module, or the object of a known class, that a receiver or base stands for. */
  containerOf(use: Use, isType = false): Referent {
    const target = this.resolve(use);
    if (target.kind !== 'bindings')
      return target.kind === 'missing'
        ? FOREIGN
        : use.call && use.kind !== 'super' && target.kind !== 'module'
          ? UNKNOWN
          : target;
    const { family } = this.dialectOf(use);
    const bindings = target.bindings.filter(({ kind, name, scope }) => kind !== 'function' || name !== scope.name);
    const classes = bindings.flatMap(({ body }) => body ?? []);
    const [only] = bindings.length === 1 ? bindings : [];
    if (only?.body?.kind === 'module') return { kind: 'module', paths: [only.path], scope: only.body };
    if (classes.length > 0 && classes.length === bindings.length) return { kind: 'instance', classes };
    if (family === 'ruby' && use.name === 'new' && use.receiver) return this.containerOf(use.receiver);
    const tables =
      family === 'lua' && only?.scope.kind === 'module'
        ? this.factsOf(only).classes.filter(({ name }) => name === only.name)
        : [];
    if (tables.length > 0) return { kind: 'instance', classes: tables };
    const held = only?.type && !isType && !use.call ? this.containerOf(only.type, true) : UNKNOWN;
    return held.kind === 'instance' ? held : UNKNOWN;
  }

  private search(use: Use): Referent {
    const dialect = this.dialectOf(use);
    if (use.kind === 'module') return findModule(this.project, dialect.family, use);
    if (use.kind === 'name') return this.lookUpName(use, dialect);
    if (use.kind === 'self' || use.kind === 'super') return this.lookUpSelf(use, dialect);
    if (!use.receiver) return UNKNOWN;
    // PHP's `use` names a class by its namespace, which says nothing of its file.
    if (dialect.family === 'php' && use.receiver.kind === 'module') return lookUpGlobal(this, use, 'open', []);
    const container = this.containerOf(use.receiver);
    if (container.kind === 'module') return this.lookUpInModule(container, use);
    if (container.kind === 'instance') return lookUpInClasses(this, container.classes, use);
    return container.kind === 'foreign' && !use.receiver.call ? FOREIGN : UNKNOWN;
  }

  private lookUpSelf(use: Use, { family }: Dialect): Referent {
    let scope: LexicalScope | undefined = use.scope;
    while (scope && scope.kind !== 'class' && scope.selfName !== '' && !(scope.isOpen && scope.kind !== 'function'))
      scope = scope.parent;
    if (family === 'rust' && use.name === 'self' && !enclosingScope(use.scope, 'class'))
      return this.lookUpName(use, this.dialectOf(use));
    return scope?.kind === 'class' ? { kind: 'instance', classes: [scope] } : UNKNOWN;
  }

  private lookUpName(use: Use, dialect: Dialect): Referent {
    if (dialect.family === 'rust' && use.name === 'self')
      return { kind: 'module', paths: [use.path], scope: enclosingScope(use.scope, 'module') };
    const own = bindingsInScope(use, dialect)?.filter(({ target }) => !this.isRootOf(use, target));
    // Variables and methods have separate namespaces, and a constructor bears its class's name.
    const wantsMethod = dialect.hasImplicitSelf && use.call && !use.isType && dialect.family === 'jvm';
    const fitting = own?.filter(({ kind, name, scope }) =>
      wantsMethod ? kind !== 'variable' : kind !== 'function' || name !== scope.name,
    );
    const isInherited =
      fitting?.[0]?.scope.kind === 'class' && fitting[0].kind === 'function' && dialect.hasImplicitSelf;
    if (fitting?.length && !isInherited) return { kind: 'bindings', bindings: fitting };
    if (!fitting?.length && own?.some(({ kind }) => kind === 'variable')) return UNKNOWN;
    if (!own?.length && (dialect.builtins.has(use.name) || this.factsOf(use).assumed.has(use.name))) return FOREIGN;

    let certainty = dialect.certaintyOf(use);
    const searched: LexicalScope[] = [];
    for (let scope: LexicalScope | undefined = use.scope; scope; scope = scope.parent) {
      searched.push(scope);
      const found = this.lookUpAround(scope, use, dialect);
      if (found.kind !== 'missing') return found;
      certainty = weakest(certainty, found.certainty);
      searched.push(...found.searched);
    }
    return (
      (dialect.family === 'rust' && !use.call && findRustRoot(this.project, use)) ||
      lookUpGlobal(this, use, certainty, searched)
    );
  }

  /** In Rust's `use a::a`, the first `a` is not the one that it binds. */
  private isRootOf(use: Use, target: Use | undefined): boolean {
    return !!target && (target === use || this.isRootOf(use, target.receiver));
  }

  /** Looks where a scope gets names that it does not bind itself. */
  private lookUpAround(scope: LexicalScope, use: Use, dialect: Dialect): Referent {
    if (scope.kind === 'class') {
      if (!dialect.hasImplicitSelf) return missing('certain');
      const member = lookUpInClasses(this, [scope], use);
      // A base from a library seldom lends a type.
      return member.kind === 'missing' && use.isType
        ? { ...member, certainty: member.certainty === 'open' ? 'possible' : 'certain' }
        : member;
    }
    if (scope.bindings.has(use.name) && dialect.hasImplicitSelf)
      return { kind: 'bindings', bindings: scope.bindings.get(use.name) ?? [] };
    return dialect.family === 'c' ? missing('certain') : this.lookUpInSources(scope, use, []);
  }

  private lookUpInSources(scope: LexicalScope, use: Use, seen: readonly LexicalScope[]): Referent {
    let certainty: Certainty = scope.isOpen ? 'open' : 'certain';
    const searched = [scope];
    for (const source of scope.sources.filter((one) => !this.isRootOf(use, one))) {
      const container = this.containerOf(source);
      let found: Referent = missing(this.isPlainWildcard(source, use) ? 'certain' : 'open');
      if (container.kind === 'module') found = this.lookUpInModule(container, use, [...seen, scope]);
      if (container.kind === 'instance') found = lookUpInClasses(this, container.classes, use);
      if (found.kind !== 'missing') return found;
      certainty = weakest(certainty, found.certainty);
      searched.push(...found.searched);
    }
    return missing(certainty, { searched });
  }

  /** Java's `import a.b.*` brings in only types, which are capitalised. */
  private isPlainWildcard(source: Use, use: Use): boolean {
    return this.factsOf(source).language === 'java' && /^[a-z]/.test(use.name) && !/\.[A-Z]/.test(source.name);
  }

  lookUpInModule(module: ModuleTarget, use: Use, seen: readonly LexicalScope[] = []): Referent {
    const { family } = this.dialectOf(use);
    const { name } = use;
    if (family === 'go' || family === 'jvm') return this.lookUpInPackage(module.paths, use);
    if (family === 'rust' && name === 'super') return UNKNOWN;
    const files = this.project.facts(module.paths);
    if (files.length < module.paths.length || (/^__\w+__$/.test(name) && family === 'python' && name !== '__version__'))
      return FOREIGN;
    const submodule =
      module.folder === undefined ? undefined : pythonModuleAt(this.project, joinPath(module.folder, name));
    let certainty: Certainty = files.length > 0 && family !== 'lua' ? 'certain' : 'likely';
    const searched: LexicalScope[] = [];
    for (const facts of files) {
      const scope = module.scope ?? facts.exported;
      if (seen.includes(scope)) continue;
      // A Lua module is a table, which may be built in any way.
      const listed =
        family === 'lua'
          ? facts.bindings.filter((one) => one.name === name && /class|object/.test(one.scope.kind))
          : scope.bindings.get(name);
      const bindings = listed?.filter(({ target }) => target !== use && !(submodule && target));
      if (bindings?.length) return { kind: 'bindings', bindings };
      if (submodule) return submodule;
      // A script without exports may be a UMD module, and a component has a default export of its own.
      const isUnread =
        family === 'js' &&
        (facts.exported === facts.top
          ? facts.uses.some((one) => /^(exports|module|define)$/.test(one.name))
          : name === 'default' && /\.(vue|svelte|d\.ts)$/.test(facts.path));
      if (facts.assumed.has(name) || isUnread || (name === 'default' && /\.(vue|svelte)$/.test(facts.path)))
        return UNKNOWN;
      const found = this.lookUpInSources(scope, use, seen);
      if (found.kind !== 'missing') return found;
      certainty = weakest(certainty, found.certainty, facts.hasErrors ? 'possible' : 'certain');
      searched.push(...found.searched, ...(family === 'lua' ? facts.classes : []));
    }
    return submodule ?? missing(certainty, { searched, owner: module.scope?.name ?? module.paths[0] ?? module.folder });
  }

  /** In Go and on the JVM, a module is a folder. */
  lookUpInPackage(paths: readonly string[], use: Use): Referent {
    const { family } = this.dialectOf(use);
    const named = paths.filter((path) => baseName(path) === `${use.name}.java`);
    const among = named.length > 0 ? named : paths;
    const accepts = ({ scope, target }: Binding, { top }: FileFacts): boolean => scope === top && !target;
    const { bindings, isComplete } = findDefinitions(this.project, use.name, {
      origin: use.path,
      family,
      among,
      accepts,
    });
    if (bindings.length > 0) return { kind: 'bindings', bindings };
    // A build may add classes to a package, as it does Android's R.
    const certainty =
      family === 'go' || !/^(R|Build\w+)$|_|^(Dagger|Auto|Immutable)|Builder$/.test(use.name) ? 'certain' : 'open';
    return isComplete
      ? missing(certainty, { owner: folderOf(paths[0] ?? use.path), expected: paths.slice(0, 50) })
      : UNKNOWN;
  }
}
