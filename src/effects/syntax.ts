// The effect of parsing a file.
import type { Language, SyntaxNode } from '../core/syntax/language';
import type { Outline, SyntaxFault } from '../core/syntax/outline';

/** Parsers. Each is loaded when a file first needs it. */
export interface Syntax {
  /** Undefined for a language without a parser, and for a file that its parser chokes on. */
  outline(path: string, text: string): Promise<Outline | undefined>;
  /** Calls `reader` with the file's tree, whose nodes are valid only during that call. Undefined as for `outline`. */
  readTree<T>(path: string, text: string, reader: (root: SyntaxNode, language: Language) => T): Promise<T | undefined>;
  /** Where the text does not parse, in the dialect of `earlier`. It also knows data files. Undefined as for `outline`. */
  faults(path: string, text: string, earlier?: string): Promise<SyntaxFault[] | undefined>;
}
