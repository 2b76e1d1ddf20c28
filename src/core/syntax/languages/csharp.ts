// Reads the C# members that have no `name` field: fields, operators, indexers and finalizers.
import { childOfType, namedBy, type Reading, type SyntaxNode } from '../language';

export function readCSharp(node: SyntaxNode): Reading | undefined {
  const field = (name: string): SyntaxNode | null => node.childForFieldName(name);
  switch (node.type) {
    case 'field_declaration':
    case 'event_field_declaration': {
      const declarator = childOfType(childOfType(node, 'variable_declaration'), 'variable_declarator');
      return namedBy(declarator?.childForFieldName('name'));
    }
    case 'operator_declaration':
      return namedBy(field('operator'), { name: `operator${field('operator')?.text}` });
    case 'conversion_operator_declaration':
      return namedBy(field('type'), { name: `operator ${field('type')?.text}` });
    case 'indexer_declaration':
      return namedBy(childOfType(node, 'this'));
    case 'destructor_declaration':
      return namedBy(field('name'), { name: `~${field('name')?.text}` });
    default:
      return undefined;
  }
}
