// Looks up a member in a class, in its other parts and in its bases.
import { folderOf } from '../text/paths';
import { weakest, type Certainty } from './dialects';
import type { Binding, LexicalScope, Use } from './facts';
import { findDefinitions } from './project';
import type { Resolver } from './resolver';
import { FOREIGN, missing, UNKNOWN, type Referent } from './target';

/** The classes, their parts in the same files, and their bases. `isClosed` is false if any has members that are unseen. */
function listAncestry(
  resolver: Resolver,
  classes: readonly LexicalScope[],
): { scopes: LexicalScope[]; isClosed: boolean } {
  const scopes = new Set(classes);
  let isClosed = true;
  for (const scope of scopes) {
    const { hasSplitClasses, plainBases, family } = resolver.dialectOf(scope);
    const facts = resolver.factsOf(scope);
    if (hasSplitClasses && scope.name) for (const part of facts.classes) if (part.name === scope.name) scopes.add(part);
    isClosed &&= !scope.isOpen && !facts.hasErrors;
    // A part says nothing of the bases, which are given where the class is declared.
    const isDeclared = facts.bindings.some(({ body }) => body && body.name === scope.name);
    const whole: Use[] =
      isDeclared || !scope.name || family === 'lua'
        ? []
        : [{ kind: 'name', name: scope.name, scope: facts.top, path: scope.path, line: 1, column: 1, isType: true }];
    for (const base of [...scope.sources, ...whole]) {
      const container = resolver.containerOf(base, true);
      if (container.kind === 'instance') for (const one of container.classes) scopes.add(one);
      else isClosed &&= plainBases?.has(base.name) === true;
    }
  }
  return { scopes: [...scopes], isClosed };
}

export function lookUpInClasses(resolver: Resolver, classes: readonly LexicalScope[], use: Use): Referent {
  const dialect = resolver.dialectOf(use);
  const { family, isStatic, hasSplitClasses, universal } = dialect;
  const name = family === 'ruby' && use.name === 'new' && use.kind === 'member' ? 'initialize' : use.name;
  const isSuper = use.receiver?.kind === 'super';
  const own = isSuper ? [] : classes.flatMap(({ bindings }) => bindings.get(name) ?? []);
  // Where methods are overloaded, a base may have the one that is meant.
  const hasOverloads = dialect.hasImplicitSelf && family !== 'ruby';
  if (own.length > 0 && (!hasOverloads || !use.call) && name !== classes[0]?.name)
    return { kind: 'bindings', bindings: own };
  if (own.length === 0 && (universal.has(use.name) || (family === 'python' && /^__\w+__$/.test(name) && !isSuper)))
    return FOREIGN;

  const { scopes, isClosed } = listAncestry(resolver, classes);
  const searched = isSuper ? scopes.filter((scope) => !classes.includes(scope)) : scopes;
  const groups = searched
    .map((scope) => (scope.name === name ? [] : (scope.bindings.get(name) ?? [])))
    .filter((group) => group.length > 0);
  if (groups[0]) return { kind: 'bindings', bindings: hasOverloads || hasSplitClasses ? groups.flat() : groups[0] };
  if (/^__\w+__$/.test(name) || scopes.some((scope) => resolver.factsOf(scope).assumed.has(name))) return FOREIGN;

  const isSelf = use.kind === 'name' || use.receiver?.kind === 'self' || isSuper;
  let certainty: Certainty = isClosed ? 'certain' : 'open';
  // Elsewhere a member may be added by another part, an extension, a subclass or an assignment.
  const mayBeElsewhere =
    use.kind === 'member' ? resolver.factsOf(use).language !== 'java' : family === 'ruby' && !use.isType;
  let hasNamesakes = false;
  if (mayBeElsewhere) {
    const [owner = use] = classes;
    const among = family === 'go' ? scopes.flatMap(({ path }) => resolver.project.inFolder(folderOf(path))) : undefined;
    const accepts = ({ scope, kind }: Binding): boolean =>
      /class|object/.test(scope.kind) || (family === 'jvm' && kind === 'function');
    const { bindings, isComplete } = findDefinitions(resolver.project, name, {
      origin: owner.path,
      family,
      among: among && [...new Set(among)],
      accepts,
    });
    const parts = bindings.filter(({ scope }) => hasSplitClasses && searched.some((one) => one.name === scope.name));
    if (parts.length > 0)
      return family === 'go' || parts.length === 1 ? { kind: 'bindings', bindings: parts } : UNKNOWN;
    const isUnrelated = ({ scope, takesSelf }: Binding): boolean =>
      family === 'go' ||
      family === 'c' ||
      (family === 'csharp' ? !takesSelf : isSelf && scope.kind === 'class' && scope.sources.length === 0 && !isStatic);
    if (!isComplete || !bindings.every(isUnrelated)) return UNKNOWN;
    hasNamesakes = bindings.length > 0 && !isStatic && isClosed;
    if (hasNamesakes) certainty = 'possible';
    if (!isStatic && scopes.some((scope) => resolver.factsOf(scope).spelled.has(name))) certainty = 'open';
    // A library's trait or extension may add a method to any type, and a variable may hold a subclass.
    if (family === 'lua' || (!isSelf && family !== 'go' && family !== 'c')) certainty = weakest(certainty, 'likely');
  }
  return missing(certainty, {
    searched,
    hasNamesakes,
    owner: isSuper ? `the base of ${classes[0]?.name ?? 'this class'}` : classes[0]?.name,
  });
}
