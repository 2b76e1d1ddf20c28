// Reads the bindings, exports, requires and tests of JavaScript and TypeScript.
import { namedBy, type DefinitionReading, type Reading, type SyntaxNode } from '../language';

const FUNCTIONS = ['function_expression', 'arrow_function', 'generator_function'];
const TRANSPARENT = ['parenthesized_expression', 'unary_expression', 'as_expression', 'satisfies_expression'];
const TEST_CALL = /^(t\.)?(describe|suite|context|test|it|specify)\b/;
const REQUIRE = /^(await import|require)\s*\(/;

function unwrapped(node: SyntaxNode | null | undefined): SyntaxNode | undefined {
  if (node?.type === 'assignment_expression') return unwrapped(node.childForFieldName('right'));
  return node && TRANSPARENT.includes(node.type) ? unwrapped(node.namedChildren[0]) : (node ?? undefined);
}

const isFunction = (node: SyntaxNode | undefined): boolean => FUNCTIONS.includes(node?.type ?? '');
const unquoted = (text: string): string => text.replace(/^['"`]|['"`]$/g, '');

/** A name that is given a value has the members of that function, class or object. */
function binding(
  at: SyntaxNode | null,
  given: SyntaxNode | null,
  rest: Partial<DefinitionReading> = {},
): Reading | undefined {
  const value = unwrapped(given);
  if (value && REQUIRE.test(value.text)) return { kind: 'import' };
  if (!at || at.type.endsWith('_pattern')) return undefined;
  const named = { name: unquoted(at.text), ...rest };
  if (value?.type === 'class') return namedBy(at, { body: value.childForFieldName('body'), ...named });
  if (isFunction(value)) return namedBy(at, { body: value?.childForFieldName('body'), isFunction: true, ...named });
  const body = value?.type === 'object' ? value : value && wrappedBodies(value)[0];
  return namedBy(at, { body, isFunction: true, isVariable: true, ...named });
}

/** `exports.f =`, `X.prototype.f =` and `module.exports =`. */
function readAssignment(node: SyntaxNode): Reading | undefined {
  const left = node.childForFieldName('left');
  const right = node.childForFieldName('right');
  if (left?.type !== 'member_expression') return undefined;
  if (left.text === 'module.exports') {
    const ownName = unwrapped(right)?.childForFieldName('name');
    return binding(ownName ?? left.childForFieldName('property'), right);
  }
  const object = left.childForFieldName('object')?.text ?? '';
  const owner = object.replace(/^((module\.)?exports|this)\b\.?|\.prototype$/g, '') || undefined;
  // `exports.f = f` only passes on what is defined elsewhere.
  return binding(left.childForFieldName('property'), right, { owner, secondary: right?.type === 'identifier' });
}

/** The body of a function that is called on the spot, and that of the factory that a UMD or AMD module passes. */
function wrappedBodies(call: SyntaxNode): SyntaxNode[] {
  if (call.type !== 'call_expression') return [];
  const callee = call.childForFieldName('function');
  const called = unwrapped(callee?.type === 'member_expression' ? callee.childForFieldName('object') : callee);
  if (!isFunction(called) && callee?.text !== 'define') return [];
  const candidates = [called, ...(call.childForFieldName('arguments')?.namedChildren ?? []).map(unwrapped)];
  return candidates.filter(isFunction).flatMap((wrapper) => wrapper?.childForFieldName('body') ?? []);
}

function readCall(call: SyntaxNode): Reading | undefined {
  if (REQUIRE.test(call.text)) return { kind: 'import' };
  const [title, ...rest] = call.childForFieldName('arguments')?.namedChildren ?? [];
  const callback = rest.find(isFunction);
  if (title?.type.endsWith('string') && callback && TEST_CALL.test(call.text)) {
    return binding(title, callback, { secondary: true });
  }
  const nodes = wrappedBodies(call);
  return nodes.length > 0 ? { kind: 'group', nodes } : undefined;
}

export function readJavaScript(node: SyntaxNode): Reading | undefined {
  const field = (name: string): SyntaxNode | null => node.childForFieldName(name);
  switch (node.type) {
    case 'lexical_declaration':
    case 'variable_declaration': {
      const nodes = node.namedChildren.filter(({ type }) => type === 'variable_declarator');
      return nodes.length === 1 && nodes[0] ? readJavaScript(nodes[0]) : { kind: 'group', nodes };
    }
    case 'variable_declarator':
    case 'public_field_definition':
      return binding(field('name'), field('value'));
    case 'field_definition':
      return binding(field('property'), field('value'));
    case 'pair':
      return binding(field('key'), field('value'));
    case 'export_statement': {
      if (field('source')) return { kind: 'import' };
      const value = field('value');
      return value ? binding(node, value, { name: 'default' }) : undefined;
    }
    case 'assignment_expression':
      return readAssignment(node);
    case 'call_expression':
      return readCall(node);
    case 'await_expression':
    case 'parenthesized_expression':
    case 'unary_expression':
      return node.namedChildren[0] && readJavaScript(node.namedChildren[0]);
    default:
      return undefined;
  }
}
