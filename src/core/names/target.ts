// What a use of a name turns out to mean.
import type { Certainty } from './dialects';
import type { Binding, LexicalScope } from './facts';

export interface Missing {
  kind: 'missing';
  certainty: Certainty;
  /** The scopes that were searched. */
  searched: LexicalScope[];
  /** The class or module that lacks it. */
  owner?: string;
  /** The name is defined, but only for other classes. */
  hasNamesakes?: boolean;
  /** For a package: the manifest that does not list it. For a module: where it should be. */
  manifest?: string;
  expected?: string[];
}

export type Referent =
  | { kind: 'bindings'; bindings: Binding[] }
  /** A module's files. A Python package may have a folder and no file, and `scope` is a module written in line. */
  | { kind: 'module'; paths: string[]; folder?: string; scope?: LexicalScope }
  | { kind: 'instance'; classes: LexicalScope[] }
  /** It is built in, or comes from a dependency. */
  | { kind: 'foreign' }
  /** Nothing is known, as of a member of an object whose class is unknown. */
  | { kind: 'unknown' }
  | Missing;

export const FOREIGN: Referent = { kind: 'foreign' };
export const UNKNOWN: Referent = { kind: 'unknown' };

export const missing = (certainty: Certainty, rest: Partial<Missing> = {}): Missing => ({
  kind: 'missing',
  certainty,
  searched: [],
  ...rest,
});

export const moduleOf = (...paths: string[]): Referent => ({ kind: 'module', paths });
