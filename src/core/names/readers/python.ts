// How Python defines, imports and uses names.
import type { SyntaxNode } from '../../syntax/language';
import { enclosingScope, wordSet, type Parameter, type LexicalScope } from '../facts';
import { eachType, parameter, partsOf, selectNode, selectAll, type Grammar } from './grammar';
import type { Reader } from './reader';

/** Decorators that change neither a function's parameters nor a class's members. */
const PLAIN_DECORATOR =
  /^@(\w+\.)?(staticmethod|classmethod|abstractmethod|override|final|dataclass|cache|lru_cache)\b/;
const TARGET_LISTS = wordSet(`pattern_list tuple_pattern list_pattern list_splat_pattern dictionary_splat_pattern tuple
  list list_splat as_pattern_target parenthesized_expression`);

const decoratorsOf = ({ parent }: SyntaxNode): string[] =>
  parent?.type === 'decorated_definition' ? selectAll(parent, '@decorator').map(({ text }) => text) : [];

function parametersOf(definition: SyntaxNode): Parameter[] | undefined {
  if (!decoratorsOf(definition).every((text) => PLAIN_DECORATOR.test(text))) return undefined;
  let kind: Parameter['kind'] = 'positional';
  return partsOf(selectNode(definition, 'parameters')).flatMap((node) => {
    const [, stars, name] = /^(\**)\s*([^\s:=/]*)/.exec(node.text) ?? [];
    if (stars) kind = 'keyword';
    if (!name) return [];
    return parameter(name, stars ? (stars === '*' ? 'rest' : 'keywords') : kind, node.type.includes('default'));
  });
}

/** True in a `try`, or under a test of the version or platform, where an import may fail or never run. */
function isGuarded(node: SyntaxNode | null): boolean {
  if (!node) return false;
  const isConditional =
    node.type === 'if_statement' && /\b(sys|os|platform)\.|PY\d/.test(selectNode(node, 'condition')?.text ?? '');
  return node.type === 'try_statement' || isConditional || isGuarded(node.parent);
}

function readImport(node: SyntaxNode, scope: LexicalScope, reader: Reader): true {
  const isLoose = isGuarded(node);
  const from = selectNode(node, 'module_name');
  const receiver = from && reader.use(from, 'module', scope, { isLoose });
  if (receiver && selectNode(node, '@wildcard_import')) scope.sources.push(receiver);
  for (const item of selectAll(node, 'name')) {
    const [name = item, alias] = [selectNode(item, 'name'), selectNode(item, 'alias')];
    const target = reader.use(name, receiver ? 'member' : 'module', scope, { receiver, isLoose });
    // `import a.b` binds `a`.
    const first = selectNode(name, '#0') ?? name;
    reader.bind(alias ?? first, scope, {
      target: alias || first.text === name.text ? target : { ...target, name: first.text },
    });
  }
  return true;
}

/** The class of the method whose first parameter is `name`. */
function classOfSelf(name: string, scope: LexicalScope | undefined): LexicalScope | undefined {
  if (scope?.selfName === name) return scope.parent;
  return scope && !scope.bindings.has(name) ? classOfSelf(name, scope.parent) : undefined;
}

function bindTarget(target: SyntaxNode | undefined, scope: LexicalScope, reader: Reader, value?: SyntaxNode): void {
  if (!target) return;
  if (TARGET_LISTS.has(target.type)) return partsOf(target).forEach((part) => bindTarget(part, scope, reader));
  const type = value?.type === 'call' ? reader.visit(value, scope) : undefined;
  // `global x` is read as an alias, and what is assigned to it belongs to the module.
  const isOuter = scope.bindings.get(target.text)?.[0]?.target?.kind === 'name';
  if (target.type === 'identifier') reader.bind(target, isOuter ? reader.facts.top : scope, { type });
  const [object, name] = [selectNode(target, 'object'), selectNode(target, 'attribute')];
  if (!object || !name) return;
  reader.bind(name, classOfSelf(object.text, scope) ?? reader.loose, { type });
  reader.visit(object, scope);
  reader.skip(target);
}

