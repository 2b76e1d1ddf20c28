// How Rust defines, imports and uses names.
import type { SyntaxNode } from '../../syntax/language';
import { wordSet, type LexicalScope, type Use } from '../facts';
import { eachType, parameter, partsOf, selectNode, type Grammar } from './grammar';
import type { Reader } from './reader';

/** Macros whose arguments are ordinary expressions. */
const PLAIN_MACRO = /^(e?print(ln)?|format|write(ln)?|(debug_)?assert(_eq|_ne)?|vec|panic|dbg)$/;
const PLAIN_DERIVE = /\b(Debug|Clone|Copy|(Partial)?(Eq|Ord)|Hash|Default)\b|[\s,]/g;

/** Reads a path or a list in a `use`. `receiver` is the path before it. */
function readUseTree(
  node: SyntaxNode | undefined,
  receiver: Use | undefined,
  scope: LexicalScope,
  reader: Reader,
): void {
  const readPath = (path: SyntaxNode | undefined): Use | undefined => {
    if (!path || (receiver && path.type === 'self')) return receiver;
    const isScoped = path.type === 'scoped_identifier';
    const before = isScoped ? readPath(selectNode(path, 'path')) : receiver;
    return reader.use((isScoped && selectNode(path, 'name')) || path, before ? 'member' : 'name', scope, {
      receiver: before,
    });
  };
  if (!node) return;
  if (node.type === 'use_list') return partsOf(node).forEach((item) => readUseTree(item, receiver, scope, reader));
  if (node.type === 'scoped_use_list')
    return readUseTree(selectNode(node, 'list'), readPath(selectNode(node, 'path')), scope, reader);
  const target = readPath(/^use_(wildcard|as_clause)$/.test(node.type) ? selectNode(node, '#0') : node);
  const alias = selectNode(node, 'alias');
  if (target && node.type === 'use_wildcard') scope.sources.push(target);
  else if (target)
    reader.bind(alias ?? selectNode(node, 'name') ?? node, scope, { name: alias?.text ?? target.name, target });
}

/** A macro's arguments are only tokens, in which calls and paths can still be told by their punctuation. */
function readTokens(tree: SyntaxNode, isPlain: boolean, scope: LexicalScope, reader: Reader): void {
  const tokens = tree.children;
  let previous: Use | undefined;
  for (const [at, token] of tokens.entries()) {
    if (token.type === 'token_tree') readTokens(token, isPlain && tokens[at - 1]?.type !== '!', scope, reader);
    if (token.type !== 'identifier') continue;
    const [before, after] = [tokens[at - 1]?.text, tokens[at + 1]?.text ?? ''];
    const owner = tokens[at - 2]?.type;
    const call = after.startsWith('(') ? { positional: 0, keywords: [], hasSpread: true } : undefined;
    const isMember = before === '.' || before === '::';
    const known = before === '::' && owner === 'identifier' ? previous : undefined;
    const receiver = isMember
      ? (known ?? reader.implied(token, owner === 'self' && before === '.' ? 'self' : 'value', scope))
      : undefined;
    if (before === '|' || after === '|' || before === 'fn' || before === 'let') reader.assume(token.text);
    previous = reader.use(token, isMember ? 'member' : 'name', scope, {
      receiver,
      call,
      isLoose: !isPlain || !(call || after === '::'),
    });
  }
}

