// Reads Haskell's bindings, classes and instances.
import { namedBy, type Reading, type SyntaxNode } from '../language';

const BINDINGS = ['signature', 'function', 'bind', 'equation'];
const PRAGMA =
  /^\{-#\s*(?:INLINE|NOINLINE|INLINABLE|INLINEABLE|SPECIALI[SZ]E|DEPRECATED)\s+(?:\[.*?\]\s*)?\(?([^\s)]+)/;

function boundName(node: SyntaxNode): SyntaxNode | null | undefined {
  const [first] = node.namedChildren;
  if (first?.type === 'infix') return first.childForFieldName('operator');
  if (first?.type === 'binding_list') return first.namedChildren[0];
  const synonym = node.childForFieldName('synonym');
  return node.childForFieldName('name') ?? synonym?.descendantsOfType(['constructor'])[0];
}

export function readHaskell(node: SyntaxNode): Reading | undefined {
  if (BINDINGS.includes(node.type)) {
    const at = boundName(node);
    return namedBy(at, { name: at?.text.replace(/^[(`]\s*|\s*[)`]$/g, '') });
  }
  if (node.type === 'pragma') {
    const name = PRAGMA.exec(node.text)?.[1];
    return name ? namedBy(node, { name, secondary: true }) : undefined;
  }
  if (node.type !== 'class' && node.type !== 'instance') return undefined;
  const body = node.childForFieldName('declarations');
  const name = node.childForFieldName('name');
  if (node.type === 'class') return namedBy(name, { body });
  // As with a Rust `impl`, the methods of an instance go by the name of its type.
  const type = node.childForFieldName('patterns')?.descendantsOfType(['name'])[0];
  return namedBy(type ?? name, { body, secondary: true });
}
