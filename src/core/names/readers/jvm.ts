// How Java and Kotlin define, import and use names.
import type { SyntaxNode } from '../../syntax/language';
import { wordSet, type Parameter, type LexicalScope } from '../facts';
import { eachType, hasToken, parameter, partsOf, selectNode, textBefore, type Grammar } from './grammar';
import type { Reader } from './reader';

/** `import a.b.C` is the member `C` of the module `a.b`. */
function readImport(node: SyntaxNode, scope: LexicalScope, reader: Reader): boolean {
  const [path, alias] = partsOf(node);
  if (!path) return true;
  if (/\*\s*;?\s*$/.test(node.text)) return !!scope.sources.push(reader.use(path, 'module', scope));
  const last = selectNode(path, '#-1') ?? path;
  const receiver = reader.use(path, 'module', scope, { name: path.text.replace(/\.[^.]*$/, '') });
  reader.bind(alias ?? last, scope, { target: reader.use(last, 'member', scope, { receiver }) });
  return true;
}

function readPackage(node: SyntaxNode, reader: Reader): true {
  reader.facts.namespace = selectNode(node, '#-1')?.text;
  return true;
}

export const JAVA: Grammar = {
  names: wordSet('identifier type_identifier'),
  types: wordSet('type_identifier'),
  selves: wordSet('this super'),
  ignored: wordSet('break_statement continue_statement module_declaration'),
  labels: { element_value_pair: 'key', ...eachType('labeled_statement switch_label', '@identifier') },
  functions: wordSet(
    'method_declaration constructor_declaration lambda_expression annotation_type_element_declaration',
  ),
  classes: eachType(
    'class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration',
    ['superclass', 'interfaces', '@extends_interfaces'],
  ),
  blocks: wordSet('block for_statement enhanced_for_statement catch_clause'),
  binds: {
    ...eachType('variable_declarator formal_parameter catch_formal_parameter enhanced_for_statement resource', 'name'),
    ...eachType('instanceof_expression enum_constant', 'name'),
    ...eachType('type_pattern record_pattern_component', '@identifier'),
    type_parameter: '@type_identifier',
  },
  patterns: wordSet('inferred_parameters'),
  members: {
    field_access: ['object', 'field'],
    method_invocation: ['object', 'name'],
    ...eachType('scoped_type_identifier scoped_identifier method_reference', ['#0', '#-1']),
  },
  calls: { method_invocation: ['name', 'arguments'], object_creation_expression: ['type', 'arguments'] },
  wrappers: { generic_type: '#0' },
  overrides: /@Override\b/,
  parametersOf: (definition) =>
    partsOf(selectNode(definition, 'parameters')).map((node) =>
      parameter(selectNode(node, 'name')?.text, node.type === 'spread_parameter' ? 'rest' : 'positional'),
    ),
  read(node, type, scope, reader) {
    if (type === 'import_declaration') return readImport(node, scope, reader);
    if (type === 'package_declaration') return readPackage(node, reader);
    if (type === 'method_reference' && hasToken(node, 'new')) return reader.visitChildren(node, scope);
    if (type === 'field_access' && selectNode(node, 'field')?.type === 'this') return true;
    if (type !== 'class_body' || node.parent?.type.endsWith('_declaration')) return false;
    const anonymous = reader.open('class', scope);
    const base = reader.visit(selectNode(node.parent ?? node, 'type'), scope);
    anonymous.sources.push(base ? { ...base, call: undefined } : reader.implied(node, 'value', scope));
    return reader.visitChildren(node, anonymous);
  },
  refine(node, inner) {
    // An annotation, such as Lombok's, may add members.
    const isAnnotated = /@(?!Deprecated|SuppressWarnings|FunctionalInterface)/.test(
      selectNode(node, '@modifiers')?.text ?? '',
    );
    if (inner.kind === 'class')
      inner.isOpen = isAnnotated || /@[GS]etter\b/.test(node.text) || /^(enum|record)_/.test(node.type);
  },
};

function kotlinParameters(definition: SyntaxNode): Parameter[] {
  const list = selectNode(definition, '@function_value_parameters');
  return partsOf(list).flatMap((node) => {
    if (node.type !== 'parameter' || !list) return [];
    const isRest = /\bvararg\s*$/.test(textBefore(list, node));
    const hasDefault = /^\s*=/.test(list.text.slice(node.endIndex - list.startIndex));
    return parameter(selectNode(node, '#0')?.text, isRest ? 'rest' : 'positional', hasDefault);
  });
}

export const KOTLIN: Grammar = {
  names: wordSet('identifier'),
  selves: wordSet('this_expression super_expression'),
  ignored: wordSet('label file_annotation'),
  labels: { return_expression: 'label' },
  functions: wordSet('function_declaration anonymous_function secondary_constructor setter'),
  classes: eachType('class_declaration object_declaration object_literal', ['@delegation_specifiers']),
  blocks: wordSet('block for_statement catch_block'),
  binds: {
    ...eachType('variable_declaration parameter class_parameter enum_entry type_parameter catch_block', '@identifier'),
    setter: '@identifier',
    type_alias: 'type',
  },
  members: { navigation_expression: ['#0', '#-1'] },
  calls: { call_expression: ['#0', '@value_arguments'] },
  wrappers: { constructor_invocation: '#0' },
  spreads: wordSet('spread_expression'),
  keywordOf: (argument) => (hasToken(argument, '=') ? selectNode(argument, '#0') : undefined),
  overrides: /\boverride\s/,
  parametersOf: kotlinParameters,
  read(node, type, scope, reader) {
    if (type === 'import') return readImport(node, scope, reader);
    if (type === 'package_header') return readPackage(node, reader);
    if (type === 'user_type') {
      const name = selectNode(node, '@identifier');
      if (name) reader.use(node, 'name', scope, { name: name.text, isType: true });
      reader.visit(selectNode(node, '@type_arguments'), scope);
      return true;
    }
    if (type === 'call_expression' && selectNode(node, '@annotated_lambda')) {
      // A trailing lambda is one more argument.
      const callee = reader.visit(selectNode(node, '#0'), scope);
      if (callee) callee.call = { positional: 0, keywords: [], hasSpread: true };
      return reader.visitChildren(node, scope);
    }
    if (type !== 'lambda_literal') return false;
    // A lambda may have a receiver, whose members are in scope.
    return reader.visitChildren(node, { ...reader.open('function', scope), isOpen: true });
  },
  refine(node, inner) {
    if (/^[^({]*\bfun\s+(<.*?>\s*)?[\w<>?, *]+\./.test(node.text)) Object.assign(inner, { isOpen: true, selfName: '' });
  },
};
