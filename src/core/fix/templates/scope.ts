// Reads the names that a template may put into a function.
import type { SyntaxNode } from '../../syntax/language';

export interface Scope {
  /** What the function takes or assigns. */
  variables: Set<string>;
  /** The names after a dot that it uses and does not call. */
  members: Set<string>;
  /** The same with their objects, such as `self.width`. */
  paths: Set<string>;
  /** The variables and paths that it tests for truth. */
  flags: Set<string>;
  returnsValue: boolean;
}

export const NO_SCOPE: Scope = {
  variables: new Set(),
  members: new Set(),
  paths: new Set(),
  flags: new Set(),
  returnsValue: true,
};

export const MEMBER = /^(attribute|member_expression|field_expression|selector_expression|field_access)$/;
const NAMES = ['identifier', 'property_identifier', 'field_identifier'];

export const isField = (node: SyntaxNode, ...fields: string[]): boolean =>
  fields.some((field) => node.parent?.childForFieldName(field)?.id === node.id);

export const isCallee = (node: SyntaxNode | null): boolean => !!node && isField(node, 'function');

export const isMemberName = (node: SyntaxNode): boolean => isField(node, 'attribute', 'property', 'field');

/** A whole variable or path. */
export const isValue = (node: SyntaxNode, { variables, paths }: Pick<Scope, 'variables' | 'paths'>): boolean =>
  (MEMBER.test(node.type) ? paths : variables).has(node.text) &&
  (MEMBER.test(node.type) || node.type === 'identifier') &&
  !isMemberName(node) &&
  !isField(node, 'function', 'object', 'name');

export const valuesIn = (node: SyntaxNode, scope: Pick<Scope, 'variables' | 'paths'>): SyntaxNode[] =>
  node
    .descendantsOfType(NAMES)
    .flatMap((name) => (isMemberName(name) ? (name.parent ?? []) : name))
    .filter((value) => isValue(value, scope));

function isTested(node: SyntaxNode): boolean {
  const { parent } = node;
  if (!parent) return false;
  const isLogical = parent.children.some(({ type }) => /^(and|or|not|&&|\|\||!)$/.test(type));
  return isLogical || isField(node, 'condition') || (parent.type === 'parenthesized_expression' && isTested(parent));
}

const textsOf = (nodes: readonly SyntaxNode[]): Set<string> => new Set(nodes.map(({ text }) => text));

export function scopeOf(definition: SyntaxNode): Scope {
  const isBound = (node: SyntaxNode): boolean =>
    /parameter|pattern|expression_list/.test(node.parent?.type ?? '') ||
    (/assignment|declara|^for/.test(node.parent?.type ?? '') && isField(node, 'left', 'name', 'pattern'));
  const names = definition.descendantsOfType(NAMES);
  const members = names.filter((node) => isMemberName(node) && !isCallee(node.parent));
  const variables = textsOf(names.filter((node) => isBound(node) && node.parent?.id !== definition.id));
  const paths = textsOf(members.flatMap(({ parent }) => (parent && /^[\w$.]+$/.test(parent.text) ? parent : [])));
  return {
    variables,
    members: textsOf(members),
    paths,
    flags: textsOf(valuesIn(definition, { variables, paths }).filter(isTested)),
    returnsValue: definition.descendantsOfType(['return_statement']).some(({ namedChildren }) => namedChildren[0]),
  };
}