function readParameters(list: SyntaxNode, scope: LexicalScope, reader: Reader): true {
  for (const node of partsOf(list)) {
    // Defaults and annotations are evaluated where the function is defined.
    const [type] = ['type', 'value'].map((field) => reader.visit(selectNode(node, field), scope.parent ?? scope));
    const name = node.type === 'identifier' ? node : selectNode(node, '#0');
    if (name?.type === 'identifier') reader.bind(name, scope, { type });
    else bindTarget(name, scope, reader);
  }
  return true;
}

function read(node: SyntaxNode, type: string, scope: LexicalScope, reader: Reader): boolean | undefined {
  switch (type) {
    case 'import_statement':
    case 'import_from_statement':
      return readImport(node, scope, reader);
    case 'parameters':
    case 'lambda_parameters':
      return readParameters(node, scope, reader);
    case 'assignment':
    case 'for_statement':
    case 'for_in_clause':
      bindTarget(
        selectNode(node, 'left'),
        scope,
        reader,
        type === 'assignment' ? selectNode(node, 'right') : undefined,
      );
      return false;
    case 'as_pattern':
      bindTarget(selectNode(node, '#-1'), scope, reader);
      return false;
    case 'named_expression':
      bindTarget(selectNode(node, 'name'), enclosingScope(scope, 'function', 'module') ?? scope, reader);
      return false;
    case 'global_statement':
      for (const name of partsOf(node))
        reader.bind(name, scope, { target: reader.use(name, 'name', reader.facts.top, { isLoose: true }) });
      return true;
    case 'dotted_name':
      // Outside imports, it is in a `case` pattern, where a lone name captures.
      if (node.namedChildren.length === 1 && node.parent?.type !== 'class_pattern')
        bindTarget(selectNode(node, '#0'), scope, reader);
      else reader.visit(selectNode(node, '#0'), scope);
      return true;
    case 'type_alias_statement':
      for (const name of selectNode(node, 'left')?.descendantsOfType(['identifier']) ?? []) reader.bind(name, scope);
      return false;
    case 'type_parameter':
      if (node.parent?.type.endsWith('_definition')) return reader.assume(node.text);
      return false;
    case 'identifier':
      return classOfSelf(node.text, scope) !== undefined && !!reader.use(node, 'self', scope);
    case 'call': {
      const callee = selectNode(node, 'function')?.text;
      if (callee === 'globals' || callee === 'exec') reader.facts.top.isOpen = true;
      if (callee === 'setattr' || callee === 'vars' || callee?.endsWith('.__dict__.update'))
        (enclosingScope(scope, 'class') ?? reader.loose).isOpen = true;
      return callee === 'super' && !!reader.use(node, 'super', scope);
    }
    default:
      return false;
  }
}

export const PYTHON: Grammar = {
  names: wordSet('identifier'),
  selves: new Set(),
  ignored: wordSet('future_import_statement'),
  labels: { keyword_argument: 'name', keyword_pattern: '#0' },
  functions: wordSet('function_definition lambda'),
  classes: { class_definition: ['superclasses'] },
  blocks: wordSet('list_comprehension set_comprehension dictionary_comprehension generator_expression'),
  binds: { splat_pattern: '#0', ...eachType('function_definition lambda', '@none') },
  members: { attribute: ['object', 'attribute'], member_type: ['#0', '#1'] },
  calls: { call: ['function', 'arguments'] },
  wrappers: { type: '#0' },
  spreads: wordSet('list_splat dictionary_splat'),
  keywordOf: (argument) => (argument.type === 'keyword_argument' ? selectNode(argument, 'name') : undefined),
  parametersOf,
  read,
  refine(node, inner, binding, reader) {
    reader.visit(selectNode(node, 'return_type'), inner.parent ?? inner);
    const decorators = decoratorsOf(node);
    if (inner.kind === 'class') inner.isOpen = !decorators.every((text) => PLAIN_DECORATOR.test(text));
    else if (binding?.name.startsWith('__getattr')) binding.scope.isOpen = true;
    if (binding?.kind !== 'function' || binding.scope.kind !== 'class' || decorators.includes('@staticmethod')) return;
    inner.selfName = /^\w+/.exec(selectNode(selectNode(node, 'parameters'), '#0')?.text ?? '')?.[0];
    if (!decorators.includes('@classmethod')) binding.takesSelf = true;
    else if (binding.parameters?.[0]?.kind === 'positional') binding.parameters.shift();
  },
};
