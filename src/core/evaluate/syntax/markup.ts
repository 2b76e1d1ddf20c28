// Finds the markup of a reply that leaked into a file: fences, wrapper tags, line hints, markers and HTML entities.
import { isCodeFile, fileTypeOf } from '../../syntax/file-types';
import type { SyntaxNode } from '../../syntax/language';
import { hasKnownLexicalStyle } from '../../syntax/lexical';
import { addedLineNumbers, type LineFault, type TextChange } from './change';

interface MarkupKind {
  cause: string;
  /** For one line. */
  pattern: RegExp;
  /** Where it has no place. `code` is outside strings, comments and templates. */
  scope: 'code' | 'code and data' | 'anywhere';
  /** A further condition on the match. */
  holds?(match: RegExpExecArray, change: TextChange, line: number): boolean;
}

const NUMBERED = /^\s*(\d+)(?: ?[|→]|: |\t)/;
const WRAPPER_NAME =
  /code|content|file|source|snippet|result|output|answer|response|updated?|edit|replace|patch|artifact|^new|_/i;
const WITH_TAGS = /\.([cm]?jsx?|tsx|vue|svelte|php|phtml|scala)$/i;

const isAtEdge = ({ lines }: TextChange, line: number): boolean =>
  line - 1 === lines.findIndex((text) => text.trim()) || line - 1 === lines.findLastIndex((text) => text.trim());

/** Where tags are part of the language, only the name and the place tell a wrapper from an element. */
function isWrapper({ 0: tag, 1: name = '', index, input }: RegExpExecArray, change: TextChange, line: number): boolean {
  const { path, before, after } = change;
  if (before.includes(`<${name}`)) return false;
  if (hasKnownLexicalStyle(path, after) && !WITH_TAGS.test(path)) return tag.includes('</') || WRAPPER_NAME.test(name);
  if (!WRAPPER_NAME.test(name) || /^[A-Z]/.test(name)) return false;
  if (!after.includes(`<${name}`)) return true;
  const standsAlone = index === 0 && input.startsWith('<');
  // The root of a new XML file may have any name.
  return standsAlone && (isCodeFile(path, after) || (before !== '' && isAtEdge(change, line)));
}

