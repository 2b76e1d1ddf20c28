// Reads PHP's namespaces, properties and constants.
import { childOfType, namedBy, type Reading, type SyntaxNode } from '../language';

export function readPhp(node: SyntaxNode): Reading | undefined {
  if (node.type === 'const_declaration') return namedBy(childOfType(node, 'const_element')?.namedChildren[0]);
  if (node.type === 'property_declaration') {
    return namedBy(childOfType(node, 'property_element')?.childForFieldName('name')?.namedChildren[0]);
  }
  const body = node.type === 'namespace_definition' && node.childForFieldName('body');
  if (!body) return undefined;
  const name = node.childForFieldName('name');
  return namedBy(name, { name: name?.text.replaceAll('\\', '.'), body }) ?? { kind: 'group', nodes: [body] };
}