function read(node: SyntaxNode, type: string, scope: LexicalScope, reader: Reader): boolean | undefined {
  const name = /_item$|^extern_crate/.test(type) ? selectNode(node, 'name') : undefined;
  switch (type) {
    case 'use_declaration':
      readUseTree(selectNode(node, 'argument'), undefined, scope, reader);
      return true;
    case 'extern_crate_declaration':
      return reader.assume(node.text);
    case 'mod_item': {
      const body = selectNode(node, 'body') && reader.open('module', scope, name?.text);
      const isLoose =
        /\bpath\s*=/.test(node.previousNamedSibling?.text.slice(0, 200) ?? '') || scope !== reader.facts.top;
      if (name)
        reader.bind(
          name,
          scope,
          body ? { kind: 'class', body } : { target: reader.use(name, 'module', scope, { isLoose }) },
        );
      return reader.visitChildren(node, body ?? scope);
    }
    case 'impl_item': {
      const outer = reader.open('block', scope);
      reader.visit(selectNode(node, 'type_parameters'), outer);
      const body = reader.open('class', outer, reader.visit(selectNode(node, 'type'), outer)?.name);
      const trait = reader.visit(selectNode(node, 'trait'), outer);
      if (trait) body.sources.push(trait);
      return reader.visitChildren(node, body);
    }
    case 'macro_invocation': {
      const macro = reader.visit(selectNode(node, 'macro'), scope);
      const tokens = selectNode(node, '@token_tree');
      if (macro) macro.isLoose = true;
      if (scope.kind === 'module' || scope.kind === 'class') return (scope.isOpen = reader.assume(node.text));
      if (tokens) readTokens(tokens, PLAIN_MACRO.test(macro?.name ?? ''), scope, reader);
      return true;
    }
    case 'macro_definition':
      reader.bindPattern(selectNode(node, 'name'), scope);
      return reader.assume(selectNode(node, 'name')?.text ?? '');
    case 'crate':
    case 'super':
      return node.parent?.type === 'visibility_modifier' || !!reader.use(node, 'name', scope);
    case 'shorthand_field_initializer':
      return !!reader.use(node, 'name', scope, { isShorthand: true });
    case 'field_initializer': {
      const field = selectNode(node, 'field');
      if (field) reader.use(field, 'member', scope, { receiver: reader.implied(field, 'value', scope) });
      return false;
    }
    default:
      return false;
  }
}

export const RUST: Grammar = {
  names: wordSet('identifier type_identifier'),
  selves: wordSet('self Self'),
  ignored: wordSet('attribute_item inner_attribute_item lifetime label visibility_modifier lifetime_parameter'),
  labels: { type_binding: 'name' },
  functions: wordSet('function_item function_signature_item closure_expression function_type'),
  classes: { ...eachType('struct_item enum_item union_item', []), trait_item: ['bounds'] },
  blocks: wordSet('block match_arm for_expression if_expression while_expression'),
  binds: {
    ...eachType('const_item static_item type_item associated_type enum_variant field_declaration', 'name'),
    ...eachType('type_parameter const_parameter', 'name'),
    ...eachType('let_declaration let_condition parameter for_expression match_arm', 'pattern'),
  },
  patterns: wordSet(`closure_parameters tuple_pattern tuple_struct_pattern struct_pattern field_pattern ref_pattern
    mut_pattern reference_pattern slice_pattern captured_pattern or_pattern match_pattern`),
  members: {
    field_expression: ['value', 'field'],
    ...eachType('scoped_identifier scoped_type_identifier', ['path', 'name']),
  },
  calls: { call_expression: ['function', 'arguments'] },
  wrappers: { generic_function: 'function', generic_type: 'type', reference_type: 'type' },
  spreads: wordSet('attribute_item'),
  parametersOf: (definition) =>
    partsOf(selectNode(definition, 'parameters'))
      .filter(({ type }) => type !== 'attribute_item')
      .map((node) =>
        parameter(selectNode(node, 'pattern')?.text, node.type === 'variadic_parameter' ? 'rest' : 'positional'),
      ),
  read,
  refine(node, inner, binding, reader) {
    if (binding?.kind === 'function') {
      binding.takesSelf = /^[^:]*\bself\b/.test(selectNode(selectNode(node, 'parameters'), '#0')?.text ?? '');
      const isOfTrait = binding.scope.sources.length > 0 && node.parent?.parent?.type === 'impl_item';
      const name = selectNode(node, 'name');
      if (name && isOfTrait) reader.use(name, 'member', binding.scope, { receiver: binding.scope.sources[0] });
    }
    if (inner.kind !== 'class') return;
    // A derive from another crate adds methods.
    for (let above = node.previousNamedSibling; above?.type === 'attribute_item'; above = above.previousNamedSibling)
      inner.isOpen ||= /derive\((.*)\)/s.exec(above.text)?.[1]?.replace(PLAIN_DERIVE, '').length ? true : undefined;
  },
};
