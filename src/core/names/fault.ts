// What the names gate has against a use, before it is put into words.
import type { Binding, Use } from './facts';
import type { Misfit } from './signature';
import type { Resolver } from './resolver';
import type { Missing } from './target';
import { wordPattern } from './words';

/** `slip` is a doubt only if the name is a letter or two from a real one. */
export type Level = 'finding' | 'doubt' | 'slip';

export type NameFault = { use: Use; level: Level } & (
  | { kind: 'undefined'; missing?: Missing }
  | { kind: 'removed'; from: string; binding?: Binding }
  | { kind: 'misfit'; misfit: Misfit }
);

/** The repository on both sides of a change. */
export interface ResolverPair {
  before: Resolver;
  after: Resolver;
  /** The changed files that have a parser. */
  changed: readonly string[];
}

/** A name of several words is seldom shared with a library by chance. */
export const isCompound = (name: string): boolean => /[a-z\d][A-Z]|[a-zA-Z\d]_[a-zA-Z]/.test(name);

/** Whether the repository had the word before, or the change may define it in some way. */
export function isKnownWord({ before, after, changed }: ResolverPair, { name }: Use): boolean {
  const isDefined = after.project
    .facts(changed)
    .some(
      ({ assumed, spelled, bindings }) =>
        assumed.has(name) || spelled.has(name) || bindings.some((one) => one.name === name && !one.target),
    );
  const word = wordPattern(name);
  if (isDefined || before.project.files(changed).some(({ text }) => word.test(text))) return true;
  return before.project.holders(name).some((holder) => !/\.(md|rst|txt|adoc)$/i.test(holder));
}
