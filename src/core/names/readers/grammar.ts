// The table that tells the reader how one grammar writes definitions, uses and calls.
import type { SyntaxNode } from '../../syntax/language';
import type { Binding, Parameter, LexicalScope } from '../facts';
import type { Reader } from './reader';

/** Picks children: `field`, `@type`, or `#index` among the named ones, which counts from the end if negative. */
export type Selector = string;

/** Sets hold node types, and records are keyed by them. */
export interface Grammar {
  /** Leaves that use a name. */
  names: Set<string>;
  /** Those of `names` that name a type. */
  types?: Set<string>;
  /** How the current object is written. */
  selves: Set<string>;
  /** Nodes that are not read at all. */
  ignored?: Set<string>;
  /** Children that look like uses and are none, such as labels. */
  labels?: Record<string, Selector>;
  /** These open a scope, and bind their `name` field outside it. */
  functions: Set<string>;
  /** Likewise. The selectors pick the lists of bases. */
  classes: Record<string, Selector[]>;
  blocks?: Set<string>;
  /** Children that are names or patterns to bind. */
  binds: Record<string, Selector>;
  /** Nodes to look through for the names that a pattern binds. */
  patterns?: Set<string>;
  /** Children that define a member of some object. */
  keys?: Record<string, Selector>;
  members: Record<string, [receiver: Selector, name: Selector]>;
  /** A call whose node is also in `members` is its own callee. */
  calls: Record<string, [callee: Selector, list: Selector]>;
  /** Nodes that stand for one child, such as a type with its arguments. */
  wrappers?: Record<string, Selector>;
  /** Arguments that spread, and those that have a name. */
  spreads?: Set<string>;
  keywordOf?(argument: SyntaxNode): SyntaxNode | undefined;
  parametersOf(definition: SyntaxNode): Parameter[] | undefined;
  /** Matches the text before a method's name if the method must exist in a base. */
  overrides?: RegExp;
  /** Reads what the tables cannot describe. True means that the node and its children are dealt with. */
  read?(node: SyntaxNode, type: string, scope: LexicalScope, reader: Reader): boolean | undefined;
  /** Completes a function or class that the tables have read. */
  refine?(node: SyntaxNode, inner: LexicalScope, binding: Binding | undefined, reader: Reader): void;
}

export function selectAll(node: SyntaxNode, selector: Selector): SyntaxNode[] {
  if (selector.startsWith('@')) return node.namedChildren.filter(({ type }) => type === selector.slice(1));
  if (!selector.startsWith('#')) return node.childrenForFieldName(selector).filter(({ isNamed }) => isNamed);
  const child = partsOf(node).at(Number(selector.slice(1)));
  return child ? [child] : [];
}

export const selectNode = (node: SyntaxNode | undefined, selector: Selector): SyntaxNode | undefined =>
  node && (/^[@#]/.test(selector) ? selectAll(node, selector)[0] : (node.childForFieldName(selector) ?? undefined));

/** The named children, without comments. */
export const partsOf = (node: SyntaxNode | undefined): SyntaxNode[] =>
  node?.namedChildren.filter(({ type }) => !type.endsWith('comment')) ?? [];

export const hasToken = (node: SyntaxNode, token: string): boolean => node.children.some(({ type }) => type === token);

export const textBefore = (node: SyntaxNode, inner: SyntaxNode): string =>
  node.text.slice(0, inner.startIndex - node.startIndex);

export const parameter = (name = '', kind: Parameter['kind'] = 'positional', isOptional = false): Parameter => ({
  name,
  kind,
  isOptional: isOptional || kind === 'rest' || kind === 'keywords',
});

/** A table in which each of the node types has the same entry. */
export const eachType = <T>(types: string, entry: T): Record<string, T> =>
  Object.fromEntries(types.split(/\s+/).map((type) => [type, entry]));
