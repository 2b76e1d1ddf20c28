// Where Python and its grammar disagree: mistakes that it accepts, such as wrong indentation, and syntax that it lacks.
import type { LineRange } from '../../text/lines';
import type { SyntaxNode } from '../language';

/** Defaults of type parameters, lazy imports, and unpacking in a comprehension or before a bracket. */
export const PYTHON_GAPS = /\b(?:def|class|type) \w+\[|^\s*lazy (?:import|from) |\{\s*\*\*.* for |[=,] \*\(/m;

const CLAUSES = ['elif_clause', 'else_clause', 'except_clause', 'finally_clause'];
const SCOPES = ['function_definition', 'class_definition'];
const LOOPS = ['for_statement', 'while_statement'];

const codeIn = (node: SyntaxNode): SyntaxNode[] =>
  node.namedChildren.filter(({ type }) => type !== 'comment' && type !== 'line_continuation');

/** Undefined for a node that does not begin its line. */
function indentOf(node: SyntaxNode, lines: readonly string[]): string | undefined {
  const { row, column } = node.startPosition;
  const before = lines[row]?.slice(0, column) ?? '';
  return /\S/.test(before) || lines[row - 1]?.endsWith('\\') ? undefined : before.replaceAll('\f', '');
}

function outOfLine(nodes: SyntaxNode[], indent: string | undefined, lines: readonly string[]): SyntaxNode[] {
  return indent === undefined ? [] : nodes.filter((node) => (indentOf(node, lines) ?? indent) !== indent);
}

function faultsOfBlock(block: SyntaxNode, lines: readonly string[]): SyntaxNode[] {
  const header = block.parent ?? block;
  const statements = codeIn(block);
  const [first] = statements;
  if (!first) return [header];
  const indent = indentOf(first, lines);
  const outer = indentOf(header, lines);
  if (indent !== undefined && outer !== undefined && indent.length <= outer.length) return [first];
  return outOfLine(statements, indent, lines);
}

function closest(node: SyntaxNode, types: readonly string[]): string | undefined {
  let around = node.parent;
  while (around && !types.includes(around.type)) around = around.parent;
  return around?.type;
}

const unless = (isFine: boolean, node: SyntaxNode): SyntaxNode[] => (isFine ? [] : [node]);

type Rule = (node: SyntaxNode, lines: readonly string[]) => SyntaxNode[];

const inLoop: Rule = (node) => unless(LOOPS.includes(closest(node, [...LOOPS, ...SCOPES]) ?? ''), node);
const underItsHeader: Rule = (node, lines) => outOfLine([node], indentOf(node.parent ?? node, lines), lines);

/** For each node type, the nodes that are at fault. */
const RULES: Record<string, Rule> = {
  module: (node, lines) => outOfLine(codeIn(node), '', lines),
  block: faultsOfBlock,
  decorated_definition: (node, lines) => outOfLine(codeIn(node), indentOf(node, lines), lines),
  ...Object.fromEntries(CLAUSES.map((clause) => [clause, underItsHeader])),
  try_statement: (node) =>
    unless(
      node.namedChildren.some(({ type }) => /^(except|finally)/.test(type)),
      node,
    ),
  return_statement: (node) => unless(closest(node, SCOPES) === 'function_definition', node),
  break_statement: inLoop,
  continue_statement: inLoop,
  // Only triple quotes, a backslash or an f-string's braces let a string go on in the next line.
  string: (node) =>
    unless(
      node.startPosition.row === node.endPosition.row || /^\w*(?:"""|''')|\\\n|^\w*[ft]\w*["'].*\{/i.test(node.text),
      node,
    ),
  // The grammar also reads Python 2.
  print_statement: (node) => unless(/^print\s*(>>|\()/.test(node.text), node),
  // It takes a keyword that it does not expect for a name, so a stray `else:` reads as an annotation.
  expression_statement: (node, lines) =>
    unless(
      !/^\s*(else|elif|except|finally)\b/.test(lines[node.startPosition.row] ?? '') ||
        node.startPosition.column > (lines[node.startPosition.row] ?? '').search(/\S/),
      node,
    ),
};

/** The grammar is made for editors, and forgives much that Python does not, above all in indentation. */
export function pythonFaults(root: SyntaxNode, lines: readonly string[]): LineRange[] {
  return root
    .descendantsOfType(Object.keys(RULES))
    .flatMap((node) => RULES[node.type]?.(node, lines) ?? [])
    .map(({ startPosition: { row } }) => [row + 1, row + 1]);
}
