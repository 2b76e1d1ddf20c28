// Sorts each server's diagnostics by how far they can be trusted without the project's own build.
import type { ServerDiagnostic } from './added';
import type { ServerLanguage } from './servers';

export type DiagnosticKind =
  /** Wrong in any environment. */
  | 'certain'
  /** Wrong, unless something that is not installed explains it, as it may an undefined name. */
  | 'unresolved'
  /** A class lacks a member, in a language where members can be added at run time. */
  | 'member'
  /** The same, in code that is not written for a type checker. */
  | 'untypedMember'
  /** Probably wrong. */
  | 'likely'
  /** An import of a file of the project that the server cannot find; it may be generated. */
  | 'localImport'
  /** A package, or its types, may just not be installed. */
  | 'missing'
  /** The server could not analyse the file, so nothing that it says of it counts. */
  | 'unread'
  /** Style, or strictness that working code often fails. */
  | 'ignored';

/** Patterns for `CODE: MESSAGE`. The first that matches decides. */
type Rules = readonly (readonly [RegExp, DiagnosticKind])[];

const PYTHON: Rules = [
  [/^reportMissingImports: Import "\./, 'localImport'],
  [/^reportMissingImports:/, 'missing'],
  // Only syntax errors and their like have no rule that could switch them off.
  [/^: /, 'certain'],
  [/^report(Undefined|Unbound)Variable:|is unknown import symbol/, 'unresolved'],
  [/^reportCallIssue: (Arguments? missing|No parameter named|Expected \d+ (more )?positional)/, 'unresolved'],
  // A value of one of these types is nearly always of a subclass, with more members.
  [
    /for class "(object|type|\w*IO\w*|(Base)?Exception|(Function|Method|Module)Type|Itera(ble|tor)|Sequence|Mapping)["[]/,
    'ignored',
  ],
  [/^reportAttributeAccessIssue: Cannot access attribute/, 'member'],
  [/is not a known attribute of module/, 'likely'],
  // Types that were inferred, not declared, show as unions or as Unknown.
  [/\bNone\b|\bUnknown\b| \| /, 'ignored'],
  [/^report(ArgumentType|ReturnType|AssignmentType|OperatorIssue|AbstractUsage|UnusedCoroutine):/, 'likely'],
  [/./, 'ignored'],
];

const TYPESCRIPT_IMPORTS: Rules = [
  [/^2307: Cannot find module '\.[^']*(\/[^'./]+|\.[cm]?[jt]sx?)'/, 'localImport'],
  [/^(2307|2792|7016|2688|2503|2875|7026):|Do you need to|Try changing the 'lib'/, 'missing'],
  [/^2304: Cannot find name '(expect|jest|vi|(before|after)(Each|All)?|__dirname|__filename|global)'/, 'missing'],
];

const TYPESCRIPT: Rules = [
  ...TYPESCRIPT_IMPORTS,
  [/^syntax\d+:/, 'certain'],
  // These depend on compiler options, which may come from a package that is not installed.
  [/'--?\w+'|'\w+' (compiler )?(option|flag)|when targeting|^(70\d\d|613\d|619\d|2578):/, 'ignored'],
  [/^(1804[6-9]|253[1-3]|2564|2454|2571|2722):/, 'likely'],
  [/^(1192|1259|2304|2305|2339|2551|2552|2614|2724):/, 'unresolved'],
  [/./, 'certain'],
];

const JAVASCRIPT: Rules = [
  ...TYPESCRIPT_IMPORTS,
  // Type annotations, which Flow allows.
  [/^syntax80\d\d: .*TypeScript files/, 'unresolved'],
  [/^syntax\d+:|^(1111|2451|2588):/, 'certain'],
  [/^2551:/, 'member'],
  [/^(2305|2552|2724):|^2339: .* on type 'typeof import\(/, 'likely'],
  [/^2339:/, 'untypedMember'],
  [/./, 'ignored'],
];

const GO: Rules = [
  [/No packages found|no package metadata|build constraints|not (included|within)/i, 'unread'],
  [/^BrokenImport:|could not import|no required module|go\.(mod|sum)|module lookup|no matching files/, 'missing'],
  [/^(UndeclaredName|UndeclaredImportedName|MissingFieldOrMethod):/, 'unresolved'],
  [/./, 'certain'],
];

const RUST: Rules = [
  [/^(unresolved-(extern-crate|macro-call|proc-macro)|macro-error|proc-macro-disabled|E0432):/, 'missing'],
  [/^(syntax-error|E0061|E0063|E0107):/, 'certain'],
  [/^(E0583|unresolved-module):/, 'localImport'],
  [/./, 'likely'],
];

const C: Rules = [
  [/^(pp_file_not_found|pp_hash_error|fatal_too_many_errors|drv_|fe_)/, 'unread'],
  [/^(typecheck_call_too_|no_member|undeclared_var_use)/, 'unresolved'],
  [/./, 'likely'],
];

// What a header means depends on the file that includes it.
const C_HEADER: Rules = C.map(([pattern, kind]) => [pattern, kind === 'unresolved' ? 'likely' : kind]);

function rulesFor(language: ServerLanguage, path: string): Rules {
  if (language === 'typescript') return /\.[cm]?jsx?$/.test(path) ? JAVASCRIPT : TYPESCRIPT;
  if (language === 'c') return /\.h\w*$/.test(path) ? C_HEADER : C;
  return { python: PYTHON, go: GO, rust: RUST }[language];
}

export function classifyDiagnostic(
  language: ServerLanguage,
  path: string,
  { code, message, isError }: ServerDiagnostic,
): DiagnosticKind {
  const kind = rulesFor(language, path).find(([pattern]) => pattern.test(`${code}: ${message}`))?.[1] ?? 'ignored';
  if (isError || kind === 'unread' || kind === 'missing') return kind;
  // Older versions of clang only warn of a call to a function that nothing declares.
  return code.includes('implicit-function-declaration') ? 'likely' : 'ignored';
}
