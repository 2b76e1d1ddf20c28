// One version of a file, with each line split into its code and its comment.
import { allDefinitions, type NamedRange } from '../../syntax/definitions';
import type { Language, SyntaxNode } from '../../syntax/language';
import type { Outline } from '../../syntax/outline';
import { splitLines } from '../../text/lines';

export interface Line {
  /** From 0. */
  index: number;
  /** Without its ending. */
  text: string;
  /** Without comments and docstrings. */
  code: string;
  /** The code, with each string that a parser saw made `""`. */
  masked: string;
  comment: string;
  /** It starts inside a string, or belongs to a docstring. */
  inString: boolean;
}

export interface AnalysedText {
  text: string;
  lines: Line[];
  /** Absent without a parser. Comments are then told by how their line starts, which is not certain. */
  outline?: Outline;
  definitions: NamedRange[];
  /** By line index. */
  holders: (NamedRange | undefined)[];
}

/** A stretch of text that is not code. */
export interface Region extends Pick<SyntaxNode, 'startPosition' | 'endPosition'> {
  kind: 'comment' | 'docstring' | 'string';
}

/** The node types, in all grammars, whose white space is data. */
const STRINGS = `string template_string string_literal raw_string_literal interpreted_string_literal raw_string jsx_text
  verbatim_string_literal interpolated_string_expression multiline_string_literal encapsed_string heredoc heredoc_body
  nowdoc text quasiquote_body regex uninterpreted`.split(/\s+/);
const PROSE = /\.(?:md|mdx|markdown|rst|txt|adoc)$/i;
const LINE_COMMENT = /^\s*(?:#(?:\s|$|!|#)|\/\/|--\s|;|%\s|\/\*|\*(?:\s|\/|$)|<!--.*-->\s*$)/;
const TRAILING_COMMENT = /(?<=\S) +(?:#|\/\/|--) [^"']*$/;

export function readRegions(root: SyntaxNode, language: Language): Region[] {
  const docstrings = new Set(language.docstrings?.(root).map(({ startIndex }) => startIndex));
  const regions: Region[] = [];
  let reached = 0;
  for (const node of root.descendantsOfType([...language.comments, ...STRINGS])) {
    const { type, startIndex, startPosition, endPosition } = node;
    // `string` is also a keyword.
    if (startIndex < reached || !node.isNamed) continue;
    reached = node.endIndex;
    const kind = language.comments.includes(type) ? 'comment' : docstrings.has(startIndex) ? 'docstring' : 'string';
    regions.push({ kind, startPosition, endPosition });
  }
  return regions;
}

/** Cuts from the last region to the first, so that the columns of those still to come stay true. */
function cutRegions(lines: readonly Line[], regions: readonly Region[]): void {
  for (const { kind, startPosition: start, endPosition: end } of regions.toReversed()) {
    for (const line of lines.slice(start.row, end.row + 1)) {
      const from = line.index === start.row ? start.column : 0;
      const to = line.index === end.row ? end.column : line.text.length;
      const mask = kind === 'string' && line.index === start.row ? '""' : '';
      line.masked = line.masked.slice(0, from) + mask + line.masked.slice(to);
      line.inString ||= kind === 'docstring' || (kind === 'string' && line.index > start.row);
      if (kind === 'string') continue;
      line.comment = line.text.slice(from, to) + line.comment;
      line.code = line.code.slice(0, from) + line.code.slice(to);
    }
  }
}

function guessComment(path: string, line: Line): void {
  const { text } = line;
  if (PROSE.test(path)) line.comment = /^\s*<!--.*-->\s*$/.test(text) ? text : '';
  else line.comment = LINE_COMMENT.test(text) ? text : (TRAILING_COMMENT.exec(text)?.[0] ?? '');
  line.code = line.masked = text.slice(0, text.length - line.comment.length);
}

export function createVersion(path: string, text = '', outline?: Outline, regions?: readonly Region[]): AnalysedText {
  const lines = splitLines(text.replace(/^\ufeff/, '')).map((raw, index): Line => {
    const bare = raw.replace(/\r?\n$/, '');
    return { index, text: bare, code: bare, masked: bare, comment: '', inString: false };
  });
  if (regions) cutRegions(lines, regions);
  else for (const line of lines) guessComment(path, line);
  const definitions = outline ? allDefinitions(outline) : [];
  const holders = new Array<NamedRange | undefined>(lines.length);
  for (const definition of definitions) holders.fill(definition, definition.range[0] - 1, definition.range[1]);
  return { text, lines, outline, definitions, holders };
}

export const hasCode = ({ code }: Line): boolean => code.trim() !== '';

/** True if its code is more than brackets and punctuation. */
export const hasWords = ({ code }: Line): boolean => /[\p{L}\p{N}]/u.test(code) && code.trim() !== 'end';

export const indentOfLine = ({ text }: Line): string => /^[ \t]*/.exec(text)?.[0] ?? '';

export const joinLines = (lines: readonly Line[], part: 'text' | 'code' | 'masked' | 'comment' = 'text'): string =>
  lines.map((line) => line[part]).join('\n');

export const linesOfDefinition = ({ lines }: AnalysedText, { range }: Pick<NamedRange, 'range'>): Line[] =>
  lines.slice(range[0] - 1, range[1]);

/** The innermost definition that holds the line at this index. */
export const holderAt = ({ holders }: AnalysedText, index: number): NamedRange | undefined => holders[index];
