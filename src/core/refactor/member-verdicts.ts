// Decides whether `x.name` means one given definition, where name resolution cannot tell what `x` is.
import { rootOf, type Binding, type Use } from '../names/facts';
import { UNKNOWN, type Referent } from '../names/target';
import { isMember } from './definitions';
import { ACCESS, isDistinctive, type References, type UseVerdict } from './references';
import { fileOfModule, type ThoroughResolver } from './resolver';
import type { Site } from './sites';
import { moduleWordOf } from './specifiers';

export const isQualified = ({ source, offset }: Site): boolean =>
  ACCESS.test(source.text.slice(Math.max(0, offset - 80), offset));

/** For a place that only a namesake could also claim. */
export function judgeBySoleness(
  { dialect, namesakes, hidden, isMember: isOursMember }: References,
  site: Site,
): UseVerdict {
  // In plain C, a member stands after `.` or `->`, and nothing else does.
  const isPlainC = dialect.family === 'c' && !/\.(cc|cpp|cxx|hh|hpp)$/.test(site.path);
  const isAccess = isQualified(site);
  if (isPlainC && isAccess !== isOursMember) return isAccess || namesakes.length > 0 ? 'other' : 'ambiguous';
  const isRival = (one: Binding): boolean =>
    (one.path === site.path || !hidden.has(one)) && (!isPlainC || isMember(one) === isAccess);
  return namesakes.some(isRival) ? 'ambiguous' : 'ours';
}

/** The file hands one of these modules around as a value, so that any variable may hold it. */
function letsModuleEscape({ resolver }: References, { facts, source }: Site, homes: readonly string[]): boolean {
  const receivers = new Set(facts?.uses.map((use) => use.receiver));
  const isModule = (use: Use): boolean =>
    use.kind === 'module'
      ? /\bimport\(\s*.$/.test(source.before(source.offsetOf(use)))
      : use.kind === 'name' && facts?.top.bindings.get(use.name)?.[0]?.target?.kind === 'module';
  const isOpened = (use: Use): boolean =>
    receivers.has(use) || /^\s*[.,[]/.test(source.after(source.offsetOf(use) + use.name.length));
  return (facts?.uses ?? []).some(
    (use) => isModule(use) && !isOpened(use) && homes.includes(fileOfModule(resolver.resolve(use)) ?? ''),
  );
}

/** For a top-level definition in Python or JavaScript. */
function judgeModuleMember(references: References, { receiver }: Use, site: Site): UseVerdict {
  const { resolver, ours, namesakes, dialect, name, declarations } = references;
  const homes = [...ours].filter(({ scope }) => scope.kind === 'module').map(({ path }) => path);
  const home = declarations[0].site.path;
  const target = receiver ? resolver.resolve(receiver) : UNKNOWN;
  if (target.kind === 'module') return target.paths.some((path) => homes.includes(path)) ? 'ambiguous' : 'other';
  const isNamedLikeModule = receiver?.name === moduleWordOf(home) && namesakes.length === 0;
  // In `module.exports = { a() { this.b() }, b }`, `this` is the module.
  const isExportsObject =
    receiver?.kind === 'self' &&
    site.path === home &&
    target.kind !== 'instance' &&
    /\bmodule\.exports\b/.test(site.source.text);
  if (isNamedLikeModule || isExportsObject || letsModuleEscape(references, site, homes)) return 'ambiguous';
  return namesakes.some(isMember) || dialect.methods.has(name) || !isDistinctive(name) ? 'other' : 'doubtful';
}

function judgeForTopLevel(references: References, use: Use, site: Site, target: Referent): UseVerdict {
  const { family } = references.dialect;
  const [{ binding }] = references.declarations;
  if (family === 'js' || family === 'python')
    return target.kind === 'foreign' ? 'other' : judgeModuleMember(references, use, site);
  const { namespace } = references.resolver.factsOf(binding);
  if (namespace && namespace === (use.receiver?.kind === 'module' ? use.receiver.name : use.receiverText))
    return 'ours';
  // The key in a Go literal is a field, unless it is a constant in a map.
  if (family === 'go' && binding.kind !== 'variable') return 'other';
  if (isQualified(site) && (/^(go|c|rust)$/.test(family) || site.facts?.language === 'java')) return 'other';
  return target.kind === 'foreign' && family !== 'php' && use.receiverText !== 'crate'
    ? 'other'
    : judgeBySoleness(references, site);
}

const startsInLibrary = (resolver: ThoroughResolver, use: Use): boolean =>
  resolver.resolve(rootOf(use)).kind === 'foreign';

/** The receiver is declared with a library's type, or is given by a call of a library. */
function comesFromLibrary(resolver: ThoroughResolver, receiver: Use): boolean {
  const target = resolver.resolve(receiver);
  if (target.kind !== 'bindings') return receiver.kind !== 'module' && startsInLibrary(resolver, receiver);
  const isConcrete = ({ name }: Use): boolean =>
    /^\p{Lu}/u.test(name) && !/^(Any|Optional|Self|Mock|MagicMock)$/.test(name);
  return target.bindings.some(({ type }) => type && isConcrete(type) && resolver.resolve(type).kind === 'foreign');
}

/** The file imports a library, whose objects may have a member of this name, and never speaks of our class. */
function favoursLibrary({ resolver, ours }: References, { source, facts, path }: Site): boolean {
  const text = source.text.toLowerCase();
  const isNear = [...ours].some(
    ({ scope }) => scope.path === path || (scope.name && text.includes(scope.name.toLowerCase())),
  );
  return !isNear && (facts?.uses ?? []).some((use) => use.kind === 'module' && resolver.lookUp(use).kind !== 'module');
}

export function judgeMember(references: References, use: Use, site: Site, target: Referent): UseVerdict {
  const { resolver, dialect, name, ours, namesakes } = references;
  const { receiver } = use;
  if (!references.isMember) return references.isTopLevel ? judgeForTopLevel(references, use, site, target) : 'other';
  const container = receiver ? resolver.containerOf(receiver) : UNKNOWN;
  const isLibrary =
    container.kind === 'foreign' &&
    receiver &&
    receiver.kind !== 'module' &&
    !receiver.call &&
    startsInLibrary(resolver, receiver);
  const isOtherClass = container.kind === 'instance' && target.kind !== 'unknown' && site.facts?.language === 'java';
  const fits = (binding: Binding): boolean => isMember(binding) && references.fits(binding, use, site);
  if (container.kind === 'module' || isLibrary || isOtherClass || ![...ours].some(fits)) return 'other';
  if (references.isOutOfReach(site.path)) return 'other';
  const isRival = (one: Binding): boolean => fits(one) && (one.path === site.path || !references.hidden.has(one));
  if (namesakes.some(isRival) || dialect.methods.has(name) || dialect.universal.has(name)) return 'ambiguous';
  if (receiver && comesFromLibrary(resolver, receiver)) return 'ambiguous';
  return !isDistinctive(name) && favoursLibrary(references, site) ? 'ambiguous' : 'ours';
}
