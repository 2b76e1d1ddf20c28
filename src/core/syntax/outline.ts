// The outline of a source file: its definitions, imports, comments and parse errors.
import type { LineRange } from '../text/lines';

/** A function, class, type, constant or the like. */
export interface Definition {
  /** Its own name, without that of its parent. */
  name: string;
  /** With the comments, decorators and type signature that belong to it. */
  range: LineRange;
  /** The line that holds its name. */
  line: number;
  /** Its methods and other members, in order. */
  members: Definition[];
  /** The type that it belongs to but stands outside of, as a Go method does. */
  owner?: string;
  /** It only declares, extends or tests something: a C prototype, a Rust `impl` block, a jest `test`. */
  secondary?: boolean;
  /** It directly follows a definition of the same name, as an overload or a setter does. */
  continues?: boolean;
}

/** What a parser saw in a source file. Every list is in the file's order. */
export interface Outline {
  /** The top level only. */
  definitions: Definition[];
  imports: LineRange[];
  /** Docstrings too. */
  comments: LineRange[];
  /** Where the parser could not follow. */
  errors: LineRange[];
}

export interface SyntaxFault {
  range: LineRange;
  /** The parser's own words, where it has any. */
  cause?: string;
  /** It breaks a rule of the language, whereas a grammar's error may only be syntax that the grammar lacks. */
  isCertain?: boolean;
}
