// Reads the layout of a JavaScript or TypeScript module, in ES or CommonJS form.
import { hasToken, partsOf, selectNode } from '../names/readers/grammar';
import type { SyntaxNode } from '../syntax/language';
import {
  readStatements,
  type ExportList,
  type ImportItem,
  type ImportStatement,
  type Layout,
  type Statement,
} from './layout';
import { extentOf } from './sites';
import type { OffsetRange, ParsedSource } from './source';

const FUNCTIONS = [
  'function_declaration',
  'generator_function_declaration',
  'function_expression',
  'generator_function',
  'arrow_function',
  'method_definition',
];
const LOADER =
  /^(require(\.resolve)?|import(\.meta\.resolve)?|URL|proxyquire|rewire|(jest|vi)\.(\w*[mM]ock\w*|\w+Actual))$/;

const insideOf = ({ startIndex, endIndex }: SyntaxNode): OffsetRange => ({ start: startIndex + 1, end: endIndex - 1 });

function readItems(part: SyntaxNode, common: Pick<ImportItem, 'specifier' | 'isType' | 'isExport'>): ImportItem[] {
  const item = (node: SyntaxNode, name: string, local: string): ImportItem => ({
    ...common,
    ...extentOf(node),
    name,
    local,
    isType: common.isType || hasToken(node, 'type'),
  });
  if (part.type === 'import_clause') return partsOf(part).flatMap((one) => readItems(one, common));
  if (part.type === 'identifier') return [item(part, 'default', part.text)];
  if (/^namespace_|^import_require/.test(part.type)) return [item(part, '*', selectNode(part, '#0')?.text ?? '')];
  if (part.type === '*') return [item(part, '*', '')];
  if (part.type !== 'named_imports' && part.type !== 'export_clause') return [];
  return partsOf(part).map((one) => {
    const name = selectNode(one, 'name')?.text ?? 'default';
    return item(one, name, selectNode(one, 'alias')?.text ?? name);
  });
}

function readRequire(node: SyntaxNode): ImportStatement | undefined {
  const [declarator, another] = partsOf(node);
  const [pattern, call] = [selectNode(declarator, 'name'), selectNode(declarator, 'value')];
  const string =
    selectNode(call, 'function')?.text === 'require' ? selectNode(selectNode(call, 'arguments'), '@string') : undefined;
  if (!pattern || !string || another || node.parent?.type === 'export_statement') return undefined;
  const specifier = string.text.slice(1, -1);
  const parts = pattern.type === 'identifier' ? [pattern] : partsOf(pattern);
  if (pattern.type === 'array_pattern' || !parts.every(({ text }) => /^[\w$]+(\s*:\s*[\w$]+)?$/.test(text)))
    return undefined;
  const items = parts.map((part) => ({
    ...extentOf(part),
    specifier,
    name: part === pattern ? '*' : (selectNode(part, 'key') ?? part).text,
    local: (selectNode(part, 'value') ?? part).text,
  }));
  return {
    ...extentOf(node),
    specifier,
    specifierAt: insideOf(string),
    items,
    isRequire: true,
    isType: false,
    isTop: node.parent?.type === 'program',
  };
}

function readImport(node: SyntaxNode): ImportStatement | undefined {
  if (/^(lexical|variable)_declaration$/.test(node.type)) return readRequire(node);
  const string = /^(im|ex)port_statement$/.test(node.type)
    ? selectNode(selectNode(node, '@import_require_clause') ?? node, 'source')
    : undefined;
  if (!string) return undefined;
  const common = {
    specifier: string.text.slice(1, -1),
    isType: hasToken(node, 'type'),
    isExport: node.type === 'export_statement',
  };
  const items = node.children.flatMap((part) => readItems(part, common));
  return {
    ...extentOf(node),
    specifier: common.specifier,
    specifierAt: insideOf(string),
    items,
    isType: common.isType,
    isTop: node.parent?.type === 'program',
  };
}

function readExportList(node: SyntaxNode): ExportList | undefined {
  const clause =
    node.type === 'export_statement' && !selectNode(node, 'source') ? selectNode(node, '@export_clause') : undefined;
  if (clause) {
    const items = readItems(clause, { specifier: '' }).map(({ start, end, name, local }) => ({
      start,
      end,
      local: name,
      name: local,
    }));
    return { ...extentOf(node), kind: 'export', items, close: clause.endIndex - 1 };
  }
  const assignment = node.type === 'expression_statement' ? selectNode(node, '@assignment_expression') : undefined;
  const [left, value] = [selectNode(assignment, 'left')?.text ?? '', selectNode(assignment, 'right')];
  const name = /^(?:module\.)?exports\.([\w$]+)$/.exec(left)?.[1];
  if (name && value?.type === 'identifier')
    return { ...extentOf(node), kind: 'assignment', items: [{ ...extentOf(node), name, local: value.text }], close: 0 };
  if (left !== 'module.exports' || value?.type !== 'object') return undefined;
  const items = partsOf(value).map((part) => ({
    ...extentOf(part),
    name: (selectNode(part, 'key') ?? part).text,
    local: (selectNode(part, 'value') ?? part).text,
  }));
  return { ...extentOf(node), kind: 'object', items, close: value.endIndex - 1 };
}

function kindOf(node: SyntaxNode): Statement['kind'] {
  if (node.type === 'hash_bang_line' || /^['"]use \w+['"];?$/.test(node.text)) return 'preamble';
  if (readImport(node)) return 'import';
  return readExportList(node)?.items.every(({ local }) => /^[\w$]+$/.test(local)) ? 'exports' : 'other';
}

function mayNameModule({ parent }: SyntaxNode): boolean {
  const call = parent?.type === 'arguments' ? (parent.parent ?? undefined) : undefined;
  if (call) return LOADER.test((selectNode(call, 'function') ?? selectNode(call, 'constructor'))?.text ?? '');
  return (
    /^(import_(statement|require_clause)|module)$/.test(parent?.type ?? '') ||
    (parent?.type === 'export_statement' && !!selectNode(parent, 'source'))
  );
}

export const readJavaScriptLayout = (root: SyntaxNode, source: ParsedSource): Layout => ({
  statements: readStatements(root, source, kindOf),
  imports: root
    .descendantsOfType(['import_statement', 'export_statement', 'lexical_declaration', 'variable_declaration'])
    .flatMap((node) => readImport(node) ?? []),
  exportLists: partsOf(root).flatMap((node) => readExportList(node) ?? []),
  bodies: root
    .descendantsOfType(FUNCTIONS)
    .map((node) => ({ start: (selectNode(node, 'parameters') ?? node).startIndex, end: node.endIndex })),
  annotations: root
    .descendantsOfType([
      'type_annotation',
      'type_arguments',
      'type_alias_declaration',
      'interface_declaration',
      'implements_clause',
    ])
    .map(extentOf),
  quotedNames: [],
  paths: root.descendantsOfType(['string']).filter(mayNameModule).map(insideOf),
});
