// Decides, for each place where a name stands in code, whether it means one given definition.
import type { Dialect } from '../names/dialects';
import { rootOf, type Binding, type Use } from '../names/facts';
import { UNKNOWN, type Target } from '../names/target';
import { folderOf } from '../text/paths';
import {
  isConstructor,
  isFileLocal,
  isLocal,
  isMember,
  listDeclarations,
  separatesMethods,
  type Declaration,
} from './definitions';
import { moduleWordOf } from './specifiers';
import { fileOfModule, memberOf, type ThoroughResolver } from './resolver';
import { findUseBefore, type Site } from './sites';

/** What is `ambiguous` may well mean the definition, and stops a change. What is `doubtful` is unlikely to. */
export type Verdict = 'ours' | 'other' | 'ambiguous' | 'doubtful';

/** A name of several words is seldom a library's too, or a word of prose. */
export const isDistinctive = (name: string): boolean =>
  /[\p{L}\d]_+[\p{L}\d]|[\p{Ll}\d]\p{Lu}|\p{Lu}{2}\p{Ll}/u.test(name);

const ACCESS = /(\?\.|\.|->)\s*$/;

export class References {
  readonly name: string;
  readonly dialect: Dialect;
  /** The definition's bindings, with the imports and exports that pass it on under its own name. */
  readonly ours: Set<Binding>;
  /** Other definitions of the name, with the keys of literals. */
  readonly namesakes: Binding[];
  /** Those that other files cannot see. */
  private readonly hidden: Set<Binding>;
  private readonly isTopLevel: boolean;
  private readonly isMember: boolean;

  constructor(
    readonly resolver: ThoroughResolver,
    readonly sites: readonly Site[],
    readonly declarations: readonly [Declaration, ...Declaration[]],
  ) {
    const [{ binding }] = declarations;
    this.name = binding.name;
    this.dialect = resolver.dialectOf(binding);
    this.ours = new Set(declarations.map((one) => one.binding));
    const followers = sites.filter((site) => site.bindings.length > 0 && this.isOwnLanguage(site));
    for (let size = 0; size < this.ours.size;) {
      size = this.ours.size;
      for (const site of followers) for (const one of site.bindings) if (this.follows(one, site)) this.ours.add(one);
    }
    this.namesakes = listDeclarations(followers)
      .filter((one) => !isLocal(one) && !this.ours.has(one.binding) && !isConstructor(one.binding))
      .filter(({ site }) => site.use !== undefined || !this.findUse(site))
      .map((one) => one.binding);
    this.hidden = new Set(
      listDeclarations(followers)
        .filter(isFileLocal)
        .map((one) => one.binding),
    );
    this.isTopLevel = declarations.some((one) => one.binding.scope.kind === 'module');
    this.isMember = [...this.ours].some(isMember);
  }

  isOwnLanguage({ facts }: Site): boolean {
    return !!facts && this.resolver.dialectOf(facts).family === this.dialect.family;
  }

  isOurs(target: Target): boolean {
    return target.kind === 'bindings' && target.bindings.some((one) => this.ours.has(one));
  }

  /** An import of the definition, a further assignment to that import, or a field that Go names after its type. */
  private follows(binding: Binding, { use, shorthand, bindings }: Site): boolean {
    if (this.ours.has(binding)) return false;
    const { target, scope, name } = binding;
    if (target) {
      if (target.name === name && target.kind !== 'module' && this.isOurs(this.resolver.lookUp(target))) return true;
      if (bindings.some((one) => this.ours.has(one) && !isMember(one))) return true;
    } else if (use && !shorthand && this.dialect.family === 'go' && this.isOurs(this.resolver.lookUp(use))) return true;
    return (
      scope.kind !== 'object' &&
      !(scope.kind === 'class' && separatesMethods(scope)) &&
      (scope.bindings.get(name) ?? []).some((one) => this.ours.has(one))
    );
  }

