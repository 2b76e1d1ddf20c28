// How Go defines, imports and uses names.
import type { SyntaxNode } from '../../syntax/language';
import { wordSet, type Parameter, type LexicalScope } from '../facts';
import { eachType, hasToken, parameter, partsOf, selectNode, selectAll, type Grammar } from './grammar';
import type { Reader } from './reader';

const parametersOf = (definition: SyntaxNode): Parameter[] =>
  partsOf(selectNode(definition, 'parameters')).flatMap((node) => {
    const names = selectAll(node, 'name').map(({ text }) => text);
    const kind = node.type.startsWith('variadic') ? 'rest' : 'positional';
    return (names.length > 0 ? names : ['']).map((name) => parameter(name, kind));
  });

function readImport(node: SyntaxNode, scope: LexicalScope, reader: Reader): true {
  const [path, alias] = [selectNode(selectNode(node, 'path'), '#0'), selectNode(node, 'name')];
  if (!path) return true;
  const target = reader.use(path, 'module', scope);
  if (alias?.type === 'dot') scope.sources.push(target);
  else if (alias) reader.bind(alias, scope, { target });
  else {
    // A package is named by its own files, most often after a word at the end of its path.
    const last = path.text.replace(/[./]v\d+$/, '').replace(/.*\//, '');
    const names = [last.replace(/\W/g, ''), ...last.split(/\W/), path.text.replace(/.*\//, '')];
    for (const name of new Set(names)) reader.bind(path, scope, { name, target });
  }
  return true;
}

function readType(node: SyntaxNode, scope: LexicalScope, reader: Reader): true {
  const type = selectNode(node, 'type');
  const body = reader.readClass(node, scope);
  body.isOpen = !/^(struct|interface|slice|map|function)_type$/.test(type?.type ?? '');
  const members = partsOf(type?.type === 'struct_type' ? selectNode(type, '#0') : type);
  for (const member of members.filter(
    (part) => /^(field_declaration|type_elem)$/.test(part.type) && !selectNode(part, 'name'),
  )) {
    const written = selectNode(member, '#0') ?? member;
    const base = reader.visit(written, scope) ?? reader.implied(member, 'value', scope);
    body.sources.push(base);
    reader.bind(written, body, { name: base.name, type: base });
  }
  return true;
}

function read(node: SyntaxNode, type: string, scope: LexicalScope, reader: Reader): boolean | undefined {
  switch (type) {
    case 'import_spec':
      return readImport(node, scope, reader);
    case 'type_spec':
      return readType(node, scope, reader);
    case 'method_declaration': {
      const [owner, ...typeParameters] = selectNode(node, 'receiver')?.descendantsOfType(['type_identifier']) ?? [];
      const inner = reader.open('block', scope);
      for (const name of typeParameters) reader.bind(name, inner);
      reader.readFunction(node, inner, undefined, reader.open('class', scope, owner?.text));
      return true;
    }
    case 'field_declaration': {
      const home = node.parent?.parent?.parent?.type === 'type_spec' ? scope : reader.loose;
      const fieldType = reader.visit(selectNode(node, 'type'), scope);
      for (const name of selectAll(node, 'name')) reader.bind(name, home, { type: fieldType });
      return true;
    }
    case 'keyed_element': {
      // The key is a field in a struct's literal, and an expression in a map's.
      const key = selectNode(selectNode(node, 'key'), '@identifier');
      if (key) reader.use(key, 'member', scope, { receiver: reader.implied(key, 'value', scope) });
      return false;
    }
    case 'range_clause':
    case 'receive_statement':
      if (hasToken(node, ':=')) reader.bindPattern(selectNode(node, 'left'), scope);
      return false;
    default:
      return false;
  }
}

export const GO: Grammar = {
  names: wordSet('identifier type_identifier package_identifier'),
  selves: new Set(),
  ignored: wordSet('package_clause'),
  functions: wordSet('function_declaration func_literal method_elem function_type'),
  classes: {},
  blocks: wordSet(`block if_statement for_statement expression_switch_statement type_switch_statement expression_case
    type_case communication_case`),
  binds: {
    ...eachType('const_spec var_spec parameter_declaration type_parameter_declaration', 'name'),
    ...eachType('variadic_parameter_declaration type_alias', '#0'),
    short_var_declaration: 'left',
    type_switch_statement: 'alias',
  },
  patterns: wordSet('expression_list'),
  members: { selector_expression: ['operand', 'field'], qualified_type: ['package', 'name'] },
  calls: { call_expression: ['function', 'arguments'] },
  wrappers: { pointer_type: '#0', generic_type: 'type' },
  spreads: wordSet('variadic_argument'),
  parametersOf,
  read,
};
