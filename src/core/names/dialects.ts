// For each language: its reader, its built-ins, and the rules by which its names are looked up.
import type { Language, LanguageName, SyntaxNode } from '../syntax/language';
import { languageOf } from '../syntax/languages';
import { JAVASCRIPT_METHODS, JAVASCRIPT_NAMES } from './builtins/javascript';
import * as known from './builtins/others';
import { PYTHON_METHODS, PYTHON_NAMES } from './builtins/python';
import { wordSet, type FileFacts, type Use } from './facts';
import { C } from './readers/c';
import { CSHARP } from './readers/csharp';
import { GO } from './readers/go';
import type { Grammar } from './readers/grammar';
import { HASKELL } from './readers/haskell';
import { JAVASCRIPT } from './readers/javascript';
import { JAVA, KOTLIN } from './readers/jvm';
import { PHP } from './readers/php';
import { PYTHON } from './readers/python';
import { Reader } from './readers/reader';
import { RUBY } from './readers/ruby';
import { RUST } from './readers/rust';
import { LUA, SHELL } from './readers/scripts';

/**
 * How surely a name that was not found is a fault. `certain`: wherever else the word occurs. `likely`: if the
 * repository has it nowhere else. `possible`: then it is a doubt. `open`: it may well come from outside.
 */
export const CERTAINTIES = ['open', 'possible', 'likely', 'certain'] as const;

export type Certainty = (typeof CERTAINTIES)[number];

export const weakest = (...levels: Certainty[]): Certainty =>
  CERTAINTIES.find((level) => levels.includes(level)) ?? 'certain';

export interface Dialect {
  /** Languages of one family use each other's definitions. */
  family: 'js' | 'python' | 'go' | 'rust' | 'jvm' | 'c' | 'csharp' | 'ruby' | 'php' | 'lua' | 'shell' | 'haskell';
  grammar: Grammar;
  builtins: Set<string>;
  /** Members that every object has. */
  universal: Set<string>;
  /** Methods of the library's types. */
  methods: Set<string>;
  /** Bases from the library that add no members but the universal ones. */
  plainBases?: Set<string>;
  /** Which other files' top-level names a file sees without an import. */
  shares?: 'package' | 'all';
  /** A class's declaration lists all its members, so an object has no others. */
  isStatic?: boolean;
  hasImplicitSelf?: boolean;
  /** Members may be declared apart from their class, even in another file. */
  hasSplitClasses?: boolean;
  /** Absent where constructors bear the class's name. */
  constructorName?: string;
  /** A call with too few or too many arguments runs all the same. */
  isLenient?: boolean;
  /** For a name that stands alone. */
  certaintyOf(use: Use): Certainty;
}

const NONE = new Set<string>();
const isCapitalised = ({ name }: Use): boolean => /^[A-Z]/.test(name);
const dialect = (family: Dialect['family'], grammar: Grammar, rest: Partial<Dialect>): Dialect => ({
  family,
  grammar,
  builtins: NONE,
  universal: NONE,
  methods: NONE,
  certaintyOf: () => 'certain',
  ...rest,
});

const ECMASCRIPT = dialect('js', JAVASCRIPT, {
  builtins: JAVASCRIPT_NAMES,
  universal: wordSet(`${Object.getOwnPropertyNames(Object.prototype).join(' ')} prototype name call apply bind`),
  methods: JAVASCRIPT_METHODS,
  constructorName: 'constructor',
  isLenient: true,
  certaintyOf: ({ isType }) => (isType ? 'possible' : 'certain'),
});

const C_FAMILY = dialect('c', C, {
  methods: known.CPP_METHODS,
  builtins: wordSet(
    'std static_cast dynamic_cast const_cast reinterpret_cast sizeof typeid typeof defined _Static_assert',
  ),
  shares: 'all',
  isStatic: true,
  hasImplicitSelf: true,
  hasSplitClasses: true,
  certaintyOf: (use) => (use.isType || /^[A-Z_]|^(errno|std(in|out|err))$/.test(use.name) ? 'open' : 'likely'),
});