  /** The facts have no use for the target of an assignment, or for a key in a pattern. */
  findUse(site: Site): Use | undefined {
    const { source, offset, facts, owner, use, path, line, column } = site;
    if (use || !facts || site.bindings.some(({ scope }) => scope.kind === 'class')) return use;
    const before = source.text.slice(Math.max(0, offset - 80), offset);
    const access = before.endsWith('...') ? undefined : ACCESS.exec(before)?.[0];
    if (!owner && !access) return undefined;
    const unknown: Use = { kind: 'value', name: 'value', scope: facts.top, path, line, column };
    const receiver = findUseBefore(site, owner?.end ?? offset - (access?.length ?? 0)) ?? unknown;
    const receiverText = owner ? source.slice(owner) : /[\w$.]*(?=\.$)/.exec(before)?.[0];
    return { ...memberOf(receiver, this.name), path, line, column, receiverText };
  }

  /** For the use at a site, apart from what the site binds. */
  judgeUse(site: Site): Verdict | undefined {
    const use = this.findUse(site);
    if (!use) return undefined;
    if (site.isKeywordArgument) return this.judgeKeyword(use);
    const target = this.resolver.lookUp(use);
    if (target.kind !== 'bindings')
      return use.kind === 'name' ? this.judgeFreeName(use, site, target) : this.judgeMember(use, site, target);
    const fitting = target.bindings.filter((one) => this.fits(one, use, site));
    if (fitting.some((one) => this.ours.has(one))) return this.isOutOfReach(use) ? 'other' : 'ours';
    // An import that could not be followed may be of this definition all the same.
    const [{ target: imported } = {}] = fitting;
    const isLost =
      imported?.name === this.name && imported.kind === 'member' && this.resolver.lookUp(imported).kind === 'unknown';
    return isLost && this.isTopLevel
      ? 'ambiguous'
      : fitting.length === 0
        ? this.judgeMember(use, site, UNKNOWN)
        : 'other';
  }

  judge(site: Site): Verdict {
    if (site.bindings.some((one) => this.ours.has(one))) return 'ours';
    if (site.context === 'unread' && !site.use && site.bindings.length === 0) return this.judgeUnread(site);
    // The value in `{ a }` says nothing of its key.
    const verdict = this.judgeUse(site);
    const isKey = site.bindings.some(({ scope }) => scope.kind === 'object') && (!verdict || !!site.shorthand);
    if (isKey && verdict !== 'ours' && this.isMember && this.dialect.family === 'js') return 'ambiguous';
    return verdict ?? (site.bindings.length > 0 ? 'other' : this.judgeStray(site));
  }

