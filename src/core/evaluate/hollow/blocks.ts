// Reads the functions and error handlers of a syntax tree, in any grammar.
import { childOfType, rangeOf, type Language, type SyntaxNode } from '../../syntax/language';
import type { LineRange } from '../../text/lines';

export interface FunctionOrHandler {
  kind: 'function' | 'handler';
  range: LineRange;
  /** The text before its body. */
  header: string;
  /** Its statements on one line, without comments, docstrings and the outer braces. */
  body: string;
}

const FUNCTIONS = `function_definition function_declaration method_definition method_declaration function_item
  arrow_function function_expression method singleton_method local_function_statement function bind`.split(/\s+/);
const HANDLERS = ['catch_clause', 'except_clause', 'catch_block', 'rescue'];
const BODIES = ['function_body', 'arrow_expression_clause', 'match', 'block', 'statements', 'then'];

function readBlock(node: SyntaxNode, language: Language): FunctionOrHandler[] {
  const kind = HANDLERS.includes(node.type) ? 'handler' : 'function';
  const body = node.childForFieldName('body') ?? childOfType(node, ...BODIES);
  // In these languages an empty body has no node. Elsewhere a function without one is abstract.
  if (!body && kind === 'function' && language.name !== 'ruby' && language.name !== 'lua') return [];
  const notes = body ? [...body.descendantsOfType(language.comments), ...(language.docstrings?.(body) ?? [])] : [];
  const code = notes.reduce((text, note) => text.replace(note.text, ''), body?.text ?? '');
  const statements = code
    .trim()
    .replace(/^\{([^]*)\}$|^=>?/, '$1')
    .trim()
    .replace(/;$/, '');
  const header = node.text.slice(0, (body?.startIndex ?? node.endIndex) - node.startIndex);
  return [{ kind, range: rangeOf(node), header, body: statements.replace(/\s*\n\s*/g, '; ') }];
}

/** Those that hold one of these lines, counted from 1; outer ones first. */
export function readBlocks(root: SyntaxNode, language: Language, lines: readonly number[]): FunctionOrHandler[] {
  return root.descendantsOfType([...FUNCTIONS, ...HANDLERS]).flatMap((node) => {
    const [first, last] = rangeOf(node);
    return node.isNamed && lines.some((line) => first <= line && line <= last) ? readBlock(node, language) : [];
  });
}
