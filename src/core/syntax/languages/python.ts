// Reads Python's variables and docstrings.
import { namedBy, type Reading, type SyntaxNode } from '../language';

export function readPython(node: SyntaxNode): Reading | undefined {
  if (node.type !== 'assignment' && node.type !== 'type_alias_statement') return undefined;
  const left = node.childForFieldName('left');
  const name = left?.type === 'type' ? left.descendantsOfType(['identifier'])[0] : left;
  return name?.type === 'identifier' ? namedBy(name, { isVariable: true }) : undefined;
}

/** Every string that stands as a statement, which takes in the docstrings of attributes. */
export const pythonDocstrings = (root: SyntaxNode): SyntaxNode[] =>
  root
    .descendantsOfType(['expression_statement'])
    .filter(({ children }) => children.length === 1 && children[0]?.type === 'string');
