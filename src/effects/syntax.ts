import type { Outline } from '../core/syntax/outline';

/** Parsers. Each is loaded when a file first needs it. */
export interface Syntax {
  /** Undefined for a language without a parser, and for a file that its parser chokes on. */
  outline(path: string, text: string): Promise<Outline | undefined>;
}
