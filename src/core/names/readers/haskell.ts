// How Haskell defines, imports and uses names. All of a declaration's local names share one scope.
import type { SyntaxNode } from '../../syntax/language';
import { wordSet, type LexicalScope } from '../facts';
import { eachType, partsOf, selectNode, selectAll, type Grammar } from './grammar';
import type { Reader } from './reader';

function readImport(node: SyntaxNode, scope: LexicalScope, reader: Reader): true {
  const [written, list] = [selectNode(node, 'module'), selectNode(node, 'names')];
  if (!written) return true;
  const receiver = reader.use(written, 'module', scope);
  const alias = selectNode(node, 'alias') ?? written;
  reader.bind(alias, scope, { name: `${alias.text}.`, target: receiver });
  if (/\bqualified\b/.test(node.text)) return true;
  const isHiding = /\bhiding\b/.test(node.text);
  if (!list || isHiding || list.text.includes('..')) scope.sources.push(receiver);
  for (const name of isHiding ? [] : (list?.descendantsOfType(['variable', 'name', 'constructor']) ?? []))
    reader.bind(name, scope, { target: reader.use(name, 'member', scope, { receiver }) });
  return true;
}

function bindVariables(pattern: SyntaxNode, scope: LexicalScope, reader: Reader): void {
  // `K {..}` binds the fields.
  if (/\.\.\s*}/.test(pattern.text)) scope.isOpen = true;
  for (const name of pattern.descendantsOfType(['variable'])) reader.bind(name, scope);
}

function read(node: SyntaxNode, type: string, scope: LexicalScope, reader: Reader): boolean | undefined {
  const { top } = reader.facts;
  if (type === 'import') return readImport(node, scope, reader);
  if (type === 'header' && /\(.*\bmodule\b/s.test(node.text)) top.isOpen = true;
  if (type === 'top_splice') return (top.isOpen = true);
  if (type === 'qualified') {
    const [module, name] = [selectNode(node, 'module'), selectNode(node, 'id')];
    const receiver = module && { ...reader.implied(module, 'name', scope), name: module.text.replace(/\.?$/, '.') };
    if (name && name.type !== 'operator') reader.use(name, 'member', scope, { receiver, receiverText: module?.text });
    return true;
  }
  if (
    type === 'signature' ||
    /^(data_type|newtype|type_synomym|class|instance|deriving_instance|foreign_import)$/.test(type)
  ) {
    // Type variables need no binding.
    const names = type === 'signature' ? [...selectAll(node, 'name'), ...partsOf(selectNode(node, 'names'))] : [];
    for (const name of names) if (node.parent?.type !== 'declarations') reader.bind(name, scope);
    const typeParts =
      type === 'class' || type === 'instance'
        ? partsOf(node).filter((part) => !part.type.endsWith('declarations'))
        : [node];
    for (const name of typeParts.flatMap((part) => part.descendantsOfType(['variable'])))
      if (name.parent?.type === 'field_name' || type === 'foreign_import') reader.bind(name, top);
      else if (!names.some(({ id }) => id === name.id)) reader.skip(name);
    return type === 'instance' && reader.visitChildren(node, reader.open('block', scope));
  }
  const name = type === 'function' || type === 'bind' ? selectNode(node, 'name') : undefined;
  if (name) reader.bind(name, scope, { kind: 'function' });
  const isDeclaration = /declarations$/.test(node.parent?.type ?? '') && (type === 'function' || type === 'bind');
  const inner = isDeclaration ? reader.open('function', scope) : scope;
  const patterns = [...selectAll(node, 'patterns'), ...selectAll(node, 'pattern')];
  const infix = type === 'function' ? selectNode(node, '@infix') : undefined;
  for (const pattern of infix && selectNode(node, 'match') ? [infix] : patterns) bindVariables(pattern, inner, reader);
  return isDeclaration && reader.visitChildren(node, inner);
}

export const HASKELL: Grammar = {
  names: wordSet('variable constructor name'),
  types: wordSet('name'),
  selves: new Set(),
  ignored: wordSet('quasiquote pragma fixity type_family type_instance data_family projection field_path'),
  functions: new Set(),
  classes: {},
  binds: eachType('data_type newtype type_synomym class prefix record newtype_constructor gadt_constructor', 'name'),
  members: {},
  calls: {},
  parametersOf: () => undefined,
  read,
};
