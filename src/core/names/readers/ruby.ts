// How Ruby defines, requires and uses names.
import type { SyntaxNode } from '../../syntax/language';
import { enclosingScope, wordSet, type Parameter, type LexicalScope } from '../facts';
import { eachType, parameter, partsOf, selectNode, type Grammar } from './grammar';
import type { Reader } from './reader';

const PARAMETER_KINDS: Record<string, Parameter['kind']> = {
  splat_parameter: 'rest',
  forward_parameter: 'rest',
  hash_splat_parameter: 'keywords',
  keyword_parameter: 'keyword',
};

/** Reads the calls that are declarations in all but syntax. */
function readDeclaringCall(node: SyntaxNode, scope: LexicalScope, reader: Reader): void {
  const method = selectNode(node, 'method')?.text ?? '';
  const args = partsOf(selectNode(node, 'arguments'));
  const owner = enclosingScope(scope, 'class', 'module') ?? scope;
  if (/^require(_relative)?$/.test(method)) {
    const text = args[0]?.namedChildren.length === 1 ? selectNode(args[0], '@string_content') : undefined;
    const name = `${method === 'require' ? '' : './'}${text?.text}`;
    if (text) reader.use(text, 'module', scope, { name, isLoose: node.parent?.type === 'begin' });
  } else if (/^(include|extend|prepend)$/.test(method)) {
    for (const base of args) owner.sources.push(reader.visit(base, scope) ?? reader.implied(base, 'value', scope));
  } else if (method.startsWith('attr_')) {
    for (const symbol of args)
      reader.bind(symbol, owner, { name: symbol.text.slice(1), column: symbol.startPosition.column + 2 });
  } else if (
    method === 'define_method' ||
    (scope.kind === 'class' && !/^(private|protected|public|module_function)/.test(method))
  ) {
    owner.isOpen = true;
  }
}

function read(node: SyntaxNode, type: string, scope: LexicalScope, reader: Reader): boolean | undefined {
  switch (type) {
    case 'call':
      if (!selectNode(node, 'receiver')) readDeclaringCall(node, scope, reader);
      return false;
    case 'method':
    case 'singleton_method':
      reader.readFunction(node, scope, undefined, enclosingScope(scope, 'class', 'module'));
      return true;
    case 'class':
    case 'module': {
      const name = selectNode(node, 'name');
      // A module's methods may call those of any class that includes it.
      reader.readClass(node, scope, selectNode(name, 'name') ?? name).isOpen ||= type === 'module';
      return true;
    }
    case 'block':
    case 'do_block':
      // At the top of a file or class, a block is most often run on some other object.
      return reader.visitChildren(node, { ...reader.open('block', scope), isOpen: !enclosingScope(scope, 'function') });
    case 'in_clause':
    case 'match_pattern':
    case 'test_pattern':
      return !reader.assume(selectNode(node, 'pattern')?.text ?? '');
    case 'regex':
      return !reader.assume(node.text.match(/\?<\w+>/g)?.join() ?? '');
    default:
      return false;
  }
}

export const RUBY: Grammar = {
  names: wordSet('identifier constant'),
  types: wordSet('constant'),
  selves: wordSet('self super'),
  functions: wordSet('lambda'),
  classes: { class: ['superclass'] },
  binds: {
    ...eachType('assignment operator_assignment', 'left'),
    ...eachType(
      'optional_parameter keyword_parameter splat_parameter hash_splat_parameter block_parameter alias',
      'name',
    ),
    block_parameters: '@identifier',
    destructured_parameter: '@identifier',
    exception_variable: '#0',
    for: 'pattern',
  },
  patterns: wordSet(
    'method_parameters lambda_parameters left_assignment_list destructured_left_assignment rest_assignment',
  ),
  members: { call: ['receiver', 'method'], scope_resolution: ['scope', 'name'] },
  calls: { call: ['method', 'arguments'] },
  spreads: wordSet('splat_argument hash_splat_argument forward_argument'),
  keywordOf: (argument) =>
    selectNode(argument, 'key')?.type === 'hash_key_symbol' ? selectNode(argument, 'key') : undefined,
  parametersOf: (definition) =>
    partsOf(selectNode(definition, 'parameters'))
      .filter(({ type }) => type !== 'block_parameter')
      .map((node) =>
        parameter((selectNode(node, 'name') ?? node).text, PARAMETER_KINDS[node.type], !!selectNode(node, 'value')),
      ),
  read,
  refine(_node, _inner, binding) {
    if (binding?.name === 'method_missing') binding.scope.isOpen = true;
  },
};
