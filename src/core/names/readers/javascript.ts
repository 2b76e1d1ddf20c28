// How JavaScript and TypeScript define and use names.
import type { SyntaxNode } from '../../syntax/language';
import { enclosingScope, wordSet, type Parameter, type LexicalScope } from '../facts';
import { eachType, hasToken, parameter, partsOf, selectNode, type Grammar } from './grammar';
import { exportsOf, readCommonJsExport, readModuleSyntax, readRequire } from './javascript-modules';
import type { Reader } from './reader';

const FUNCTION_VALUES = wordSet('function_expression arrow_function generator_function');

/** JavaScript has no way to mark a parameter as optional, but a function that tests for one expects to lack it. */
function isTested(name: string, body: string): boolean {
  const word = `(?<![\\w$.])${name.replaceAll('$', '\\$')}(?![\\w$])`;
  const tests = `${word}\\s*(&&|\\|\\||\\?|[!=]==?\\s*(undefined|null|void|true|false)|instanceof)`;
  return new RegExp(`${tests}|(!|typeof\\s|\\.\\.\\.)\\s*${word}(?![.[])|(if\\s*\\(|&&|\\|\\|)\\s*${word}\\s*\\)`).test(
    body,
  );
}

function parametersOf(definition: SyntaxNode): Parameter[] | undefined {
  const [list, single] = [selectNode(definition, 'parameters'), selectNode(definition, 'parameter')];
  const body = selectNode(definition, 'body')?.text ?? '';
  if (/\barguments\b/.test(body) || hasToken(definition, 'get') || hasToken(definition, 'set')) return undefined;
  return (single ? [single] : partsOf(list)).flatMap((node) => {
    const pattern = selectNode(node, 'pattern') ?? node;
    if (pattern.type === 'this' || node.type === 'decorator') return [];
    const hasDefault = node.type === 'assignment_pattern' || selectNode(node, 'value') !== undefined;
    const isOptional = hasDefault || node.type === 'optional_parameter' || /\bvoid$/.test(node.text);
    const name = /^[\w$]*/.exec(pattern.text)?.[0] ?? '';
    const isExpected = node.type === 'identifier' && (isTested(name, body) || !body.includes(name));
    return parameter(name, pattern.type === 'rest_pattern' ? 'rest' : 'positional', isOptional || isExpected);
  });
}

/** Binds a name or pattern to the value that it is given. */
function bindValue(
  name: SyntaxNode,
  value: SyntaxNode | undefined,
  home: LexicalScope,
  scope: LexicalScope,
  reader: Reader,
): void {
  const annotation = selectNode(name.parent ?? name, 'type');
  if (name.namedChildren.length > 0) reader.bindPattern(name, home);
  else if (value && FUNCTION_VALUES.has(value.type))
    reader.bind(name, home, { kind: 'function', parameters: annotation ? undefined : parametersOf(value) });
  else {
    const made = value?.type === 'new_expression' ? reader.visit(value, scope) : undefined;
    reader.bind(name, home, { type: annotation ? reader.visit(annotation, scope) : made });
  }
}

/** The class that `this` stands for. Only arrow functions keep it. */
const classOfThis = (scope: LexicalScope | undefined): LexicalScope | undefined =>
  scope?.kind === 'class' ? scope : scope && scope.selfName !== '' ? classOfThis(scope.parent) : undefined;

function readAssignment(node: SyntaxNode, scope: LexicalScope, reader: Reader): void {
  const [left, value] = [selectNode(node, 'left'), selectNode(node, 'right')];
  if (left?.type !== 'member_expression' || readCommonJsExport(left, value, scope, reader)) return;
  const [object, name] = [selectNode(left, 'object'), selectNode(left, 'property')];
  const home = (object?.type === 'this' && classOfThis(scope)) || reader.loose;
  if (name) bindValue(name, value, home, scope, reader);
  if (name && /^(window|global|globalThis|self)$/.test(object?.text ?? '')) reader.assume(name.text);
  reader.visit(object, scope);
  reader.skip(left);
}

