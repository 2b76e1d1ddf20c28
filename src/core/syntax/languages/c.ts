// Reads the declarations of C and C++.
import { namedBy, type DefinitionReading, type Reading, type SyntaxNode } from '../language';

const TYPES = ['struct_specifier', 'class_specifier', 'union_specifier', 'enum_specifier'];
const DECLARATIONS = ['function_definition', 'declaration', 'field_declaration', 'type_definition'];

/** Splits `a::B<T>::f` into the owner `a.B` and the name `f`. */
function qualified(at: SyntaxNode | null, rest: Partial<DefinitionReading>): DefinitionReading | undefined {
  const scopes: string[] = [];
  let inner = at;
  while (inner?.type === 'qualified_identifier') {
    scopes.push(inner.childForFieldName('scope')?.text.replace(/<.*/s, '') ?? '');
    inner = inner.childForFieldName('name');
  }
  if (inner?.type.startsWith('template_')) inner = inner.childForFieldName('name');
  const name = inner?.type === 'operator_cast' ? inner.text.replace(/\s*\(.*/s, '') : inner?.text;
  return namedBy(inner, { name, owner: scopes.filter(Boolean).join('.') || undefined, ...rest });
}

/** C wraps a name in one declarator for each `*`, `()`, `[]` and `=`. Outermost first. */
function declaratorsOf(node: SyntaxNode): SyntaxNode[] {
  const chain: SyntaxNode[] = [];
  let next: SyntaxNode | null | undefined = node.childForFieldName('declarator');
  while (next) {
    chain.push(next);
    if (!next.type.endsWith('_declarator')) break;
    next = next.childForFieldName('declarator') ?? next.namedChildren.at(-1);
  }
  return chain;
}

function readDeclaration(node: SyntaxNode): Reading | undefined {
  const chain = declaratorsOf(node);
  const type = node.childForFieldName('type');
  const at = chain.at(-1);
  if (!at) return type ? readC(type) : undefined;
  // GoogleTest's TEST(Suite, Name) { ... } parses as a function.
  const test = /^(?:TYPED_)?TEST(?:_[FP])?\(\s*(\w+),\s*(\w+)\s*\)$/.exec(chain[0]?.text ?? '');
  if (test) return namedBy(at, { owner: test[1], name: test[2] });
  const isPrototype = node.type !== 'function_definition' && chain.at(-2)?.type === 'function_declarator';
  return qualified(at, { secondary: isPrototype || /^extern\b/.test(node.text) });
}

export function readC(node: SyntaxNode): Reading | undefined {
  if (DECLARATIONS.includes(node.type)) return readDeclaration(node);
  const body = node.childForFieldName('body');
  const name = node.childForFieldName('name');
  if (!body) return undefined;
  if (TYPES.includes(node.type)) return qualified(name, { body });
  if (node.type !== 'namespace_definition') return undefined;
  return namedBy(name, { name: name?.text.replaceAll('::', '.'), body }) ?? { kind: 'group', nodes: [body] };
}
