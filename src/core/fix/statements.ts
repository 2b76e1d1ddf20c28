// Asks for one statement anew, without the error that a linter or compiler reports in it.
import type { PrintedDiagnostic } from '../check/result';
import { literal } from '../generate/hunk-grammar';
import { namedTag, tagged, type Named } from '../generate/tags';
import { estimateTokens, type Prompt } from '../model/exchange';
import { listAncestors } from '../refactor/sites';
import { indentOf } from '../reply/text';
import { rangeOf, type SyntaxNode } from '../syntax/language';
import { splitLines, textAt, withLinesReplaced, type LineRange } from '../text/lines';

const MOST_LINES = 7;
const FENCE = '```';

/** The statement that holds a line, if it is short, and else that line. */
export function findStatement(root: SyntaxNode, text: string, line: number): LineRange {
  const start = { row: line - 1, column: indentOf(splitLines(text)[line - 1] ?? '').length };
  const statement = listAncestors(root.descendantForPosition(start, start)).find(
    ({ type, parent }) => !/block|body/.test(type) && /block|body|module|program|file|unit/.test(parent?.type ?? ''),
  );
  const range = statement && rangeOf(statement);
  return range && range[1] - range[0] < MOST_LINES ? range : [line, line];
}

/** To delete a statement silences any error in it, so that is only for one that is needless. */
const mayDelete = ({ message }: PrintedDiagnostic): boolean =>
  /\b(unused|never (used|read)|unreachable)\b/i.test(message);

export function buildStatementPrompt(
  system: string,
  { path, text }: Named,
  range: LineRange,
  error: PrintedDiagnostic,
  constrain: boolean,
): Prompt {
  const lines = splitLines(text);
  const old = textAt(lines, range);
  // A small model cannot count columns.
  const at = error.column && /^[\w$#.?[\]]+/.exec(lines[error.line - 1]?.slice(error.column - 1) ?? '')?.[0];
  const indent = literal(indentOf(old));
  const count = range[1] - range[0];
  const grammar = String.raw`root ::= "${FENCE}" [a-z+#]{0,12} "\n" (${indent} [^ \t\n\x60] rest (${indent} [^\n\x60] rest){0,${count}})${mayDelete(error) ? '?' : ''} "${FENCE}"
rest ::= [^\n]{0,300} "\n"
`;
  return {
    system: system.trim(),
    user: [namedTag('code', { path, text: old }), tagged('error', `${at ? `At ${at}: ` : ''}${error.message}`)].join(
      '\n',
    ),
    grammar: constrain ? grammar : undefined,
    replyTokens: 100 + 2 * estimateTokens(old),
    parts: [],
  };
}

/** The file with the reply's code block in the statement's place; undefined if the block stands at another depth. */
export function withStatementFrom(
  answer: string,
  text: string,
  range: LineRange,
  error: PrintedDiagnostic,
): string | undefined {
  const block = /^```.*\n([^]*?)^```/m.exec(answer)?.[1];
  const fits =
    block?.trim() === '' ? mayDelete(error) : indentOf(block ?? '') === indentOf(textAt(splitLines(text), range));
  return block !== undefined && fits ? withLinesReplaced(text, range, block) : undefined;
}