function read(node: SyntaxNode, type: string, scope: LexicalScope, reader: Reader): boolean | undefined {
  switch (type) {
    case 'import_statement':
    case 'export_statement':
      return readModuleSyntax(node, scope, reader);
    case 'call_expression':
      if (/^Object\.(assign|definePropert\w+)\(\s*this\b/.test(node.text))
        (classOfThis(scope) ?? reader.loose).isOpen = true;
      return readRequire(node, scope, reader) !== undefined;
    case 'variable_declarator': {
      const [name, value] = [selectNode(node, 'name'), selectNode(node, 'value')];
      const home =
        (node.parent?.type === 'variable_declaration' && enclosingScope(scope, 'function', 'module')) || scope;
      if (name && !readRequire(value, scope, reader, { name, home })) bindValue(name, value, home, scope, reader);
      return false;
    }
    case 'pair':
    case 'field_definition':
    case 'public_field_definition':
    case 'property_signature': {
      const name = selectNode(node, 'key') ?? selectNode(node, 'name') ?? selectNode(node, 'property');
      const home = scope.kind === 'class' && /_body$/.test(node.parent?.type ?? '') ? scope : reader.loose;
      if (name?.type.endsWith('property_identifier')) bindValue(name, selectNode(node, 'value'), home, scope, reader);
      return false;
    }
    case 'method_definition':
    case 'method_signature':
      reader.readFunction(node, scope, undefined, /_body$/.test(node.parent?.type ?? '') ? scope : reader.loose);
      return true;
    case 'function_expression':
    case 'generator_function':
      reader.readFunction(node, reader.open('block', scope));
      return true;
    case 'assignment_expression':
      readAssignment(node, scope, reader);
      return false;
    case 'shorthand_property_identifier':
      reader.bind(node, reader.loose);
      reader.use(node, 'name', scope, { isShorthand: true });
      return true;
    case 'required_parameter':
    case 'optional_parameter': {
      const name = selectNode(node, 'pattern');
      const isField = selectNode(node, '@accessibility_modifier') !== undefined || hasToken(node, 'readonly');
      if (name && isField && scope.parent) bindValue(name, undefined, scope.parent, scope, reader);
      if (name && name.type !== 'this') bindValue(name, undefined, scope, scope, reader);
      reader.skip(selectNode(node, 'name'));
      return false;
    }
    case 'for_in_statement': {
      const inner = reader.open('block', scope);
      const home = (hasToken(node, 'var') && enclosingScope(scope, 'function', 'module')) || inner;
      if (node.childForFieldName('kind')) reader.bindPattern(selectNode(node, 'left'), home);
      return reader.visitChildren(node, inner);
    }
    case 'jsx_opening_element':
    case 'jsx_closing_element':
    case 'jsx_self_closing_element':
      if (/^[a-z][^.]*$/.test(selectNode(node, 'name')?.text ?? '')) reader.skip(selectNode(node, 'name'));
      return false;
    case 'unary_expression':
      return /^typeof [\w$]+$/.test(node.text) && !reader.assume(node.text);
    case 'comment':
      return /^\/\*\s*globals?\s/.test(node.text) && reader.assume(node.text);
    case 'ambient_declaration':
      return /^declare\s+(global|module\s+['"])/.test(node.text) && reader.assume(node.text);
    case 'arguments':
    case 'subscript_expression':
      if (/^(module\.)?exports$/.test(selectNode(node, '#0')?.text ?? '')) exportsOf(reader).isOpen = true;
      return false;
    case 'with_statement':
      return true;
    default:
      return false;
  }
}

export const JAVASCRIPT: Grammar = {
  names: wordSet('identifier type_identifier'),
  types: wordSet('type_identifier'),
  selves: wordSet('this super'),
  ignored: wordSet('jsx_namespace_name'),
  labels: { index_signature: 'name' },
  functions: wordSet(`function_declaration generator_function_declaration arrow_function function_signature
    abstract_method_signature function_type constructor_type call_signature construct_signature`),
  classes: {
    ...eachType('class_declaration abstract_class_declaration class', ['@class_heritage']),
    interface_declaration: ['@extends_type_clause'],
  },
  blocks: wordSet('statement_block for_statement catch_clause switch_body enum_body conditional_type object_type'),
  binds: {
    ...eachType('type_alias_declaration enum_declaration internal_module module type_parameter', 'name'),
    ...eachType('mapped_type_clause enum_assignment enum_body', 'name'),
    ...eachType('infer_type import_alias', '#0'),
    catch_clause: 'parameter',
  },
  patterns: wordSet(`formal_parameters object_pattern array_pattern pair_pattern assignment_pattern
    object_assignment_pattern rest_pattern`),
  members: { member_expression: ['object', 'property'], nested_type_identifier: ['module', 'name'] },
  calls: { call_expression: ['function', 'arguments'], new_expression: ['constructor', 'arguments'] },
  wrappers: { generic_type: 'name', type_annotation: '#0', non_null_expression: '#0' },
  spreads: wordSet('spread_element'),
  overrides: /\boverride\s/,
  parametersOf,
  read,
  refine(node, inner, binding, reader) {
    const isMethod = binding?.scope.kind === 'class';
    if (inner.kind === 'function' && node.type !== 'arrow_function' && !isMethod) inner.selfName = '';
    if (
      inner.kind === 'class' &&
      (selectNode(node, 'decorator') || selectNode(selectNode(node, 'body'), '@index_signature'))
    )
      inner.isOpen = true;
    reader.bindPattern(selectNode(node, 'parameter'), inner);
  },
};
