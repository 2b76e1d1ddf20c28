import type { LineRange } from '../lines';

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
