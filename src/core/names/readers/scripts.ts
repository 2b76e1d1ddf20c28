// How Lua and the shell define and use names.
import type { SyntaxNode } from '../../syntax/language';
import { enclosingScope, wordSet, type Binding, type Parameter, type LexicalScope } from '../facts';
import { eachType, parameter, partsOf, selectNode, type Grammar } from './grammar';
import type { Reader } from './reader';

/** A function that tests a parameter expects to lack it. */
function luaParameters(definition: SyntaxNode): Parameter[] {
  const body = selectNode(definition, 'body')?.text ?? '';
  return partsOf(selectNode(definition, 'parameters')).map(({ text }) => {
    if (text === '...') return parameter('', 'rest');
    const isTested = new RegExp(`\\b${text}\\s*(or|and|then|[=~]=\\s*nil)\\b|(not\\s+|type\\()${text}\\b`).test(body);
    return parameter(text, 'positional', isTested || !body.includes(text));
  });
}

/** Where an assignment or `function` statement puts its name: a table's members count as a class of that name. */
function homeOf(
  target: SyntaxNode,
  isLocal: boolean,
  scope: LexicalScope,
  reader: Reader,
): [SyntaxNode | undefined, LexicalScope] {
  if (target.type === 'identifier') return [target, isLocal ? scope : reader.facts.top];
  const table = reader.visit(selectNode(target, 'table'), scope);
  const name = target.type === 'bracket_index_expression' ? undefined : selectNode(target, '#-1');
  if (name) reader.skip(target);
  return [
    name,
    reader.open('class', scope, table?.kind === 'self' ? enclosingScope(scope, 'class')?.name : table?.name),
  ];
}

function readLuaAssignment(node: SyntaxNode, scope: LexicalScope, reader: Reader): void {
  const values = partsOf(selectNode(node, '@expression_list'));
  const isLocal = node.type === 'variable_declaration' || node.parent?.type === 'variable_declaration';
  for (const [at, target] of partsOf(selectNode(node, '@variable_list')).entries()) {
    const [name, home] = homeOf(target, isLocal, scope, reader);
    const value = values[at];
    const known: Partial<Binding> =
      value?.type === 'function_definition' ? { kind: 'function', parameters: luaParameters(value) } : {};
    const made = value?.type === 'function_call' ? reader.visit(value, scope) : undefined;
    if (name) reader.bindPattern(name, home, made?.kind === 'module' ? { target: made } : known);
  }
}

export const LUA: Grammar = {
  names: wordSet('identifier'),
  selves: wordSet('self'),
  ignored: wordSet('goto_statement label_statement attribute'),
  functions: wordSet('function_definition'),
  classes: {},
  blocks: wordSet('for_statement do_statement while_statement if_statement'),
  binds: { for_numeric_clause: 'name', for_generic_clause: '@variable_list' },
  patterns: wordSet('parameters variable_list'),
  keys: { field: 'name' },
  members: eachType('dot_index_expression method_index_expression', ['table', '#-1']),
  calls: { function_call: ['name', 'arguments'] },
  spreads: wordSet('vararg_expression function_call'),
  parametersOf: luaParameters,
  read(node, type, scope, reader) {
    if (type === 'assignment_statement' || type === 'variable_declaration') readLuaAssignment(node, scope, reader);
    const target = type === 'function_declaration' || type === 'function_call' ? selectNode(node, 'name') : undefined;
    if (target && type === 'function_declaration') {
      const [name, home] = homeOf(target, node.text.startsWith('local'), scope, reader);
      const binding = reader.readFunction(node, home.kind === 'class' ? home : scope, name, home);
      if (binding && target.type === 'method_index_expression') binding.parameters?.unshift(parameter('self'));
      if (binding) binding.takesSelf = binding.parameters?.[0]?.name === 'self';
      return true;
    }
    const module =
      target?.text === 'require' && selectNode(selectNode(selectNode(node, 'arguments'), '@string'), 'content');
    if (module)
      reader.use(node, 'module', scope, {
        name: module.text,
        line: module.startPosition.row + 1,
        column: module.startPosition.column + 1,
      });
    return !!module;
  },
};

export const SHELL: Grammar = {
  names: new Set(),
  selves: new Set(),
  functions: new Set(),
  classes: {},
  binds: {},
  members: {},
  calls: {},
  parametersOf: () => undefined,
  read(node, type, scope, reader) {
    if (type === 'function_definition') return !!reader.readFunction(node, scope, undefined, reader.facts.top);
    if (type === 'command_name' && /^[A-Za-z_]\w*$/.test(node.text))
      reader.use(node, 'name', scope, { call: { positional: 0, keywords: [], hasSpread: true } });
    return false;
  },
};
