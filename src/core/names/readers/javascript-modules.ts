// Reads the imports and exports of ES modules and of CommonJS.
import type { SyntaxNode } from '../../syntax/language';
import type { LexicalScope, Use } from '../facts';
import { hasToken, partsOf, selectNode } from './grammar';
import type { Reader } from './reader';

/** The name under which `module.exports = value` is exported. */
export const WHOLE_EXPORT = '=';

export function exportsOf(reader: Reader): LexicalScope {
  const { facts } = reader;
  if (facts.exported === facts.top) facts.exported = reader.open('module', undefined);
  return facts.exported;
}

const isInTry = (node: SyntaxNode | null): boolean => !!node && (node.type === 'try_statement' || isInTry(node.parent));

function readSpecifier(source: SyntaxNode | undefined, scope: LexicalScope, reader: Reader): Use | undefined {
  const text = source?.type === 'string' && source.namedChildren.length === 1 ? selectNode(source, '#0') : undefined;
  return text && reader.use(text, 'module', scope, { isLoose: isInTry(text) });
}

/** Reads `require('x')` or `import('x')`, and binds what a declaration takes from the former. */
export function readRequire(
  call: SyntaxNode | undefined,
  scope: LexicalScope,
  reader: Reader,
  into?: { name: SyntaxNode; home: LexicalScope },
): Use | undefined {
  const callee = call?.type === 'call_expression' ? selectNode(call, 'function') : undefined;
  const isRequire = callee?.type === 'identifier' && callee.text === 'require';
  if (!isRequire && (into || callee?.type !== 'import')) return undefined;
  const receiver = readSpecifier(selectNode(selectNode(call, 'arguments'), '#0'), scope, reader);
  if (!receiver) return undefined;
  reader.skip(call);
  if (into?.name.type === 'identifier') reader.bind(into.name, into.home, { target: receiver });
  else if (into) {
    for (const part of into.name.type === 'object_pattern' ? partsOf(into.name) : []) {
      const [key = part, local = part] = [selectNode(part, 'key'), selectNode(part, 'value')];
      if (key.namedChildren.length > 0 || local.namedChildren.length > 0) continue;
      const target = reader.use(key, 'member', scope, { receiver, isShorthand: key === local });
      reader.bind(local, into.home, { target });
    }
    reader.bindPattern(into.name, into.home);
  }
  return receiver;
}

/** `{ a, b as c }`, which takes from `receiver`, or else from `scope`. */
function readSpecifiers(
  list: SyntaxNode,
  receiver: Use | undefined,
  scope: LexicalScope,
  home: LexicalScope,
  reader: Reader,
): void {
  for (const specifier of partsOf(list)) {
    const name = selectNode(specifier, 'name');
    if (!name || name.type === 'string') continue;
    const target = reader.use(name, receiver ? 'member' : 'name', scope, { receiver });
    reader.bind(selectNode(specifier, 'alias') ?? name, home, { target });
  }
}

function readImport(node: SyntaxNode, scope: LexicalScope, reader: Reader): void {
  const required = selectNode(node, '@import_require_clause');
  const receiver = readSpecifier(selectNode(required ?? node, 'source'), scope, reader);
  for (const part of required ? [required] : partsOf(selectNode(node, '@import_clause'))) {
    if (part.type === 'named_imports') readSpecifiers(part, receiver, scope, scope, reader);
    else if (part.type !== 'identifier') reader.bind(selectNode(part, '#0') ?? part, scope, { target: receiver });
    else reader.bind(part, scope, { target: reader.use(part, 'member', scope, { name: 'default', receiver }) });
  }
}

function readExport(node: SyntaxNode, scope: LexicalScope, reader: Reader): void {
  const home = scope === reader.facts.top ? exportsOf(reader) : reader.loose;
  const receiver = readSpecifier(selectNode(node, 'source'), scope, reader);
  const [clause, namespace] = [
    selectNode(node, '@export_clause'),
    selectNode(selectNode(node, '@namespace_export'), '#0'),
  ];
  if (clause) return readSpecifiers(clause, receiver, scope, home, reader);
  if (namespace) return void reader.bind(namespace, home, { target: receiver });
  if (receiver) return void home.sources.push(receiver);
  if (hasToken(node, 'namespace')) return;

  const count = reader.facts.bindings.length;
  reader.visitChildren(node, scope);
  const declared = reader.facts.bindings.slice(count).filter((binding) => binding.scope === scope);
  const standsFor = declared.map(({ name, path, line, column }): Use => ({
    kind: 'name',
    name,
    scope,
    path,
    line,
    column,
  }));
  if (hasToken(node, '=')) home.isOpen = true;
  else if (hasToken(node, 'default')) {
    const value = selectNode(node, 'value');
    const target = value?.type === 'identifier' ? reader.visit(value, scope) : standsFor[0];
    reader.bind(node, home, { name: 'default', target });
  } else
    for (const target of standsFor)
      reader.bind(node, home, { name: target.name, line: target.line, column: target.column, target });
}

export function readModuleSyntax(node: SyntaxNode, scope: LexicalScope, reader: Reader): true {
  exportsOf(reader);
  (node.type === 'import_statement' ? readImport : readExport)(node, scope, reader);
  return true;
}

function exportValue(
  at: SyntaxNode,
  name: string,
  value: SyntaxNode | undefined,
  scope: LexicalScope,
  reader: Reader,
): void {
  const home = exportsOf(reader);
  if (value && /^(arrow_function|function_expression|method_definition)$/.test(value.type)) {
    const inner = reader.open('block', scope);
    const ownName = value.type === 'function_expression' ? selectNode(value, 'name') : undefined;
    if (ownName) reader.bind(ownName, inner);
    if (name === at.text) return void reader.readFunction(value, inner, at, home);
  }
  const target = value?.type.endsWith('identifier') ? reader.visit(value, scope) : undefined;
  reader.bind(at, home, { name, target });
}

/** Reads an assignment to `module.exports` or to a property of it. False for any other. */
export function readCommonJsExport(
  left: SyntaxNode,
  value: SyntaxNode | undefined,
  scope: LexicalScope,
  reader: Reader,
): boolean {
  const name = selectNode(left, 'property');
  const isWhole = left.text === 'module.exports';
  if (!name || !(isWhole || /^(module\.)?exports$/.test(selectNode(left, 'object')?.text ?? ''))) return false;
  const home = exportsOf(reader);
  reader.skip(left);
  if (!isWhole) exportValue(name, name.text, value, scope, reader);
  else if (value?.type === 'object') {
    // In `const app = module.exports = {}`, the members come later under another name.
    home.isOpen ||= left.parent?.parent?.type !== 'expression_statement';
    for (const part of partsOf(value)) {
      const key = selectNode(part, 'key') ?? selectNode(part, 'name') ?? part;
      if (!key.type.endsWith('property_identifier')) home.isOpen = true;
      else exportValue(key, key.text, selectNode(part, 'value') ?? part, scope, reader);
    }
  } else {
    home.isOpen = true;
    exportValue(name, WHOLE_EXPORT, value, scope, reader);
  }
  // A default import of a CommonJS module gives all of it.
  if (!home.bindings.has('default')) reader.bind(name, home, { name: 'default' });
  return true;
}
