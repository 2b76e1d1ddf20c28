// Reads Rust's `impl` blocks and module declarations.
import { namedBy, type Reading, type SyntaxNode } from '../language';

export function readRust(node: SyntaxNode): Reading | undefined {
  const body = node.childForFieldName('body');
  if (node.type === 'mod_item' && !body) return { kind: 'import' };
  if (node.type !== 'impl_item') return undefined;
  const type = node.childForFieldName('type');
  return namedBy(type?.descendantsOfType(['type_identifier'])[0] ?? type, { body, secondary: true });
}
