// Reads Java's fields.
import { namedBy, type Reading, type SyntaxNode } from '../language';

export function readJava(node: SyntaxNode): Reading | undefined {
  if (node.type !== 'field_declaration' && node.type !== 'constant_declaration') return undefined;
  return namedBy(node.childForFieldName('declarator')?.childForFieldName('name'));
}
