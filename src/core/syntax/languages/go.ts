// Reads Go's methods, which belong to their receiver's type.
import { namedBy, type Reading, type SyntaxNode } from '../language';

export function readGo(node: SyntaxNode): Reading | undefined {
  if (node.type !== 'method_declaration') return undefined;
  const owner = node.childForFieldName('receiver')?.descendantsOfType(['type_identifier'])[0]?.text;
  return namedBy(node.childForFieldName('name'), { owner });
}
