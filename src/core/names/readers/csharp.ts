// How C# defines and uses names.
import { enclosingScope, wordSet } from '../facts';
import { eachType, hasToken, parameter, selectNode, selectAll, type Grammar } from './grammar';

export const CSHARP: Grammar = {
  names: wordSet('identifier'),
  selves: new Set(),
  ignored: wordSet(`attribute_list global_attribute goto_statement property_pattern_clause preproc_pragma preproc_define
    explicit_interface_specifier preproc_region`),
  labels: {
    ...eachType('argument tuple_element namespace_declaration file_scoped_namespace_declaration', 'name'),
    ...eachType('preproc_if preproc_elif', 'condition'),
    labeled_statement: '#0',
  },
  functions: wordSet(`method_declaration constructor_declaration local_function_statement lambda_expression
    anonymous_method_expression operator_declaration conversion_operator_declaration indexer_declaration`),
  classes: eachType('class_declaration struct_declaration interface_declaration record_declaration enum_declaration', [
    '@base_list',
  ]),
  binds: {
    ...eachType('variable_declarator parameter parameter_list property_declaration event_declaration', 'name'),
    ...eachType('declaration_expression declaration_pattern recursive_pattern var_pattern catch_declaration', 'name'),
    ...eachType('enum_member_declaration type_parameter tuple_pattern delegate_declaration from_clause', 'name'),
    parenthesized_variable_designation: 'name',
    foreach_statement: 'left',
  },
  members: { member_access_expression: ['expression', 'name'], qualified_name: ['qualifier', 'name'] },
  calls: { invocation_expression: ['function', 'arguments'], object_creation_expression: ['type', 'arguments'] },
  wrappers: { generic_name: '#0', nullable_type: 'type' },
  keywordOf: (argument) => selectNode(argument, 'name'),
  overrides: /\boverride\s/,
  parametersOf(definition) {
    const list = selectNode(definition, 'parameters');
    if (!list) return undefined;
    const plain = selectAll(list, '@parameter').map((node) =>
      parameter(selectNode(node, 'name')?.text, 'positional', hasToken(node, '=')),
    );
    return selectNode(list, 'name') ? [...plain, parameter('', 'rest')] : plain;
  },
  read(node, type, scope, reader) {
    switch (type) {
      case 'this':
      case 'base':
        return !!reader.use(node, type === 'this' ? 'self' : 'super', scope);
      case 'object_creation_expression': {
        const made = reader.visit(selectNode(node, 'type'), scope);
        if (made) made.isType = true;
        return false;
      }
      case 'using_directive':
        reader.bindPattern(selectNode(node, 'name'), scope);
        reader.facts.top.isOpen ||= hasToken(node, 'static');
        return true;
      case 'conditional_access_expression': {
        const name = selectNode(selectNode(node, '@member_binding_expression'), 'name');
        const member = reader.readMember(selectNode(node, 'condition'), name, scope);
        if (member && node.parent?.type === 'invocation_expression')
          member.call = { positional: 0, keywords: [], hasSpread: true };
        return false;
      }
      case 'assignment_expression': {
        const left = node.parent?.type === 'initializer_expression' ? selectNode(node, 'left') : undefined;
        if (left?.type === 'identifier')
          reader.use(left, 'member', scope, { receiver: reader.implied(left, 'value', scope) });
        return false;
      }
      case 'anonymous_object_creation_expression':
      case 'query_expression':
      case 'with_initializer':
        return reader.assume(node.text);
      default:
        return false;
    }
  },
  refine(node, inner, binding) {
    const modifiers = selectAll(node, '@modifier').map(({ text }) => text);
    // A source generator may write the other part.
    if (inner.kind === 'class' && (modifiers.includes('partial') || selectNode(node, '@parameter_list')))
      inner.isOpen = true;
    if (binding && enclosingScope(inner, 'class'))
      binding.takesSelf = /^\(\s*this\s/.test(selectNode(node, 'parameters')?.text ?? '');
  },
};
