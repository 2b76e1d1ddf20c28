// Hides a function's body, so that a model writes it anew. Shown the faulty lines, a small model only copies them.
import { literal } from '../generate/hunk-grammar';
import { fileTags, type File } from '../generate/tags';
import { estimateTokens, type Prompt } from '../model/exchange';
import { partsOf } from '../names/readers/grammar';
import { indentOf, isBlank, withoutBom } from '../reply/text';
import { rangeOf, type SyntaxNode } from '../syntax/language';
import { contains, splitLines, textAt, withLinesReplaced, type LineRange } from '../text/lines';

export interface Body {
  /** From the line with the function's name to the one that opens the body. */
  header: LineRange;
  /** Without a docstring or the closing bracket. */
  lines: LineRange;
  hasBrackets: boolean;
  /** A docstring, or a comment above it, says what it should do. */
  isDocumented: boolean;
}

const MOST_LINES = 40;
const FENCE = '```';

function findFunction(node: SyntaxNode, range: LineRange): SyntaxNode | undefined {
  const [first, last] = rangeOf(node);
  if (last < range[0] || first > range[1]) return undefined;
  if (contains(range, [first, last]) && node.childForFieldName('body'))
    return /function|method|constructor/.test(node.type) ? node : undefined;
  for (const child of node.namedChildren) {
    const found = findFunction(child, range);
    if (found) return found;
  }
  return undefined;
}

/** The body of the function that is defined in `range`, if it has lines of its own and is short. */
export function findBody(root: SyntaxNode, text: string, range: LineRange): Body | undefined {
  const definition = findFunction(root, range);
  const block = definition?.childForFieldName('body');
  if (!definition || !block) return undefined;
  const [[top], [first, last]] = [rangeOf(definition), rangeOf(block)];
  const hasBrackets = block.text.startsWith('{');
  const opening = hasBrackets ? first : rangeOf(definition.children.findLast(({ type }) => type === ':') ?? block)[0];
  const [statement] = partsOf(block);
  const docstring = !hasBrackets && statement?.namedChildren[0]?.type === 'string' ? statement : undefined;
  const lines: LineRange = [(docstring ? rangeOf(docstring)[1] : opening) + 1, hasBrackets ? last - 1 : last];
  if (!statement || rangeOf(statement)[0] === opening || lines[1] < lines[0] || lines[1] - lines[0] >= MOST_LINES)
    return undefined;
  const hasComment = /^\s*(\/[/*]|#)/m.test(textAt(splitLines(text), [range[0], top - 1]));
  return { header: [top, opening], lines, hasBrackets, isDocumented: !!docstring || hasComment };
}

/** `file` has the function as its one part, or no parts. */
export function buildBodyPrompt(system: string, file: File, body: Body, name: string, constrain: boolean): Prompt {
  const lines = splitLines(withoutBom(file.text).replaceAll('\r\n', '\n'));
  const [header, old] = [textAt(lines, body.header), textAt(lines, body.lines)];
  const hidden = body.lines[1] - body.lines[0];
  const masked = {
    ...file,
    text: withLinesReplaced(file.text, body.lines, `${indentOf(old.replace(/^\s*\n/, ''))}...\n`),
    ranges: file.ranges?.map(([first, last]): LineRange => [first, last - hidden]),
  };
  // The old body is the only place that shows what its objects have.
  const members = [...new Set(old.match(/(?<=[\w\])]\.)[A-Za-z_]\w*\b(?!\()/g))].filter((one) => one !== 'length');
  const request = [
    `Write the function ${name} in full.`,
    ...(members.length > 0 ? [`Its objects have these members: ${members.join(', ')}.`] : []),
  ];
  const indent = literal(indentOf(header));
  const closer = body.hasBrackets ? `${indent} "}"` : literal(FENCE);
  const grammar = [
    `root ::= ${literal(FENCE)} [a-z+#]{0,12} ${literal(`\n${header}`)} line{1,${MOST_LINES}} ${closer}`,
    // Comments and a second docstring would only cost time.
    String.raw`line ::= "\n"? ${indent} [ \t]{1,40} [^ \t\n#/"'] [^\n]{0,200} "\n"`,
    '',
  ];
  return {
    system: system.trim(),
    user: [...fileTags(masked), request.join(' ')].join('\n\n'),
    grammar: constrain ? grammar.join('\n') : undefined,
    replyTokens: 200 + 3 * estimateTokens(old),
    parts: [],
  };
}

/** The file with the body that the reply gives its function; undefined if the reply does not hold that function. */
export function withBodyFrom(answer: string, text: string, body: Body): string | undefined {
  const header = splitLines(textAt(splitLines(withoutBom(text)), body.header)).map((line) => line.trimEnd());
  const lines = splitLines(answer);
  const start = lines.findIndex((_, at) => header.every((line, offset) => lines[at + offset]?.trimEnd() === line));
  if (start < 0) return undefined;
  const rest = lines.slice(start + header.length);
  const depth = indentOf(header[0] ?? '').length;
  const end = rest.findIndex((line) => !isBlank(line) && indentOf(line).length <= depth);
  const fresh = rest.slice(0, Math.max(end, 0)).join('').trimEnd();
  return fresh === '' ? undefined : withLinesReplaced(text, body.lines, `${fresh}\n`);
}
