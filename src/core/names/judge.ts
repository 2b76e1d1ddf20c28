// The rules for a use whose meaning can be looked up. A fault that was there before the change does not count.
import { familyOf, weakest } from './dialects';
import { rootOf, type Binding, type Use } from './facts';
import { isKnownWord, type NameFault, type Level, type ResolverPair } from './fault';
import { judgeLooseMember } from './judge-loose';
import { byNearness } from './project';
import { bindingsInScope, type Resolver } from './resolver';
import { calleesOf, findMisfit, mayBeOverloaded, type Misfit } from './signature';
import type { SuspectUse } from './suspects';
import type { Missing } from './target';
import { escapeRegExp } from './words';

const MOST_IMPORTERS = 30;

/** A package that other files import, or that a lock file lists, is installed somehow. */
function isInUse({ project }: Resolver, name: string, origin: string): boolean {
  const holders = byNearness(project.holders(name), origin);
  if (holders.some((path) => /(poetry|uv|pdm|Pipfile)\.lock$/.test(path))) return true;
  const importing = new RegExp(`\\b(import|from|require)[ ('"]+(static )?${escapeRegExp(name)}\\b`);
  const code = holders.filter((path) => familyOf(path) === familyOf(origin)).slice(0, MOST_IMPORTERS);
  return project.files(code).some(({ text }) => importing.test(text));
}

/** A file that bound no name and used unknown ones, such as a tool's configuration, gets its names from its host. */
function isHosted({ before }: ResolverPair, path: string): boolean {
  const [facts] = before.project.facts([path]);
  const first = facts?.bindings.length === 0 ? facts.uses.find(({ kind }) => kind === 'name') : undefined;
  return first !== undefined && before.lookUp(first).kind === 'missing';
}

function levelOfNew(sides: ResolverPair, use: Use, missing: Missing): Level | undefined {
  const isUnsure = sides.after.factsOf(use).hasErrors || isHosted(sides, use.path);
  const certainty = weakest(missing.certainty, isUnsure ? 'possible' : 'certain');
  if (certainty === 'certain') return 'finding';
  if (use.kind === 'module') {
    if (missing.manifest && isInUse(sides.before, missing.owner ?? use.name, use.path)) return undefined;
    return certainty === 'likely' ? 'finding' : 'doubt';
  }
  if (missing.hasNamesakes) return 'doubt';
  if (isKnownWord(sides, use)) return undefined;
  return ({ likely: 'finding', possible: 'doubt', open: 'slip' } as const)[certainty];
}

function judgeMissing(
  sides: ResolverPair,
  { use, isNew, earlier, alterations }: SuspectUse,
  missing: Missing,
): NameFault | undefined {
  if (use.isLoose && (use.kind === 'module' || use.receiver?.kind === 'module')) return undefined;
  const [altered] = alterations;
  const was = earlier.map((one) => sides.before.lookUp(one));
  if (was.some(({ kind }) => kind === 'missing')) return undefined;
  const had = was.flatMap((target) => (target.kind === 'bindings' ? target.bindings : []));
  const lost =
    alterations.find(({ binding }) => binding && had.includes(binding)) ??
    (was.some(({ kind }) => kind === 'module') ? altered : undefined);
  if (lost) {
    // A base or a wildcard import that is not in the repository may now provide it.
    const mayBeProvided =
      missing.certainty === 'open' && (use.kind !== 'name' || sides.after.dialectOf(use).certaintyOf(use) !== 'open');
    return {
      kind: 'removed',
      use,
      level: mayBeProvided || use.isLoose ? 'doubt' : 'finding',
      from: lost.path,
      binding: lost.binding,
    };
  }
  const level = isNew ? levelOfNew(sides, use, use.isLoose ? { ...missing, certainty: 'open' } : missing) : undefined;
  return level && { kind: 'undefined', use, level, missing };
}

function misfitOf(resolver: Resolver, use: Use): Misfit | undefined {
  const misfit = findMisfit(resolver, calleesOf(resolver, resolver.resolve(use), use), use);
  return misfit && !mayBeOverloaded(resolver, misfit.callee, use) ? misfit : undefined;
}

function judgeCall({ before, after }: ResolverPair, { use, earlier, alterations }: SuspectUse): NameFault | undefined {
  const misfit = use.call && misfitOf(after, use);
  if (!misfit || earlier.some((one) => misfitOf(before, one))) return undefined;
  const lineAbove = after.project.files([use.path])[0]?.text.split('\n')[use.line - 2] ?? '';
  if (/@ts-expect-error|\braises\(TypeError/i.test(lineAbove)) return undefined;
  const { isLenient, isStatic, family } = after.dialectOf(use);
  const isAltered = alterations.some(({ path, binding }) => path === misfit.callee.path && binding?.parameters);
  // An extension or a library may have an overload, and a variable may hold a subclass.
  const isOnValue = use.receiver && use.receiver.kind !== 'self' && misfit.callee.scope.kind === 'class';
  const isUnsure =
    (isLenient && !/\.[cm]?tsx?$/.test(use.path)) ||
    (isOnValue && (family === 'csharp' || (family === 'jvm' && !isStatic)));
  return { kind: 'misfit', use, misfit, level: isUnsure && !isAltered ? 'doubt' : 'finding' };
}

/** In C, a prototype stays in its header when the function is gone. */
function judgePrototypes({ use, alterations }: SuspectUse, bindings: readonly Binding[]): NameFault | undefined {
  const lost = alterations.find(({ binding }) => binding?.isPrototype === false);
  const isGone = lost && bindings.every(({ isPrototype, scope }) => isPrototype && scope.kind === 'module');
  return isGone ? { kind: 'removed', use, level: 'finding', from: lost.path, binding: lost.binding } : undefined;
}

/** A member of a module or variable is as local as that is. */
function isLocal(resolver: Resolver, use: Use): boolean {
  const bindings = bindingsInScope(rootOf(use), resolver.dialectOf(use)) ?? [];
  return bindings.some(({ scope }) => scope.parent !== undefined);
}

export function judgeSuspect(sides: ResolverPair, suspect: SuspectUse): NameFault | undefined {
  const { use, alterations, earlier } = suspect;
  // A name that the file already used in this way needs no looking up, unless the change altered it.
  const isFamiliar = (one: Use): boolean =>
    JSON.stringify(one.call) === JSON.stringify(use.call) && !isLocal(sides.before, one);
  if (alterations.length === 0 && use.receiver?.kind !== 'self' && earlier.some(isFamiliar)) return undefined;
  const target = sides.after.lookUp(use);
  if (target.kind === 'missing') return judgeMissing(sides, suspect, target);
  if (target.kind === 'bindings') return judgePrototypes(suspect, target.bindings) ?? judgeCall(sides, suspect);
  return use.kind === 'member' && target.kind !== 'module'
    ? judgeLooseMember(sides, suspect, target.kind === 'foreign')
    : undefined;
}