  private fits(binding: Binding, use: Use, { source, offset }: Site): boolean {
    if (!isMember(binding) || !separatesMethods(binding) || binding.kind === 'class' || use.receiver?.kind === 'module')
      return true;
    const isMethod =
      !!use.call ||
      use.receiver?.kind === 'super' ||
      /::$/.test(source.before(offset)) ||
      /^(::<|\()/.test(source.after(offset + this.name.length));
    return (binding.kind === 'function') === isMethod || (binding.kind !== 'function' && /^\p{Lu}/u.test(this.name));
  }

  private isOutOfReach({ path }: Use): boolean {
    const isElsewhere = this.declarations.every((one) => isFileLocal(one) && one.site.path !== path);
    return isElsewhere && this.namesakes.length > 0;
  }

  /** For a place that only a namesake could also claim. */
  private judgeBySoleness({ path, source, offset }: Site): Verdict {
    const isQualified = ACCESS.test(source.before(offset));
    const hasPlainMembers = this.dialect.family === 'c' && !/\.(cc|cpp|cxx|hh|hpp)$/.test(path);
    if (hasPlainMembers && isQualified !== this.isMember)
      return isQualified ? 'other' : this.namesakes.length > 0 ? 'other' : 'ambiguous';
    const isRival = (one: Binding): boolean =>
      (one.path === path || !this.hidden.has(one)) && (!hasPlainMembers || isMember(one) === isQualified);
    return this.namesakes.some(isRival) ? 'ambiguous' : 'ours';
  }

  /** A keyword argument names a field only where the class's constructor is made from its fields. */
  private judgeKeyword({ receiver }: Use): Verdict {
    const fields = this.declarations.filter(
      ({ binding, site }) =>
        binding.kind === 'variable' && isMember(binding) && /^\s*$/.test(site.source.before(site.offset)),
    );
    if (fields.length === 0 || !receiver) return 'other';
    const callee = this.resolver.resolve(receiver);
    const bodies = callee.kind === 'bindings' ? callee.bindings.flatMap(({ body }) => body ?? []) : [];
    if (bodies.length === 0)
      return callee.kind === 'bindings' && callee.bindings[0]?.kind === 'function' ? 'other' : 'ambiguous';
    const classes = bodies.flatMap((body) => [...this.resolver.listAncestry(body).classes]);
    const isOwner = fields.some(({ binding }) => classes.includes(binding.scope));
    return isOwner && !classes.some(({ bindings }) => bindings.has('__init__')) ? 'ours' : 'other';
  }

  private judgeFreeName(use: Use, site: Site, target: Target): Verdict {
    const { shares, family, builtins, hasImplicitSelf } = this.dialect;
    if (this.declarations.every(isLocal)) return 'other';
    if (family === 'js' || family === 'python') {
      const { top, exported } = this.resolver.factsOf(this.declarations[0].binding);
      if (!this.isTopLevel || builtins.has(this.name)) return 'other';
      return family === 'js' && top === exported
        ? this.judgeBySoleness(site)
        : target.kind === 'unknown' || top.isOpen
          ? 'ambiguous'
          : 'doubtful';
    }
    if (!this.isTopLevel && !hasImplicitSelf && family !== 'rust') return 'other';
    const isSamePackage = folderOf(use.path) === folderOf(this.declarations[0].site.path);
    if (shares === 'package' && this.isTopLevel && !isSamePackage && (family === 'go' || builtins.has(this.name)))
      return 'other';
    return this.isOutOfReach(use) ? 'other' : this.judgeBySoleness(site);
  }

  private judgeMember(use: Use, site: Site, target: Target): Verdict {
    const { family, methods, universal } = this.dialect;
    const isQualified = ACCESS.test(site.source.text.slice(Math.max(0, site.offset - 80), site.offset));
    const isImport = use.receiver?.kind === 'module';
    if (!this.isMember) {
      if (!this.isTopLevel) return 'other';
      if (family === 'js' || family === 'python')
        return target.kind === 'foreign' ? 'other' : this.judgeModuleMember(use, site);
      const { namespace } = this.resolver.factsOf(this.declarations[0].binding);
      if (namespace && namespace === (isImport ? use.receiver?.name : use.receiverText)) return 'ours';
      // The key in a Go literal is a field, unless it is a constant in a map.
      if (family === 'go' && this.declarations[0].binding.kind !== 'variable') return 'other';
      if (isQualified && (/^(go|c|rust)$/.test(family) || site.facts?.language === 'java')) return 'other';
      return target.kind === 'foreign' && family !== 'php' && use.receiverText !== 'crate'
        ? 'other'
        : this.judgeBySoleness(site);
    }
    const container = use.receiver ? this.resolver.containerOf(use.receiver) : UNKNOWN;
    if (
      container.kind === 'module' ||
      (container.kind === 'foreign' && this.isLibrary(use.receiver) && !use.receiver?.call && !isImport)
    )
      return 'other';
    if (container.kind === 'instance' && this.dialect.isStatic && target.kind !== 'unknown' && family === 'jvm')
      return 'other';
    if (![...this.ours].some((one) => isMember(one) && this.fits(one, use, site))) return 'other';
    if (this.namesakes.some((one) => isMember(one) && this.fits(one, use, site))) return 'ambiguous';
    if (methods.has(this.name) || universal.has(this.name) || this.comesFromLibrary(use)) return 'ambiguous';
    return isDistinctive(this.name) || this.isNearOwner(site) ? 'ours' : 'ambiguous';
  }

  private isLibrary(use: Use | undefined): boolean {
    return !!use && this.resolver.resolve(rootOf(use)).kind === 'foreign';
  }

  /** Its receiver is declared with a library's type, or is given by a call of a library. */
  private comesFromLibrary({ receiver }: Use): boolean {
    const target = receiver ? this.resolver.resolve(receiver) : UNKNOWN;
    if (target.kind !== 'bindings') return this.isLibrary(receiver) && receiver?.kind !== 'module';
    return target.bindings.some(
      ({ type }) =>
        type &&
        /^\p{Lu}/u.test(type.name) &&
        !/^(Any|Optional|Self|Mock|MagicMock)$/.test(type.name) &&
        this.resolver.resolve(type).kind === 'foreign',
    );
  }

  private isNearOwner({ source, path }: Site): boolean {
    return [...this.ours].some(
      ({ scope }) => scope.path === path || (scope.name !== undefined && source.findWord(scope.name).length > 0),
    );
  }

  /** `x.name`, where nothing is known of `x`. It is the module only if that is handed around as a value. */
  private judgeModuleMember(use: Use, { facts, source }: Site): Verdict {
    const homes = [...this.ours].filter(({ scope }) => scope.kind === 'module').map(({ path }) => path);
    const [{ site: home }] = this.declarations;
    const receiver = use.receiver ? this.resolver.resolve(use.receiver) : UNKNOWN;
    if (receiver.kind === 'module') return receiver.paths.some((path) => homes.includes(path)) ? 'ambiguous' : 'other';
    if (use.receiver?.name === moduleWordOf(home.path) && this.namesakes.length === 0) return 'ambiguous';
    // In `module.exports = { a() { this.b() }, b }`, the object is the module.
    if (
      use.receiver?.kind === 'self' &&
      use.path === home.path &&
      this.dialect.family === 'js' &&
      this.resolver.containerOf(use.receiver).kind !== 'instance' &&
      /\bexports\b/.test(source.text)
    )
      return 'ambiguous';
    const receivers = new Set(facts?.uses.map((one) => one.receiver));
    const isLoaded = (one: Use): boolean =>
      one.kind === 'module' && /\bimport\(\s*.$/.test(source.before(source.offsetOf(one)));
    const isAlias = (one: Use): boolean =>
      one.kind === 'name' && facts?.top.bindings.get(one.name)?.[0]?.target?.kind === 'module';
    const escapes = facts?.uses.some(
      (one) =>
        !receivers.has(one) &&
        (isLoaded(one) || isAlias(one)) &&
        !/^\s*[.,[]/.test(source.after(source.offsetOf(one) + one.name.length)) &&
        homes.includes(fileOfModule(this.resolver.resolve(one)) ?? ''),
    );
    if (escapes) return 'ambiguous';
    return this.namesakes.some(isMember) || this.dialect.methods.has(this.name) || !isDistinctive(this.name)
      ? 'other'
      : 'doubtful';
  }

  /** A word of code that the facts do not list: in a macro, a label, an attribute or the path of an import. */
  private judgeStray(site: Site): Verdict {
    const { source, offset, facts } = site;
    const { family } = this.dialect;
    const specifier = facts?.uses.find(
      (use) =>
        use.kind === 'module' &&
        use.line === site.line &&
        use.column <= site.column &&
        site.column < use.column + use.name.length,
    );
    // Java's static import has a class in its path.
    const isPath = specifier
      ? !(family === 'jvm' && /^\p{Lu}/u.test(this.name))
      : /^\s*(package|import|module|#\s*include)\b/.test(source.before(offset)) && family !== 'haskell';
    if (
      isPath ||
      site.context === 'keyword' ||
      (/[$@]$/.test(source.before(offset)) && /^(php|ruby|shell)$/.test(family))
    )
      return 'other';
    if (family === 'js' || family === 'python') {
      const isOwn = facts?.top.bindings.get(this.name)?.some((one) => this.ours.has(one));
      if (/\b(typeof|nonlocal)\s+$/.test(source.before(offset))) return isOwn ? 'ours' : 'other';
      return this.isMember ? 'ambiguous' : 'other';
    }
    if (
      this.declarations.every(isLocal) ||
      this.isOutOfReach({ ...site, kind: 'name', name: this.name, scope: this.declarations[0].binding.scope })
    )
      return 'other';
    // A macro's parameter hides the name in its body.
    const macro = /#\s*define\s+\w+\(([^)]*)\)(?:.*\\\n)*.*$/.exec(
      source.text.slice(Math.max(0, offset - 2000), source.nextLine(offset) - 1),
    );
    return macro?.[1]?.split(/\W+/).includes(this.name) ? 'other' : this.judgeBySoleness(site);
  }

  private judgeUnread(site: Site): Verdict {
    const isOwn = site.facts?.top.bindings.get(this.name)?.some((one) => this.ours.has(one)) === true;
    const isSure =
      this.namesakes.length === 0 &&
      (isDistinctive(this.name) || /<\/?$|\{\{?\s*$|=["{]$/.test(site.source.before(site.offset)));
    if (this.dialect.family === 'js' && !isOwn && !this.isMember) return 'doubtful';
    return isSure ? 'ours' : 'ambiguous';
  }
}
