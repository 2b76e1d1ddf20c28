// Reads the layout of a Python module.
import { partsOf, selectNode, selectAll } from '../names/readers/grammar';
import type { SyntaxNode } from '../syntax/language';
import {
  readStatements,
  type ExportList,
  type ImportItem,
  type ImportStatement,
  type Layout,
  type Statement,
} from './layout';
import { extentOf, findNode, isAnnotationString, listAncestors } from './sites';
import type { ParsedSource } from './source';

const IMPORTS = ['import_statement', 'import_from_statement', 'future_import_statement'];

const isTypeBlock = (node: SyntaxNode): boolean =>
  node.parent?.type === 'if_statement' &&
  node.type === 'block' &&
  /^(\w+\.)?TYPE_CHECKING$/.test(selectNode(node.parent, 'condition')?.text ?? '');

const isDocstring = (node: SyntaxNode | undefined): boolean =>
  node?.type === 'expression_statement' && selectNode(node, '#0')?.type === 'string';

function readImport(node: SyntaxNode): ImportStatement {
  const isType = listAncestors(node).some(isTypeBlock);
  const from = selectNode(node, 'module_name') ?? node.children.find(({ type }) => type === '__future__');
  const items = [...selectAll(node, 'name'), ...selectAll(node, '@wildcard_import')].map((item): ImportItem => {
    const name = (selectNode(item, 'name') ?? item).text;
    const local = selectNode(item, 'alias')?.text ?? (name === '*' ? '' : name);
    return { ...extentOf(item), specifier: from?.text ?? name, name: from ? name : '*', local, isType };
  });
  const isTop = node.parent?.type === 'module';
  const siblings = isTop ? undefined : partsOf(node.parent ?? undefined).length;
  const first = selectNode(node, 'name') ?? node;
  return {
    ...extentOf(node),
    specifier: items[0]?.specifier ?? '',
    specifierAt: extentOf(from ?? selectNode(first, 'name') ?? first),
    items,
    isType,
    isTop,
    siblings,
  };
}

function readExportList(statement: SyntaxNode): ExportList[] {
  const list = /^__all__\b/.test(statement.text) ? selectNode(selectNode(statement, '#0'), 'right') : undefined;
  if (!list || !/^(list|tuple)$/.test(list.type)) return [];
  const items = partsOf(list).map((item) => ({
    ...extentOf(item),
    local: item.text.slice(1, -1),
    name: item.text.slice(1, -1),
  }));
  return [{ ...extentOf(statement), kind: 'all', items, close: list.endIndex - 1 }];
}

function kindOf(node: SyntaxNode): Statement['kind'] {
  const holdsOnlyImports = (block: SyntaxNode | undefined): boolean =>
    !!block && isTypeBlock(block) && partsOf(block).every(({ type }) => IMPORTS.includes(type));
  if (
    IMPORTS.includes(node.type) ||
    (holdsOnlyImports(selectNode(node, 'consequence')) && !selectNode(node, 'alternative'))
  )
    return 'import';
  if (readExportList(node).length > 0) return 'exports';
  const isFirst = (): boolean => partsOf(node.parent ?? undefined)[0]?.id === node.id;
  return (isDocstring(node) && isFirst()) || /^__metaclass__\s*=/.test(node.text) ? 'preamble' : 'other';
}

function readBodies(root: SyntaxNode): Layout['bodies'] {
  return root.descendantsOfType(['function_definition', 'lambda']).flatMap((node) => {
    const body = selectNode(node, 'body');
    if (!body) return [];
    const [first, second] = body.type === 'block' ? partsOf(body) : [];
    const opening = (isDocstring(first) ? second : first)?.startIndex;
    return { ...extentOf(body), opening };
  });
}

export function readPythonLayout(root: SyntaxNode, source: ParsedSource): Layout {
  const imports = root.descendantsOfType(IMPORTS).map(readImport);
  const typingCalls = Array.from(
    source.text.matchAll(/\b(cast|TypeVar|ForwardRef)\(/g),
    ({ index }) => listAncestors(findNode(root, source, index)).find(({ type }) => type === 'call') ?? [],
  ).flat();
  const types = root.descendantsOfType(['type']);
  const quoted = [...types, ...typingCalls]
    .flatMap((node) => (/['"]/.test(node.text) ? node.descendantsOfType(['string']) : []))
    .filter(isAnnotationString);
  const isPostponed = imports.some(
    ({ specifier, items }) => specifier === '__future__' && items.some(({ name }) => name === 'annotations'),
  );
  return {
    statements: readStatements(root, source, kindOf),
    imports,
    exportLists: partsOf(root).flatMap(readExportList),
    bodies: readBodies(root),
    annotations: [...quoted, ...(isPostponed ? types : [])].map(extentOf),
    quotedNames: quoted.flatMap(({ text, startIndex }) =>
      Array.from(text.matchAll(/(?<![\w.])[A-Za-z_]\w*/g), (found) => ({
        name: found[0],
        offset: startIndex + found.index,
      })),
    ),
    paths: [],
  };
}
