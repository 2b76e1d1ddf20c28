// One definition: the bindings that stand for it, and its namesakes.
import type { Dialect } from '../names/dialects';
import type { Binding, Use } from '../names/facts';
import type { Referent } from '../names/target';
import {
  isConstructor,
  isFileLocal,
  isLocal,
  isMember,
  listDeclarations,
  separatesMethods,
  type Declaration,
} from './definitions';
import { memberOf, type ThoroughResolver } from './resolver';
import { findUseBefore, type Site } from './sites';

/** What is `ambiguous` may well mean the definition, and stops a change. What is `doubtful` is unlikely to. */
export type UseVerdict = 'ours' | 'other' | 'ambiguous' | 'doubtful';

/** A name of several words is seldom a library's too, or a word of prose. */
export const isDistinctive = (name: string): boolean =>
  /[\p{L}\d]_+[\p{L}\d]|[\p{Ll}\d]\p{Lu}|\p{Lu}{2}\p{Ll}/u.test(name);

export const ACCESS = /(\?\.|\.|->)\s*$/;

export class References {
  readonly name: string;
  readonly dialect: Dialect;
  /** The definition's bindings, with the imports and exports that pass it on under its own name. */
  readonly ours: Set<Binding>;
  /** Other definitions of the name, with the keys of literals. */
  readonly namesakes: Binding[];
  /** Those that other files cannot see. */
  readonly hidden: Set<Binding>;
  readonly isTopLevel: boolean;
  readonly isMember: boolean;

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

  isOurs(target: Referent): boolean {
    return target.kind === 'bindings' && target.bindings.some((one) => this.ours.has(one));
  }

  /** An import of the definition, a further assignment to that import, or a field that Go names after its type. */
  private follows(binding: Binding, { use, shorthand, bindings }: Site): boolean {
    if (this.ours.has(binding)) return false;
    const { target, scope, name } = binding;
    if (target) {
      if (target.name === name && target.kind !== 'module' && this.isOurs(this.resolver.lookUp(target))) return true;
      if (target.name === 'default' && this.isOurs(this.resolver.resolve(target))) return true;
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

  /** The top level of the site's file has the definition, or imports it. */
  isBoundIn({ facts }: Site): boolean {
    return facts?.top.bindings.get(this.name)?.some((one) => this.ours.has(one)) === true;
  }

  /** Whether a use can mean a member, in a language that keeps fields and methods apart. */
  fits(binding: Binding, use: Use, { source, offset }: Site): boolean {
    if (!isMember(binding) || !separatesMethods(binding) || binding.kind === 'class' || use.receiver?.kind === 'module')
      return true;
    const looksCalled =
      source.before(offset).endsWith('::') || /^(::<|\()/.test(source.after(offset + this.name.length));
    const isMethod = !!use.call || use.receiver?.kind === 'super' || looksCalled;
    return (binding.kind === 'function') === isMethod || (binding.kind !== 'function' && /^\p{Lu}/u.test(this.name));
  }

  /** The definition is local to another file, and something else has the name. */
  isOutOfReach(path: string): boolean {
    return this.namesakes.length > 0 && this.declarations.every((one) => isFileLocal(one) && one.site.path !== path);
  }
}