const DIALECTS: Record<LanguageName, Dialect> = {
  javascript: ECMASCRIPT,
  typescript: ECMASCRIPT,
  python: dialect('python', PYTHON, {
    builtins: PYTHON_NAMES,
    methods: PYTHON_METHODS,
    plainBases: wordSet('object ABC'),
    constructorName: '__init__',
  }),
  go: dialect('go', GO, {
    builtins: known.GO_NAMES,
    methods: known.GO_METHODS,
    shares: 'package',
    isStatic: true,
    hasSplitClasses: true,
  }),
  rust: dialect('rust', RUST, {
    builtins: known.RUST_NAMES,
    universal: wordSet(known.RUST_UNIVERSAL),
    methods: known.RUST_METHODS,
    plainBases: wordSet('Display Debug Default From Drop Clone PartialEq Eq'),
    isStatic: true,
    hasSplitClasses: true,
  }),
  java: dialect('jvm', JAVA, {
    builtins: known.JAVA_NAMES,
    universal: wordSet(known.JAVA_UNIVERSAL),
    methods: known.JAVA_METHODS,
    shares: 'package',
    isStatic: true,
    hasImplicitSelf: true,
  }),
  kotlin: dialect('jvm', KOTLIN, {
    builtins: new Set([...known.JAVA_NAMES, ...known.KOTLIN_NAMES]),
    universal: wordSet(known.KOTLIN_UNIVERSAL),
    methods: known.JAVA_METHODS,
    shares: 'package',
    hasImplicitSelf: true,
    certaintyOf: (use) => (isCapitalised(use) ? 'open' : 'likely'),
  }),
  c: C_FAMILY,
  cpp: C_FAMILY,
  csharp: dialect('csharp', CSHARP, {
    builtins: known.CSHARP_NAMES,
    universal: wordSet(known.CSHARP_UNIVERSAL),
    methods: known.CSHARP_METHODS,
    plainBases: wordSet('IDisposable IEquatable IComparable'),
    shares: 'all',
    isStatic: true,
    hasImplicitSelf: true,
    hasSplitClasses: true,
    certaintyOf: (use) => (isCapitalised(use) && (!use.call || use.isType) ? 'open' : 'certain'),
  }),
  ruby: dialect('ruby', RUBY, {
    builtins: known.RUBY_NAMES,
    universal: wordSet(known.RUBY_UNIVERSAL),
    methods: known.RUBY_METHODS,
    shares: 'all',
    hasImplicitSelf: true,
    hasSplitClasses: true,
    constructorName: 'initialize',
    certaintyOf: (use) => (isCapitalised(use) ? 'open' : 'likely'),
  }),
  php: dialect('php', PHP, {
    builtins: known.PHP_NAMES,
    universal: wordSet('class'),
    shares: 'all',
    constructorName: '__construct',
    certaintyOf(use) {
      if (use.name.startsWith('$')) return 'certain';
      if (!use.call || isCapitalised(use) || known.PHP_FAMILIES.test(use.name)) return 'open';
      // None of PHP's own functions is in camel case.
      return /[A-Z]/.test(use.name) ? 'likely' : 'possible';
    },
  }),
  lua: dialect('lua', LUA, {
    builtins: known.LUA_NAMES,
    methods: known.LUA_METHODS,
    shares: 'all',
    hasSplitClasses: true,
    isLenient: true,
    certaintyOf: ({ call }) => (call ? 'likely' : 'possible'),
  }),
  // Programs are seldom named with an underscore, and functions often.
  shell: dialect('shell', SHELL, {
    shares: 'all',
    certaintyOf: ({ name }) => (name.includes('_') ? 'possible' : 'open'),
  }),
  haskell: dialect('haskell', HASKELL, { builtins: known.HASKELL_NAMES }),
};

export const dialectNamed = (name: LanguageName): Dialect => DIALECTS[name];

/** By the file's name alone. */
export function familyOf(path: string): Dialect['family'] | undefined {
  const language = languageOf(path);
  return language && DIALECTS[language.name].family;
}

export function readFacts(path: string, root: SyntaxNode, language: Language): FileFacts {
  const reader = new Reader(DIALECTS[language.name].grammar, path, language.name, root.hasError);
  reader.visitChildren(root, reader.facts.top);
  // A component's compiler adds names of its own, and its framework may import others unasked.
  if (language.isEmbedded) {
    reader.assume('defineProps defineEmits defineExpose defineOptions defineSlots defineModel withDefaults');
    for (const { name } of reader.facts.uses) if (/^(\$|use[A-Z])/.test(name)) reader.assume(name);
    for (const [, name = ''] of root.text.matchAll(/\$:\s*([^=]+)=/g)) reader.assume(name);
    reader.facts.exported.isOpen = reader.facts.exported !== reader.facts.top;
  }
  return reader.facts;
}
