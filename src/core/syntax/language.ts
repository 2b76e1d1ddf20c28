// Syntax nodes, and the description of a language that turns them into an outline.
import type { LineRange } from '../text/lines';

/** Both count from 0. */
export interface Position {
  row: number;
  column: number;
}

/** The part of a tree-sitter node that we use. Indexes are into the text without its BOM, and with LF for CRLF. */
export interface SyntaxNode {
  type: string;
  text: string;
  startPosition: Position;
  endPosition: Position;
  startIndex: number;
  endIndex: number;
  id: number;
  isNamed: boolean;
  hasError: boolean;
  isMissing: boolean;
  parent: SyntaxNode | null;
  previousNamedSibling: SyntaxNode | null;
  nextNamedSibling: SyntaxNode | null;
  children: SyntaxNode[];
  namedChildren: SyntaxNode[];
  childForFieldName(field: string): SyntaxNode | null;
  childrenForFieldName(field: string): SyntaxNode[];
  descendantsOfType(types: string[]): SyntaxNode[];
  descendantForPosition(start: Position, end?: Position): SyntaxNode | null;
}

export interface DefinitionReading {
  kind: 'definition';
  name: string;
  /** The node that holds the name. */
  at: SyntaxNode;
  /** The node whose children are its members. */
  body?: SyntaxNode | null;
  /** Its body is a function's, so the variables there are not members. */
  isFunction?: boolean;
  isVariable?: boolean;
  owner?: string;
  secondary?: boolean;
}

/** What a node is to the outline. The definitions in a group count as if they stood in its place. */
export type Reading = DefinitionReading | { kind: 'import' } | { kind: 'group'; nodes: SyntaxNode[] };

export type LanguageName =
  | 'javascript'
  | 'typescript'
  | 'python'
  | 'go'
  | 'rust'
  | 'java'
  | 'c'
  | 'cpp'
  | 'haskell'
  | 'csharp'
  | 'ruby'
  | 'php'
  | 'kotlin'
  | 'shell'
  | 'lua';

/** How to read one grammar's trees. The lists hold its node types. */
export interface Language {
  name: LanguageName;
  /** The tree holds only the scripts of a Vue or Svelte file, whose template may use and define other names. */
  isEmbedded?: boolean;
  /** The compiled grammar, as PACKAGE/FILE. */
  grammar: string;
  extensions: string[];
  /** Named by their `name` field. */
  definitions: string[];
  /** Definitions with members in their `body` field. */
  containers?: string[];
  /** Definitions that can have other functions in their `body` field. */
  functions?: string[];
  /** Nodes that hold one definition and belong to it, such as `export`. */
  wrappers?: string[];
  /** Nodes to look through, such as `if`. */
  groups?: string[];
  imports: string[];
  comments: string[];
  /** Nodes that belong to the definition below them, as comments do. */
  attributes?: string[];
  /** Neighbours of one name are clauses of one definition. */
  hasClauses?: boolean;
  /** Reads what the lists cannot describe. It is asked first. */
  read?(node: SyntaxNode): Reading | undefined;
  /** Documentation that the grammar does not call a comment. */
  docstrings?(root: SyntaxNode): SyntaxNode[];
  /** For a grammar that reads all of its language but this syntax, so that any other error is a mistake. */
  lacks?: RegExp;
  /** Mistakes that the grammar lets through. */
  faults?(root: SyntaxNode, lines: readonly string[]): LineRange[];
}

export function rangeOf({ startPosition: start, endPosition: end }: SyntaxNode): LineRange {
  // A node that takes in its last newline ends at column 0 of the next row.
  return [start.row + 1, end.column === 0 && end.row > start.row ? end.row : end.row + 1];
}

/** The nodes of a type whose whole text is one of `keywords`. A grammar takes a keyword that it does not expect for a name. */
export const findStrayKeywords = (root: SyntaxNode, type: string, keywords: RegExp): SyntaxNode[] =>
  root.descendantsOfType([type]).filter(({ text }) => keywords.test(text));

export const childOfType = (node: SyntaxNode | undefined, ...types: string[]): SyntaxNode | undefined =>
  node?.children.find(({ type }) => types.includes(type));

/** A definition named by the text of `at`, if there is such a node. */
export const namedBy = (
  at: SyntaxNode | null | undefined,
  rest: Partial<DefinitionReading> = {},
): DefinitionReading | undefined => (at ? { kind: 'definition', name: at.text, at, ...rest } : undefined);
