// The layout of a Python or JavaScript module: its statements, imports and lists of exports, by their offsets.
import { dialectNamed } from '../names/dialects';
import type { FileFacts, Use } from '../names/facts';
import { partsOf } from '../names/readers/grammar';
import { bindingsInScope } from '../names/resolver';
import type { SyntaxNode } from '../syntax/language';
import { languageOf } from '../syntax/languages';
import { wholeLines } from './lists';
import { extentOf } from './sites';
import { covers, type OffsetRange, type ParsedSource } from './source';

/** `name` is `*` for the module as a whole, and then `local` is empty for a wildcard. Python's `import a.b` binds `a.b`. */
export interface Import {
  specifier: string;
  name: string;
  local: string;
  /** Only a type checker sees it. */
  isType?: boolean;
  /** It is passed on, as by `export { a } from`, and `local` is the name that it goes by. */
  isExport?: boolean;
}

export interface ImportItem extends Import, OffsetRange {}

export interface ImportStatement extends OffsetRange {
  /** Python's `import a, b` has its first one here. */
  specifier: string;
  specifierAt: OffsetRange;
  items: ImportItem[];
  isRequire?: boolean;
  isType: boolean;
  isTop: boolean;
  /** In Python, the statements of its block, which may not become empty. */
  siblings?: number;
}

export interface ExportItem extends OffsetRange {
  local: string;
  name: string;
}

/** `__all__`, `export { a }`, `module.exports = { a }`, or `exports.a = a` with its one item. */
export interface ExportList extends OffsetRange {
  kind: 'all' | 'export' | 'object' | 'assignment';
  items: ExportItem[];
  /** The offset of the closing bracket. */
  close: number;
}

/** A top-level statement. Its extent is whole lines, with the comments directly above it. */
export interface Statement extends OffsetRange {
  code: OffsetRange;
  /** A `preamble` says how the file is read, such as a docstring or `'use strict'`. */
  kind: 'preamble' | 'import' | 'exports' | 'other';
}

export interface Layout {
  statements: Statement[];
  imports: ImportStatement[];
  exportLists: ExportList[];
  /** The bodies of functions. In Python, `opening` is the first statement after any docstring. */
  bodies: (OffsetRange & { opening?: number })[];
  /** Annotations that are not evaluated when the module loads. */
  annotations: OffsetRange[];
  /** Names in annotations that are written as strings. */
  quotedNames: { name: string; offset: number }[];
  /** In JavaScript, the insides of all strings that may name a module. */
  paths: OffsetRange[];
}

export interface LaidOut {
  source: ParsedSource;
  layout: Layout;
}

export interface Module extends LaidOut {
  facts: FileFacts;
}

const FILE_HEADER =
  /^#!|coding[:=]|copyright|licen[cs]e|spdx|@(file|module|flow|ts-(no)?check)|eslint-disable\s|<reference/i;

export function readStatements(
  root: SyntaxNode,
  source: ParsedSource,
  kindOf: (node: SyntaxNode) => Statement['kind'],
): Statement[] {
  return partsOf(root).map((node) => {
    let first = node;
    for (let above = first.previousNamedSibling; above?.type === 'comment'; above = first.previousNamedSibling) {
      if (above.endPosition.row < first.startPosition.row - 1 || source.before(above.startIndex).trim() !== '') break;
      first = above;
    }
    const isHeader =
      !first.previousNamedSibling && FILE_HEADER.test(source.text.slice(first.startIndex, node.startIndex));
    const lines = wholeLines(source, { start: (isHeader ? node : first).startIndex, end: node.endIndex });
    return { ...lines, code: extentOf(node), kind: kindOf(node) };
  });
}

export const isInAny = (extents: readonly OffsetRange[], offset: number): boolean =>
  extents.some((extent) => covers(extent, offset));

export const runsAtLoad = ({ bodies, annotations }: Layout, offset: number): boolean =>
  !isInAny(bodies, offset) && !isInAny(annotations, offset);

export const isPython = ({ source }: LaidOut): boolean => languageOf(source.path, source.text)?.name === 'python';

export const isWholeModule = ({ name, local }: Import): boolean => name === '*' && local !== '';

export const isWildcard = ({ name, local }: Import): boolean => name === '*' && local === '';

/** The variable that an import binds. */
export const boundVariableOf = ({ local }: Import): string => local.replace(/\..*/, '');

export interface NameUse {
  name: string;
  offset: number;
  use?: Use;
}

/** The uses of top-level, built-in and undefined names: all that no local variable hides. */
export function listTopUses({ source, facts, layout }: Module): NameUse[] {
  const dialect = dialectNamed(facts.language);
  const isTop = (use: Use): boolean => (bindingsInScope(use, dialect)?.[0]?.scope ?? facts.top) === facts.top;
  const uses = facts.uses
    .filter((use) => use.kind === 'name' && isTop(use))
    .map((use) => ({ name: use.name, offset: source.offsetOf(use), use }));
  // The facts leave out `typeof a`, where `a` may be undefined.
  const tested = Array.from(
    facts.language === 'python' ? [] : source.text.matchAll(/(?<=\btypeof )[\w$]+/g),
    (found) => ({ name: found[0], offset: found.index }),
  );
  return [
    ...uses,
    ...layout.quotedNames,
    ...tested.filter(({ name }) => facts.assumed.has(name) && facts.top.bindings.has(name)),
  ];
}
