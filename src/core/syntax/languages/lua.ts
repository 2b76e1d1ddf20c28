// Reads Lua's functions, tables and requires.
import { childOfType, namedBy, type DefinitionReading, type Reading, type SyntaxNode } from '../language';

const REQUIRE = /^require\s*(\([^()]*\)|"[^"]*"|'[^']*')(\.\w+)*$/;
const TEST_CALL = /^(describe|context|it|test)$/;

/** Splits `M.a:f` into the owner `M.a` and the name `f`. */
function namedByPath(path: SyntaxNode | null | undefined, rest: Partial<DefinitionReading>): Reading | undefined {
  const at = path?.childForFieldName('field') ?? path?.childForFieldName('method') ?? path;
  const owner = path?.childForFieldName('table')?.text;
  return at?.type === 'identifier' ? namedBy(at, { owner, ...rest }) : undefined;
}

function readBinding(name: SyntaxNode | null | undefined, value: SyntaxNode | null | undefined): Reading | undefined {
  if (value && REQUIRE.test(value.text)) return { kind: 'import' };
  if (name?.type === 'bracket_index_expression') return undefined;
  const isVariable = value?.type !== 'function_definition';
  const body = value?.type === 'table_constructor' ? value : value?.childForFieldName('body');
  return namedByPath(name, { body, isFunction: true, isVariable });
}

function readCall(call: SyntaxNode): Reading | undefined {
  if (REQUIRE.test(call.text)) return { kind: 'import' };
  const [title, callback] = call.childForFieldName('arguments')?.namedChildren ?? [];
  if (!callback || !TEST_CALL.test(call.childForFieldName('name')?.text ?? '')) return undefined;
  const body = callback.childForFieldName('body');
  return namedBy(title?.childForFieldName('content'), { body, isFunction: true, secondary: true });
}

export function readLua(node: SyntaxNode): Reading | undefined {
  const field = (name: string): SyntaxNode | null => node.childForFieldName(name);
  switch (node.type) {
    case 'function_declaration':
      return namedByPath(field('name'), { body: field('body'), isFunction: true });
    case 'assignment_statement':
      return readBinding(
        childOfType(node, 'variable_list')?.namedChildren[0],
        childOfType(node, 'expression_list')?.namedChildren[0],
      );
    case 'field':
      return readBinding(field('name'), field('value'));
    case 'function_call':
      return readCall(node);
    // `return { setup = function() end }`
    case 'return_statement': {
      const table = childOfType(childOfType(node, 'expression_list'), 'table_constructor');
      const nodes = table?.namedChildren.filter((entry) => childOfType(entry, 'function_definition'));
      return nodes && { kind: 'group', nodes };
    }
    default:
      return undefined;
  }
}
