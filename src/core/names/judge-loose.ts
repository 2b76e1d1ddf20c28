// The rules for a member of an object whose class is unknown. They go by the member's name alone.
import { isTestFile } from '../locate/roles';
import type { Binding, Use } from './facts';
import { isCompound, isKnownWord, type NameFault, type Level, type ResolverPair } from './fault';
import { findDefinitions, mapTogether } from './project';
import type { Resolver } from './resolver';
import { findMisfit } from './signature';
import type { SuspectUse } from './suspects';
import { wordPattern } from './words';

const MOST_SIBLINGS = 3;

function findMembers(resolver: Resolver, use: Use, name = use.name): ReturnType<typeof findDefinitions> {
  const accepts = ({ scope, target }: Binding): boolean =>
    scope.kind !== 'function' && scope.kind !== 'block' && !target;
  return findDefinitions(resolver.project, name, { origin: use.path, family: resolver.dialectOf(use).family, accepts });
}

/** The other methods that the file calls, or called, on the same receiver. */
function listSiblings({ before, after }: ResolverPair, use: Use): string[] {
  const uses = [before, after].flatMap(({ project }) => project.facts([use.path])).flatMap((facts) => facts.uses);
  const siblings = uses.filter(
    ({ call, receiverText, name }) => call && receiverText && receiverText === use.receiverText && name !== use.name,
  );
  return [...new Set(siblings.map(({ name }) => name))];
}

/** A receiver is the repository's own if the other methods that are called on it are all defined there. */
function isOwnedBy(sides: ResolverPair, use: Use, siblings: readonly string[]): boolean {
  const { methods, universal } = sides.after.dialectOf(use);
  const telling = siblings
    .filter((name) => !methods.has(name) && !universal.has(name))
    .sort((a, b) => b.length - a.length);
  const isDefined = (name: string): boolean =>
    findMembers(sides.after, use, name).bindings.some(
      ({ path, scope, kind }) =>
        kind === 'function' && scope.sources.length === 0 && path !== use.path && !isTestFile(path),
    );
  return telling.some(isCompound) && mapTogether(telling.slice(0, MOST_SIBLINGS), isDefined).every(Boolean);
}

function judgeUnheardOf(sides: ResolverPair, use: Use, isForeign: boolean): NameFault | undefined {
  if (isKnownWord(sides, use)) return undefined;
  const { isStatic, family } = sides.after.dialectOf(use);
  const siblings = isForeign || use.receiver?.kind === 'super' ? [] : listSiblings(sides, use);
  // A type of the repository may get methods from a library's traits and interfaces, which a compiler would see.
  const level = !isOwnedBy(sides, use, siblings) ? 'slip' : isStatic || family === 'jvm' ? 'doubt' : 'finding';
  return { kind: 'undefined', use, level };
}

/** How surely `use` meant a member that the change altered, given that the repository has no namesake. */
function levelOfMatch({ after }: ResolverPair, use: Use, { scope, name }: Binding): Level | undefined {
  const text = after.project.files([use.path])[0]?.text ?? '';
  const namesClass = scope.name !== undefined && wordPattern(scope.name).test(text);
  const signs = [
    isCompound(name),
    namesClass,
    use.call !== undefined || after.dialectOf(use).isStatic,
    scope.sources.length === 0,
  ];
  const count = signs.filter(Boolean).length;
  return count > 2 && signs[2] && signs[3] ? 'finding' : count > 2 || (signs[2] && signs[3]) ? 'doubt' : undefined;
}

function judgeAltered(sides: ResolverPair, { use, alterations, earlier }: SuspectUse): NameFault | undefined {
  const { binding } =
    alterations.find(
      (one) => one.binding?.name === use.name && one.word && /class|object/.test(one.binding.scope.kind),
    ) ?? {};
  const level = binding && levelOfMatch(sides, use, binding);
  // What a test defines may only imitate a dependency.
  if (!binding || !level || (isTestFile(binding.path) && binding.scope.kind === 'object')) return undefined;
  const { bindings, isComplete } = findMembers(sides.after, use);
  if (!isComplete) return undefined;
  if (bindings.length === 0) {
    const isSpelled = sides.after.project
      .facts(sides.changed)
      .some(({ assumed, spelled }) => assumed.has(use.name) || spelled.has(use.name));
    return { kind: 'removed', use, level: isSpelled ? 'doubt' : level, from: binding.path, binding };
  }
  const misfit = findMisfit(sides.after, bindings, use);
  const wasWrong = earlier.some((one) => findMisfit(sides.before, [binding], one));
  return misfit && !wasWrong ? { kind: 'misfit', use, level, misfit } : undefined;
}

/** A new call of a method that only the changed files define. */
function judgeNewCall(sides: ResolverPair, use: Use): NameFault | undefined {
  const own = sides.after.project
    .facts(sides.changed)
    .flatMap(({ bindings }) => bindings.filter(({ name, scope }) => name === use.name && scope.kind === 'class'));
  if (!isCompound(use.name) || !findMisfit(sides.after, own, use)) return undefined;
  const { bindings, isComplete } = findMembers(sides.after, use);
  const misfit = isComplete ? findMisfit(sides.after, bindings, use) : undefined;
  return misfit && { kind: 'misfit', use, level: 'doubt', misfit };
}

export function judgeLooseMember(sides: ResolverPair, suspect: SuspectUse, isForeign: boolean): NameFault | undefined {
  const { use, isNew, earlier } = suspect;
  const { methods, universal } = sides.after.dialectOf(use);
  if (methods.has(use.name) || universal.has(use.name)) return undefined;
  const fault = isForeign ? undefined : judgeAltered(sides, suspect);
  if (fault || !isNew || !use.call || earlier.length > 0) return fault;
  return judgeUnheardOf(sides, use, isForeign) ?? (isForeign ? undefined : judgeNewCall(sides, use));
}
