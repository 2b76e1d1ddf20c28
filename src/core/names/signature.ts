// Tells whether a call fits the functions that it may mean.
import { plural } from '../text/wording';
import type { Binding, CallShape, Parameter, Use } from './facts';
import { lookUpInClasses } from './members';
import { WHOLE_EXPORT } from './readers/javascript-modules';
import type { Resolver } from './resolver';
import type { Referent } from './target';

export interface Misfit {
  callee: Binding;
  /** What is wrong. It may name parameters. */
  detail: string;
}

function describeMisfit(parameters: readonly Parameter[], { positional, keywords }: CallShape): string | undefined {
  const slots = parameters.filter(({ kind }) => kind === 'positional');
  const has = (kind: Parameter['kind']): boolean => parameters.some((one) => one.kind === kind);
  if (positional > slots.length && !has('rest'))
    return `it takes ${slots.some(({ isOptional }) => isOptional) ? 'at most ' : ''}${plural(slots.length, 'argument')}, and is given ${positional}`;
  const unknown = keywords.find((keyword) => !parameters.some(({ name }) => name === keyword));
  if (unknown && !has('keywords')) return `it has no parameter ${unknown}`;
  const filled = slots.slice(0, positional);
  const lacking = parameters.filter((one) => !one.isOptional && !filled.includes(one) && !keywords.includes(one.name));
  return lacking.length > 0 ? `it lacks ${lacking.map(({ name }) => name || 'an argument').join(', ')}` : undefined;
}

/** The functions that a call of `target` runs: for a class, its constructors. */
export function calleesOf(resolver: Resolver, target: Referent, use: Use): Binding[] {
  const { constructorName, family } = resolver.dialectOf(use);
  if (target.kind === 'module' && family === 'js' && use.kind === 'name') {
    const whole = resolver.project.facts(target.paths)[0]?.exported.bindings.get(WHOLE_EXPORT)?.[0]?.target;
    return whole ? calleesOf(resolver, resolver.resolve(whole), whole) : [];
  }
  if (target.kind !== 'bindings') return [];
  return target.bindings.flatMap((binding) => {
    if (binding.body?.kind !== 'class') return binding;
    const constructors = binding.body.bindings.get(constructorName ?? binding.name);
    // A record or a primary constructor declares one more, and a struct needs none.
    return constructors && (constructorName || !binding.body.isOpen) ? constructors : binding;
  });
}

/** The ways in which a call may line up with the parameters: with or without the object, and a hash for keywords. */
function readingsOf(resolver: Resolver, callee: Binding, use: Use, call: CallShape): CallShape[] {
  const { family } = resolver.dialectOf(use);
  if (
    family === 'ruby' &&
    call.keywords.length > 0 &&
    !callee.parameters?.some(({ kind }) => kind.startsWith('keyword'))
  )
    return [{ ...call, positional: call.positional + 1, keywords: [] }];
  if (!callee.takesSelf) return [call];
  const withObject = { ...call, positional: call.positional + 1 };
  if (callee.name !== use.name || use.receiver?.kind === 'super') return [withObject];
  const isOnObject =
    use.receiver && family !== 'lua' && !/(^|[.:])[A-Z]\w*$|^cls$|^type\(|__class__$|>$/.test(use.receiverText ?? '');
  return isOnObject ? [withObject] : [call, withObject];
}

/** Undefined if the call fits any of them, or if that cannot be told. */
export function findMisfit(resolver: Resolver, callees: readonly Binding[], use: Use): Misfit | undefined {
  const { call } = use;
  if (!call || call.hasSpread) return undefined;
  const { language } = resolver.factsOf(use);
  const details = callees.flatMap((callee) => {
    const { parameters } = callee;
    // In C, `f()` leaves the parameters unsaid. In Go, `f(g())` may pass several results.
    const isUnsaid = (language === 'c' && parameters?.length === 0) || (language === 'go' && call.hasLoneCall);
    return parameters && !isUnsaid
      ? readingsOf(resolver, callee, use, call).map((one) => describeMisfit(parameters, one))
      : [undefined];
  });
  const [[callee], [detail]] = [callees, details];
  if (!callee || !detail || details.includes(undefined)) return undefined;
  return { callee, detail };
}

/** Whether a base that is not in the repository may have another overload of the method. */
export function mayBeOverloaded(resolver: Resolver, { scope }: Binding, use: Use): boolean {
  const { hasImplicitSelf, family } = resolver.dialectOf(use);
  if (scope.kind !== 'class' || !hasImplicitSelf || family === 'ruby' || scope.name === use.name) return false;
  const other = lookUpInClasses(resolver, [scope], { ...use, kind: 'name', name: '', receiver: undefined });
  return other.kind !== 'missing' || other.certainty !== 'certain' || resolver.dialectOf(use).universal.has(use.name);
}
