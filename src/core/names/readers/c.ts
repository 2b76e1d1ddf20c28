// How C and C++ define, include and use names.
import type { SyntaxNode } from '../../syntax/language';
import { wordSet, type Parameter, type LexicalScope } from '../facts';
import { eachType, hasToken, parameter, partsOf, selectNode, selectAll, type Grammar } from './grammar';
import type { Reader } from './reader';

const DECLARATIONS = wordSet(`declaration field_declaration type_definition parameter_declaration for_range_loop
  optional_parameter_declaration variadic_parameter_declaration function_definition`);

/** C wraps a name in one declarator for each `*`, `()`, `[]` and `=`. Outermost first. */
function unwrapDeclarator(node: SyntaxNode | undefined): SyntaxNode[] {
  if (!node) return [];
  const isWrapper = node.type.endsWith('_declarator') && node.type !== 'structured_binding_declarator';
  return [node, ...(isWrapper ? unwrapDeclarator(selectNode(node, 'declarator') ?? selectNode(node, '#-1')) : [])];
}

function parametersOf(declarator: SyntaxNode): Parameter[] | undefined {
  const list = selectNode(declarator, 'parameters');
  if (!list || list.hasError) return undefined;
  const listed = partsOf(list)
    .filter(({ text }) => text !== 'void')
    .map((node) => {
      const name = unwrapDeclarator(selectNode(node, 'declarator')).at(-1)?.text;
      return parameter(
        name,
        node.type.startsWith('variadic') ? 'rest' : 'positional',
        node.type.startsWith('optional'),
      );
    });
  return hasToken(list, '...') ? [...listed, parameter('', 'rest')] : listed;
}

function readDeclaration(node: SyntaxNode, scope: LexicalScope, reader: Reader): true {
  const isDefinition = node.type === 'function_definition';
  const type = reader.visit(selectNode(node, 'type'), scope);
  let outer = scope;
  for (const declarator of selectAll(node, 'declarator')) {
    const chain = unwrapDeclarator(declarator);
    let name = chain.at(-1);
    while (name?.type === 'qualified_identifier') {
      outer = reader.open('class', scope, selectNode(name, 'scope')?.text.replace(/<.*/s, ''));
      reader.skip(name);
      name = selectNode(name, 'name');
    }
    const signature = chain.at(-2)?.type === 'function_declarator' ? chain.at(-2) : undefined;
    const known = signature
      ? ({ kind: 'function', parameters: parametersOf(signature), isPrototype: !isDefinition } as const)
      : { type };
    reader.bindPattern(name, outer, known);
    if (signature && !isDefinition) reader.visit(selectNode(signature, 'parameters'), reader.open('function', scope));
  }
  return reader.visitChildren(node, isDefinition ? reader.open('function', outer) : scope);
}

function read(node: SyntaxNode, type: string, scope: LexicalScope, reader: Reader): boolean | undefined {
  if (DECLARATIONS.has(type)) return readDeclaration(node, scope, reader);
  const { top } = reader.facts;
  switch (type) {
    case 'preproc_include': {
      const path = selectNode(node, 'path');
      if (path)
        top.sources.push(
          reader.use(path, 'module', scope, {
            isLoose: path.type !== 'string_literal' || node.parent?.type === 'preproc_if',
          }),
        );
      return true;
    }
    case 'preproc_def':
    case 'preproc_function_def':
    case 'enumerator':
      reader.bindPattern(selectNode(node, 'name'), top);
      return type !== 'enumerator';
    case 'struct_specifier':
    case 'class_specifier':
    case 'union_specifier':
      return !selectNode(node, 'body') && reader.visitChildren(node, scope);
    case 'using_declaration':
      return reader.assume(node.text);
    default:
      return false;
  }
}

export const C: Grammar = {
  names: wordSet('identifier type_identifier namespace_identifier'),
  types: wordSet('type_identifier namespace_identifier'),
  selves: wordSet('this'),
  ignored: wordSet('preproc_call attribute_specifier attribute_declaration gnu_asm_expression access_specifier'),
  labels: { ...eachType('preproc_if preproc_elif', 'condition'), ...eachType('preproc_ifdef preproc_elifdef', 'name') },
  functions: wordSet('lambda_expression'),
  classes: eachType('struct_specifier class_specifier union_specifier', ['@base_class_clause']),
  blocks: wordSet('compound_statement'),
  binds: {
    ...eachType('alias_declaration enum_specifier namespace_definition concept_definition', 'name'),
    ...eachType(
      'type_parameter_declaration variadic_type_parameter_declaration optional_type_parameter_declaration',
      '#0',
    ),
    lambda_capture_initializer: 'left',
  },
  patterns: wordSet('structured_binding_declarator'),
  members: { field_expression: ['argument', 'field'], qualified_identifier: ['scope', 'name'] },
  calls: { call_expression: ['function', 'arguments'] },
  wrappers: eachType('template_function template_type template_method', 'name'),
  spreads: wordSet('parameter_pack_expansion'),
  parametersOf,
  read,
};
