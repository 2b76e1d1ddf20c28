// The plain facts that are read from one source file: its scopes, what they bind, and every use of a name.
import type { LanguageName } from '../syntax/language';

export interface NameLocation {
  path: string;
  /** From 1. */
  line: number;
  /** From 1, in UTF-16 units, not counting a byte order mark. */
  column: number;
}

export interface Parameter {
  name: string;
  isOptional: boolean;
  /** `rest` takes any further positional arguments, and `keywords` any further named ones. */
  kind: 'positional' | 'keyword' | 'rest' | 'keywords';
}

export interface CallShape {
  positional: number;
  keywords: string[];
  /** It spreads a list or a mapping, so its real arguments are unknown. */
  hasSpread: boolean;
  /** Its only argument is a call. */
  hasLoneCall?: boolean;
}

/**
 * A `name` stands alone, and a `member` follows a receiver. A `module` is the specifier in an import, so
 * `from m import a` is the member `a` of the module `m`. The other kinds occur only as receivers, and are named by
 * their text: `self`, `super`, and `value` for any other expression.
 */
export interface Use extends NameLocation {
  kind: 'name' | 'member' | 'module' | 'self' | 'super' | 'value';
  name: string;
  scope: LexicalScope;
  receiver?: Use;
  /** The receiver as it is written. */
  receiverText?: string;
  call?: CallShape;
  isType?: boolean;
  /** It is a key and a value at once, as in `{ a }`. */
  isShorthand?: boolean;
  /** It may resolve to nothing without being wrong, as in a guarded import or a macro's arguments. */
  isLoose?: boolean;
}

export interface Binding extends NameLocation {
  name: string;
  kind: 'function' | 'class' | 'variable' | 'alias';
  scope: LexicalScope;
  /** What an alias stands for: an import, or the name that an export passes on. */
  target?: Use;
  /** The members of a class, or of a module that is written in line. */
  body?: LexicalScope;
  /** Absent where the parameters are unknown, as under a decorator. */
  parameters?: Parameter[];
  /** Its first parameter takes the object that it is called on. */
  takesSelf?: boolean;
  /** A variable's declared type, or the call that gives its value. */
  type?: Use;
  isPrototype?: boolean;
}

export interface LexicalScope {
  /** `object` holds the members that belong to no known class: keys of literals, and properties that are assigned. */
  kind: 'module' | 'class' | 'function' | 'block' | 'object';
  path: string;
  /** Several scopes may bear one class's name, as Rust's `impl` blocks do. */
  name?: string;
  parent?: LexicalScope;
  bindings: Map<string, Binding[]>;
  /** Where it gets further names: a class's bases, or a module's wildcard imports. */
  sources: Use[];
  /** It may have names that no reading shows, from a macro, a decorator or `__getattr__`. */
  isOpen?: boolean;
  /** For a method: the name of its first parameter, where that stands for the object. */
  selfName?: string;
}

export interface FileFacts {
  path: string;
  language: LanguageName;
  top: LexicalScope;
  /** What importers see. It is `top` in languages without export statements. */
  exported: LexicalScope;
  /** In the order of reading. */
  bindings: Binding[];
  uses: Use[];
  classes: LexicalScope[];
  /** Names that may be defined in ways that the reader cannot follow. */
  assumed: Set<string>;
  /** Strings and symbols that spell a name, which dynamic code may turn into a definition. */
  spelled: Set<string>;
  /** Java's and Kotlin's package. */
  namespace?: string;
  hasErrors: boolean;
}

export function enclosingScope(
  scope: LexicalScope | undefined,
  ...kinds: LexicalScope['kind'][]
): LexicalScope | undefined {
  return !scope || kinds.includes(scope.kind) ? scope : enclosingScope(scope.parent, ...kinds);
}

/** The first use of a chain such as `a.b.c`. */
export const rootOf = (use: Use): Use => (use.receiver ? rootOf(use.receiver) : use);

export const wordSet = (text: string): Set<string> => new Set(text.split(/\s+/).filter(Boolean));