/** `p = &lt;` takes the address of a variable, and `s/</&lt;/` escapes on purpose. */
function isStrayEntity({ 1: name = '', input }: RegExpExecArray, { path, after }: TextChange): boolean {
  if (!hasKnownLexicalStyle(path, after) && /[<>"']|&(?![\w#]+;)/.test(input)) return false;
  return !new RegExp(`(?<![&\\w-])${name}\\b`).test(after.replace(/(["']).*?\1/g, ''));
}

const KINDS: MarkupKind[] = [
  { cause: 'a code fence', pattern: /^\s*(?:`{3,}|~~~(?=[a-z]*\s*$))|`{3,}\s*$/, scope: 'code and data' },
  { cause: "an editor's line hint", pattern: /^\s*:(?:start|end)_line:\s*\d+/, scope: 'anywhere' },
  {
    cause: 'a marker of an edit',
    pattern:
      /^(?:[<>]{7}(?: |$)|={7}\s*$|[-+]{7} (?:SEARCH|REPLACE)|@@(?: .*@@|\s*$)|\*{3} (?:Begin|End|Update|Add) |\\ No newline|(?:--- a|\+\+\+ b)\/)/,
    scope: 'code and data',
  },
  {
    cause: 'a token of the chat template',
    pattern: /<[|｜][\w▁]+[|｜]>\s*$|<end_of_turn>\s*$/,
    scope: 'code and data',
  },
  {
    cause: 'a tag around the reply',
    pattern: /^\s*<([a-z][\w:-]*)(?:\s+[\w-]+="[^"]*")*>(?:<!\[CDATA\[)?\s*$/i,
    scope: 'anywhere',
    holds: isWrapper,
  },
  { cause: 'a tag around the reply', pattern: /<\/([a-z][\w:-]*)>\s*$/i, scope: 'anywhere', holds: isWrapper },
  { cause: 'a CDATA section', pattern: /^<!\[CDATA\[/, scope: 'code', holds: (_, { path }) => !WITH_TAGS.test(path) },
  {
    cause: 'line numbers',
    pattern: NUMBERED,
    scope: 'code',
    holds: ([, number], { lines }, line) =>
      (line === 1 || Number(number) === line) &&
      Number(NUMBERED.exec(lines[line] ?? '')?.[1]) === Number(number) + 1 &&
      !/,\s*$/.test(lines[line] ?? ''),
  },
  { cause: "a diff's plus sign", pattern: /^\+(?: {2}|\t)\s*\S/, scope: 'code' },
  {
    cause: 'an HTML entity for an operator or a quote',
    pattern: /&(lt|gt|amp|quot|apos|#39|#x27|#34);/,
    scope: 'code',
    holds: isStrayEntity,
  },
];

export interface MarkupSuspect extends LineFault {
  /** From 0. */
  column: number;
  scope: MarkupKind['scope'];
}

/** Added text that looks like markup, of a kind that the file did not have and the instruction does not quote. */
export function findMarkupSuspects(change: TextChange, instruction: string): MarkupSuspect[] {
  const { path, before, after, lines } = change;
  const type = fileTypeOf(path, after);
  const isCode = isCodeFile(path, after);
  const isData = type === 'data' && !/\.(diff|patch|csv|tsv|snap)$/i.test(path);
  const added = addedLineNumbers(change);
  const oldLines = before.split('\n');
  return KINDS.flatMap(({ cause, pattern, scope, holds }) => {
    if (!isCode && scope !== 'anywhere' && !(isData && scope === 'code and data')) return [];
    const suspects = added.flatMap((line) => {
      const text = lines[line - 1] ?? '';
      const match = pattern.exec(text);
      if (!match || instruction.includes(scope === 'code' ? match[0] : text.trim())) return [];
      // Data has no strings that we could mask, but a block of text in it is indented.
      if (!isCode && /^\s/.test(text) && (match.index === 0 || !isAtEdge(change, line))) return [];
      return (holds?.(match, change, line) ?? true)
        ? { line, column: match.index + match[0].search(/\S/), cause, scope }
        : [];
    });
    // A fence in an old comment excuses no new one, where comments can be told from code.
    if (holds || suspects.length === 0 || (scope === 'code and data' && hasKnownLexicalStyle(path, after)))
      return suspects;
    const isOwnKind = oldLines.some((line) => pattern.test(line));
    return isOwnKind ? [] : suspects;
  }).sort((a, b) => a.line - b.line);
}

/** A lone fence that ends the file is a leak even where a comment has swallowed it. */
export const isFenceAtEnd = (change: TextChange, { line }: LineFault): boolean =>
  change.after.trimEnd().endsWith('```') && isAtEdge(change, line) && change.after.split(/`{3,}/).length % 2 === 0;

const LITERAL =
  /string|comment|heredoc|nowdoc|regex|quasiquote|haddock|uninterpreted|preproc_arg|jsx_text|html_character/;

/** True if the syntax tree has the suspect inside a string or comment, or in a template where it is at home. */
export function isLiteralInTree(root: SyntaxNode, { line, column, scope }: MarkupSuspect): boolean {
  const row = line - 1;
  const node = root.descendantForPosition({ row, column }, { row, column: column + 1 });
  // The HTML around PHP is `text`, and that around a component's script belongs to no node.
  if (!node || node.type === 'text' || node.id === root.id) return scope === 'code';
  // A fence may itself be what opens a string.
  const opensIt = node.startPosition.row === row && node.startPosition.column === column && node.text.startsWith('`');
  return LITERAL.test(node.type) && !(opensIt && !/heredoc|nowdoc|content/.test(node.type));
}
