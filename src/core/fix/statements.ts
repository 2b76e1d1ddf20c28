// Asks for one statement anew, without the error that a linter or compiler reports in it.
import type { PrintedDiagnostic } from '../check/result';
import { literal } from '../generate/hunk-grammar';
import { namedTag, tagged, type Named } from '../generate/tags';
import { estimateTokens, type Prompt } from '../model/exchange';
import { listAncestors } from '../refactor/sites';
import { indentOf, withoutBom, wordsOf } from '../reply/text';
import { rangeOf, type SyntaxNode } from '../syntax/language';
import { contains, splitLines, textAt, withLinesReplaced, type LineRange } from '../text/lines';

const MOST_LINES = 7;
const FENCE = '```';
const NAMES = ['identifier', 'property_identifier', 'shorthand_property_identifier', 'field_identifier'];

export interface Statement {
  range: LineRange;
  /** The variables and members that it uses. */
  names: string[];
}

/**
 * How much of the statement the model writes: `all`, or the `rest` of the line from the error's column, or an
 * `other` rest than the line has.
 */
export type Freedom = 'all' | 'rest' | 'other';

/** The statement that holds an error, if it is short, and else the error's line. */
export function findStatement(root: SyntaxNode, text: string, { line, column = 1 }: PrintedDiagnostic): Statement {
  const start = { row: line - 1, column: Math.max(column - 1, indentOf(splitLines(text)[line - 1] ?? '').length) };
  const statement = listAncestors(root.descendantForPosition(start, start)).find(
    ({ type, parent }) => !/block|body/.test(type) && /block|body|module|program|file|unit/.test(parent?.type ?? ''),
  );
  const whole = statement && rangeOf(statement);
  const range: LineRange = whole && whole[1] - whole[0] < MOST_LINES ? whole : [line, line];
  const names = (statement ?? root).descendantsOfType(NAMES).filter((name) => contains(range, rangeOf(name)));
  return { range, names: names.map((name) => name.text) };
}

/** To delete a statement silences any error in it, so that is only for one that is needless. */
const mayDelete = ({ message }: PrintedDiagnostic): boolean =>
  /\b(unused|never (used|read)|unreachable)\b/i.test(message);

function anyStatement(old: string, error: PrintedDiagnostic): string {
  const indent = literal(indentOf(old));
  const more = String.raw`(${indent} [^\n\x60] rest){0,${splitLines(old).length - 1}}`;
  return String.raw`(${indent} [^ \t\n\x60] rest ${more})${mayDelete(error) ? '?' : ''}`;
}

/** Left to itself, a small model drops the code before the error, or never changes the code at it. */
function statementRule(lines: readonly string[], range: LineRange, error: PrintedDiagnostic, freedom: Freedom): string {
  const line = lines[error.line - 1] ?? '';
  if (freedom === 'all' || !error.column || mayDelete(error)) return anyStatement(textAt(lines, range), error);
  // The dot belongs to the member that it selects, unless it is part of `?.`.
  const kept = line.slice(0, Math.min(error.column, line.length) - 1).replace(/(?<!\?)\.$/, '');
  const oldStart = line.charCodeAt(kept.length).toString(16).padStart(4, '0');
  const start = freedom === 'other' ? `[^\\n\\u${oldStart}]` : '[^\\n]';
  const [above, below] = [textAt(lines, [range[0], error.line - 1]), textAt(lines, [error.line + 1, range[1]])];
  return `${literal(above + kept)} ${start} rest ${literal(below)}`;
}

/** Without `freedom`, there is no grammar. */
export function buildStatementPrompt(
  system: string,
  { path, text }: Named,
  { range }: Statement,
  error: PrintedDiagnostic,
  freedom?: Freedom,
): Prompt {
  const lines = splitLines(withoutBom(text)).map((line) => line.replace(/\r?\n?$/, '\n'));
  const old = textAt(lines, range);
  // A small model cannot count columns.
  const at = error.column && /^[\w$#.?[\]]+/.exec(lines[error.line - 1]?.slice(error.column - 1) ?? '')?.[0];
  const rule = freedom && statementRule(lines, range, error, freedom);
  const message = `${at ? `At ${at}: ` : ''}${error.message}`;
  return {
    system: system.trim(),
    user: [namedTag('code', { path, text: old }), tagged('error', message)].join('\n'),
    grammar:
      rule &&
      String.raw`root ::= "${FENCE}" [a-z+#]{0,12} "\n" ${rule} "${FENCE}"
rest ::= [^\n]{0,300} "\n"
`,
    replyTokens: 100 + 2 * estimateTokens(old),
    parts: [],
  };
}

/**
 * The file with the reply's code block in the statement's place. Undefined if the block stands at another depth, or
 * drops a name that the error does not mention: such code often compiles, and does something else.
 */
export function withStatementFrom(
  answer: string,
  text: string,
  { range, names }: Statement,
  error: PrintedDiagnostic,
): string | undefined {
  const block = /^```.*\n([^]*?)^```/m.exec(answer)?.[1];
  if (block === undefined) return undefined;
  const words = wordsOf(`${block} ${error.message}`);
  const keepsNames = mayDelete(error) || names.every((name) => words.includes(name));
  const isLevel = indentOf(block) === indentOf(withoutBom(textAt(splitLines(text), range)));
  return (block.trim() === '' ? mayDelete(error) : isLevel && keepsNames)
    ? withLinesReplaced(text, range, block)
    : undefined;
}
