// How PHP defines, imports and uses names.
import type { SyntaxNode } from '../../syntax/language';
import { enclosingScope, wordSet, type LexicalScope } from '../facts';
import { eachType, parameter, partsOf, selectNode, type Grammar } from './grammar';
import type { Reader } from './reader';

/** Where a variable is written to, or may be, as an argument that is passed by reference. */
const WRITING_PARENT =
  /parameter$|^(argument|by_ref|pair|list_literal|catch_clause|foreach_statement|array_element_initializer|global_declaration|static_variable_declaration|anonymous_function_use_clause)$/;

function readVariable(node: SyntaxNode, scope: LexicalScope, reader: Reader): true {
  if (node.text === '$this') return !!reader.use(node, 'self', scope);
  let written = node;
  while (written.parent?.type === 'subscript_expression' && selectNode(written.parent, '#0')?.id === written.id)
    written = written.parent;
  const { parent } = written;
  const isAssigned =
    /assignment_expression$/.test(parent?.type ?? '') && selectNode(parent ?? node, 'left')?.id === written.id;
  const name = { name: node.text.slice(1), column: node.startPosition.column + 2 };
  if (/^property_(element|promotion_parameter)$/.test(parent?.type ?? ''))
    reader.bind(node, enclosingScope(scope, 'class') ?? scope, name);
  if (isAssigned || WRITING_PARENT.test(parent?.type ?? '')) {
    const value = isAssigned ? selectNode(parent ?? node, 'right') : undefined;
    const type = value?.type === 'object_creation_expression' ? reader.visit(value, scope) : undefined;
    if (parent?.type !== 'argument' || !scope.bindings.has(node.text)) reader.bind(node, scope, { type });
  } else if (parent?.type !== 'property_element') reader.use(node, 'name', scope, { isLoose: scope.kind === 'module' });
  return true;
}

function read(node: SyntaxNode, type: string, scope: LexicalScope, reader: Reader): boolean | undefined {
  switch (type) {
    case 'variable_name':
      return readVariable(node, scope, reader);
    case 'relative_scope':
      return !!reader.use(node, node.text === 'parent' ? 'super' : 'self', scope);
    case 'namespace_use_clause': {
      const [path = node, alias] = partsOf(node);
      const name = selectNode(path, '@name') ?? path;
      const target = reader.use(name, 'member', scope, {
        receiver: { ...reader.implied(node, 'module', scope), name: path.text },
      });
      return !!reader.bind(alias ?? name, scope, { target });
    }
    case 'use_declaration':
      for (const trait of partsOf(node))
        scope.sources.push(reader.visit(trait, scope) ?? reader.implied(trait, 'value', scope));
      return true;
    case 'function_definition':
      reader.readFunction(node, scope, undefined, reader.facts.top);
      return true;
    case 'assignment_expression': {
      const left = selectNode(node, 'left');
      const name = left?.type === 'member_access_expression' ? selectNode(left, 'name') : undefined;
      if (name?.type === 'name') reader.assume(name.text);
      return false;
    }
    case 'function_call_expression':
      scope.isOpen ||= selectNode(node, 'function')?.text === 'extract';
      return false;
    default:
      return false;
  }
}

export const PHP: Grammar = {
  names: wordSet('name'),
  selves: wordSet('self static'),
  ignored: wordSet(
    'namespace_name attribute_list qualified_name named_label_statement goto_statement declare_directive',
  ),
  functions: wordSet('method_declaration anonymous_function arrow_function'),
  classes: eachType('class_declaration interface_declaration trait_declaration enum_declaration anonymous_class', [
    '@base_clause',
    '@class_interface_clause',
  ]),
  binds: { const_element: '#0', enum_case: 'name' },
  members: {
    ...eachType('member_call_expression nullsafe_member_call_expression member_access_expression', ['object', 'name']),
    nullsafe_member_access_expression: ['object', 'name'],
    scoped_call_expression: ['scope', 'name'],
    class_constant_access_expression: ['#0', '#1'],
  },
  labels: { scoped_property_access_expression: 'name' },
  calls: {
    ...eachType('member_call_expression nullsafe_member_call_expression scoped_call_expression', ['name', 'arguments']),
    function_call_expression: ['function', 'arguments'],
    object_creation_expression: ['#0', '@arguments'],
  },
  spreads: wordSet('variadic_unpacking variadic_placeholder'),
  keywordOf: (argument) => selectNode(argument, 'name'),
  parametersOf: (definition) =>
    definition.text.includes('func_get_arg')
      ? undefined
      : partsOf(selectNode(definition, 'parameters')).map((node) =>
          parameter(
            selectNode(node, 'name')?.text.slice(1),
            node.type === 'variadic_parameter' ? 'rest' : 'positional',
            !!selectNode(node, 'default_value'),
          ),
        ),
  read,
  refine(node, inner, binding) {
    if (node.type === 'trait_declaration' || node.type === 'enum_declaration') inner.isOpen = true;
    if (binding && /^__(call|get)/.test(binding.name)) binding.scope.isOpen = true;
  },
};
