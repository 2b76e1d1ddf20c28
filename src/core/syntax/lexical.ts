// Blanks out the strings and comments of a text without a parser, from the lexical style of its language.
import { blankOut } from './components';
import { possibleLanguages } from './file-types';

interface LexicalStyle {
  comments: RegExp[];
  /** Literals of its own. A variant without them is tried too. */
  literals?: RegExp[];
  /** A string in ordinary quotes may span lines. */
  hasLongStrings?: boolean;
  /** Single quotes and backticks need no partner: they mark primes, lifetimes or symbols. */
  hasPrimes?: boolean;
}

const SLASHES = /(?<!:)\/\/.*/;
const STARS = /\/\*[^]*?(?:\*\/|(?![^]))/;
const HASH = /(?<![$\\{])#(?![[{]).*/;
const DASHES = /--.*/;
const REGEX =
  /(?<=(?:^|[(,=:!&|?~;{[]|=>|\breturn|\bwhen)[ \t]{0,40})#?\/(?![/*>])(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\[\n])+\//;
const HEREDOC = /<<<?[~-]?[ \t]*['"]?(?<tag>[A-Z_][A-Z_\d]+)\b[^]*?\n\s*\k<tag>\b/;
const RAW =
  /@\$?"(?:[^"]|"")*"|\br"[^"]*"|\br'[^'\n]*'|(?<hashes>#+)"[^]*?"\k<hashes>|R"(?<mark>\w*)\([^]*?\)\k<mark>"/;
const SIGIL = /(?:~[a-zA-Z]|%[rqQ])(?:\/(?:\\.|[^/\\\n])*\/|\{.*\}|\(.*\)|\[.*\]|\|.*\|)|(?<![\w)\]])\?[()[\]{}"']/;
/** Each branch may open the same block. */
const ELSE_BRANCH = /^[ \t]*#[ \t]*el(?:se|if)\b[^]*?^[ \t]*#[ \t]*endif/;
const CASE_PATTERN = /(?<=(?:\bin|;;&?|;&)\s{1,80})[^()\n]+\)|^[ \t]*[^\s()#]+(?: \| [^\s()]+)*\)/;

const STYLES: [names: string, style: LexicalStyle][] = [
  [
    'C,C++,C#,Cuda,Objective-C,Objective-C++,Java,Kotlin,Go,Swift,Dart,Solidity,GLSL,HLSL,WGSL,Protocol Buffer,Prisma,Apex',
    { comments: [SLASHES, STARS], literals: [RAW, ELSE_BRANCH, REGEX] },
  ],
  ['JavaScript,TypeScript,TSX,Groovy,Gradle,Vue,Svelte', { comments: [SLASHES, STARS], literals: [REGEX] }],
  ['Rust,Scala', { comments: [SLASHES, STARS], literals: [RAW], hasLongStrings: true, hasPrimes: true }],
  ['Zig', { comments: [SLASHES, /\\\\.*/] }],
  ['CSS', { comments: [STARS] }],
  ['SCSS,Less', { comments: [SLASHES, STARS] }],
  ['PHP,HCL', { comments: [SLASHES, STARS, HASH], literals: [HEREDOC], hasLongStrings: true }],
  ['Python,Starlark,GDScript,GraphQL', { comments: [/#.*/] }],
  [
    'Ruby,Crystal,Elixir',
    { comments: [HASH, /^=begin[^]*?^=end/], literals: [HEREDOC, SIGIL, REGEX], hasLongStrings: true },
  ],
  ['Shell', { comments: [/(?<!\S)#.*/], literals: [HEREDOC, CASE_PATTERN], hasLongStrings: true }],
  ['CMake', { comments: [/#?\[(?<level>=*)\[[^]*?\]\k<level>\]/, /#.*/], hasLongStrings: true, hasPrimes: true }],
  ['R', { comments: [/#.*/], hasLongStrings: true }],
  [
    'PowerShell',
    {
      comments: [/<#[^]*?#>/, /#.*/, /`[^]/],
      literals: [/@"[^]*?^"@|@'[^]*?^'@|"(?:`[^]|[^"`])*"/],
      hasLongStrings: true,
    },
  ],
  ['Julia,Nim', { comments: [/#=[^]*?=#|##?\[[^]*?\]##?/, HASH], hasLongStrings: true, hasPrimes: true }],
  [
    'SQL,PLSQL,PLpgSQL,TSQL',
    {
      comments: [DASHES, STARS],
      literals: [/(?<!\S)#.*/, /\$(?<dollar>\w*)\$[^]*?\$\k<dollar>\$/],
      hasLongStrings: true,
    },
  ],
  ['Lua,Luau', { comments: [/(?:--)?\[(?<level>=*)\[[^]*?\]\k<level>\]/, DASHES] }],
  ['Haskell,Elm,PureScript', { comments: [DASHES, /\{-[^]*?-\}/], literals: [/\[\w+\|[^]*?\|\]/], hasPrimes: true }],
  [
    'OCaml,F#',
    {
      comments: [/\(\*(?!\))[^]*?\*\)/, SLASHES],
      literals: [RAW, /\{\|[^]*?\|\}/],
      hasLongStrings: true,
      hasPrimes: true,
    },
  ],
  ['Erlang', { comments: [/%.*/, /\$\\?./], hasLongStrings: true }],
  [
    'Clojure,Emacs Lisp,Common Lisp,Scheme,Racket',
    { comments: [/;.*/, /#\|[^]*?\|#/], hasLongStrings: true, hasPrimes: true },
  ],
];

/** For the other languages, whose comments could be of any kind. */
const GUESSES: LexicalStyle[] = [
  [SLASHES, STARS],
  [HASH],
  [DASHES],
  [/[;%].*/],
  [/^\s*(?:['"!]|::|rem\b|REM\b).*/],
].map((comments) => ({ comments, literals: [HEREDOC, REGEX], hasLongStrings: true, hasPrimes: true }));

const TRIPLE_QUOTED = /"""[^]*?"{3,}|'''[^]*?'''/;
const CHARACTER = /(?<!\w\w)'(?:\\.[\w{}]{0,9}|[^\\\n])'/;
const APOSTROPHE = /(?<=[a-z]{2}|\bI)(?<!\b[rbf]{2})'(?=[a-z])/;
const INTERPOLATION = /[$#]\{(?:[^{}]|\{[^{}]*\})*\}|[\\$]\((?:[^()"\n]|"[^"\n]*"|\([^()\n]*\))*\)/;

type Quoting = 'plain' | 'interpolated' | 'verbatim';

function stringPattern(quote: string, quoting: Quoting, isLong: boolean): string {
  const end = `${quote}${isLong ? '' : '\\n'}`;
  if (quoting === 'verbatim') return `${quote}[^${end}]*${quote}`;
  // The lookahead makes each step final, so an unclosed string fails without backtracking.
  const step = `${quoting === 'interpolated' ? `${INTERPOLATION.source}|` : ''}\\\\\\r?[^]|[^${end}\\\\$#]+|[$#]`;
  const group = `step${quote.charCodeAt(0)}`;
  return `${quote}(?:(?=(?<${group}>${step}))\\k<${group}>)*${quote}`;
}

/** Takes a text to one of the same length and lines, in which a comment is spaces and a string is zeros. */
export type Masker = (text: string) => string;

function createMasker(style: LexicalStyle, quoting: Quoting, literals: RegExp[]): Masker {
  const { comments, hasLongStrings = false, hasPrimes } = style;
  const strings = [
    ...[...literals, TRIPLE_QUOTED, hasPrimes ? CHARACTER : APOSTROPHE, /\\[^\s\w]/].map(({ source }) => source),
    stringPattern('"', quoting, hasLongStrings),
    hasPrimes ? "['`]" : stringPattern("'", quoting, hasLongStrings),
    ...(hasPrimes ? [] : [stringPattern('`', quoting, true)]),
  ];
  const comment = comments.map(({ source }) => source).join('|');
  const token = new RegExp(`(\`{3,})|(${comment})|${strings.join('|')}`, 'gm');
  return (text) =>
    text.replace(
      token,
      (match, fence?: string, isComment?: string) =>
        fence ?? (isComment ? blankOut(match) : match.replace(/[^\r\n]/g, '0')),
    );
}

/** Undefined also where the name could be that of languages with different styles. */
function styleOf(path: string, text: string): LexicalStyle | undefined {
  const possible = possibleLanguages(path, text).map(({ name }) => name);
  // MATLAB and Mercury have .m too.
  const meant = possible.includes('Objective-C') && /^(?:#import|@implementation)\b/m.test(text) ? ['C'] : possible;
  return STYLES.find(([names]) => meant.length > 0 && meant.every((name) => names.split(',').includes(name)))?.[1];
}

export const hasKnownLexicalStyle = (path: string, text: string): boolean => styleOf(path, text) !== undefined;

/** The ways in which the file may be meant, likeliest first. Dialects differ in escapes, interpolation and literals. */
export function createMaskers(path: string, text: string): Masker[] {
  const known = styleOf(path, text);
  return (known ? [known] : GUESSES).flatMap((style) =>
    (['interpolated', 'plain', 'verbatim'] as const).flatMap((quoting) =>
      (style.literals ? [style.literals, []] : [[]]).map((literals) => createMasker(style, quoting, literals)),
    ),
  );
}
