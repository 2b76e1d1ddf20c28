// The places where a word stands in a file, each with what the syntax tree and the file's facts say of it.
import type { Binding, FileFacts, NameLocation, Use } from '../names/facts';
import type { Language, SyntaxNode } from '../syntax/language';
import type { OffsetRange, ParsedSource } from './source';

export interface Token {
  /**
   * An `annotation` is a string that Python reads as a type, and `text` is anything in a file without a parser.
   * `unread` is code that the parser did not follow: an error, or a component's template.
   */
  context: 'code' | 'keyword' | 'comment' | 'string' | 'annotation' | 'unread' | 'text';
  /** It is a key and a value at once, in `{ a }` or in `{ a } = b`. */
  shorthand?: 'literal' | 'pattern';
  /** The expression that it is a key of: the value that a pattern takes apart, or the callee of a keyword argument. */
  owner?: OffsetRange;
  isKeywordArgument?: boolean;
}

export interface Site extends NameLocation, Token {
  source: ParsedSource;
  offset: number;
  facts?: FileFacts;
  use?: Use;
  bindings: Binding[];
}

const NAME_NODE = /identifier|^(constant|name|word|variable|constructor|simple_symbol)$/;
const STRING_NODE = /string|heredoc|regex|jsx_text|char|hash_key|^text$/;
const TYPING_CALL = /(^|\.)(cast|TypeVar|ForwardRef)$/;

export const extentOf = ({ startIndex, endIndex }: SyntaxNode): OffsetRange => ({ start: startIndex, end: endIndex });

export const listAncestors = (node: SyntaxNode | null): SyntaxNode[] =>
  node ? [node, ...listAncestors(node.parent)] : [];

export function findNode(root: SyntaxNode, source: ParsedSource, offset: number): SyntaxNode | null {
  const { line, column } = source.placeOf(offset);
  return root.descendantForPosition({ row: line - 1, column: column - 1 }, { row: line - 1, column });
}

export function isAnnotationString(string: SyntaxNode): boolean {
  const around = listAncestors(string.parent);
  if (around.slice(0, 3).some(({ text }) => /^(\w+\.)?(Literal|Annotated)\[/.test(text))) return false;
  const callee = around.find(({ type }) => type === 'call')?.childForFieldName('function')?.text ?? '';
  return around.some(({ type }) => type === 'type') || TYPING_CALL.test(callee);
}

function readStringContext(node: SyntaxNode, language: Language): Token['context'] {
  const string = language.name === 'python' ? listAncestors(node).find(({ type }) => type === 'string') : undefined;
  if (string?.parent?.type === 'expression_statement') return 'comment';
  return string && isAnnotationString(string) ? 'annotation' : 'string';
}

function readCode(node: SyntaxNode, parent: SyntaxNode): Token {
  const isFirst = parent.namedChildren[0]?.id === node.id;
  if (parent.type === 'keyword_argument' && isFirst) {
    const callee = parent.parent?.parent?.childForFieldName('function');
    return { context: 'code', isKeywordArgument: true, owner: callee ? extentOf(callee) : undefined };
  }
  const kind = `${node.type} ${parent.type}`;
  const isShorthand = /shorthand/.test(kind) && (isFirst || node.type.startsWith('shorthand'));
  const shorthand = isShorthand ? (/pattern/.test(kind) ? 'pattern' : 'literal') : undefined;
  const pattern = [parent, parent.parent].find((one) => one?.type === 'object_pattern');
  if (!pattern || !(shorthand || isFirst)) return { context: 'code', shorthand };
  const value = pattern.parent?.childForFieldName('value');
  return { context: 'code', shorthand, owner: extentOf(value ?? pattern) };
}

export function readToken(root: SyntaxNode, language: Language, source: ParsedSource, offset: number): Token {
  const node = findNode(root, source, offset);
  const parent = node?.parent;
  if (!node || !parent || node.type === 'ERROR' || node.endIndex <= offset) return { context: 'unread' };
  if (/comment|haddock/.test(node.type + parent.type)) return { context: 'comment' };
  if (NAME_NODE.test(node.type)) return parent.type === 'ERROR' ? { context: 'unread' } : readCode(node, parent);
  if (STRING_NODE.test(node.type) || STRING_NODE.test(parent.type))
    return { context: readStringContext(node, language) };
  // A macro's body is one token, with its strings and comments.
  const before = source.text.slice(node.startIndex, offset).replace(/"(\\.|[^"\\])*"|\/\*.*?\*\//gs, '');
  if (before.includes('"')) return { context: 'string' };
  return { context: /\/[/*]/.test(before) ? 'comment' : node.isNamed ? 'code' : 'keyword' };
}

export function createSites(
  source: ParsedSource,
  word: string,
  tokens: ReadonlyMap<number, Token>,
  facts: FileFacts | undefined,
): Site[] {
  const isNamed = ({ name }: Use | Binding): boolean => name === word;
  const uses = facts?.uses.filter((use) => isNamed(use) && use.kind !== 'module') ?? [];
  const bindings = facts?.bindings.filter(isNamed) ?? [];
  return [...tokens].map(([offset, token]) => {
    // PHP's properties and Ruby's symbols start with a sigil that is no part of the name.
    const sigil = /[$:]/.test(source.text.charAt(offset - 1)) ? offset - 1 : offset;
    const isHere = (place: NameLocation): boolean => [offset, sigil].includes(source.offsetOf(place));
    const here = { use: uses.find(isHere), bindings: bindings.filter(isHere) };
    return { ...source.placeOf(offset), ...token, source, offset, facts, ...here };
  });
}

/** The use whose name is the last word before `offset`. */
export function findUseBefore({ source, facts }: Pick<Site, 'source' | 'facts'>, offset: number): Use | undefined {
  const start = offset - (/[\p{L}\p{N}_$]*$/u.exec(source.before(offset))?.[0].length ?? 0);
  return start < offset ? facts?.uses.find((use) => source.offsetOf(use) === start) : undefined;
}

export const isCode = ({ context }: Site): boolean => context === 'code' || context === 'unread';
