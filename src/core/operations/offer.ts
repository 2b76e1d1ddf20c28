// Offers operations within a request for edits, with the real names and paths to choose from.
import { anyOf, literal } from '../generate/hunk-grammar';
import type { Operands, OperationKind } from './operands';
import { CALLERS, KEEPS_EXPORT } from './parse';

export interface Offer {
  /** For the prompt. */
  text: string;
  /** GBNF for one operation. */
  rule: string;
}

const MOST_LISTED = 25;

interface Form {
  lines: string[];
  /** Its alternatives. Without one, the operation has nothing to work on. */
  rules: string[];
}

const namesIn = ({ symbols, files }: Operands, path: string): readonly string[] =>
  symbols.get(path) ?? files.get(path)?.map(({ name }) => name) ?? [];

function formOf(kind: OperationKind, operands: Operands): Form {
  const { symbols, files, newFiles, words, isExported } = operands;
  const qualified = [...symbols].flatMap(([path, names]) => names.map((name) => `${path}::${name}`));
  const forSymbol = (name: string, rest: string): string[] =>
    qualified.length > 0 ? [`"*** ${name}: " ${anyOf(qualified)} ${rest}`] : [];
  const moves = (targetsOf: (path: string) => string[], rest = ''): string[] =>
    [...new Set([...symbols.keys(), ...files.keys()])].flatMap((path) => {
      const [names, targets] = [namesIn(operands, path), targetsOf(path)];
      const list = names.length > 0 ? `${anyOf(names)} (", " ${anyOf(names)}){0,${names.length - 1}} | ` : '';
      const start = literal(`*** Move Symbol: ${path}::`);
      return targets.length > 0 ? `${start} (${list}"*") " -> " ${anyOf(targets)}${rest}` : [];
    });
  switch (kind) {
    case 'renameSymbol':
      return {
        lines: ['*** Rename Symbol: FILE::NAME -> NEW_NAME'],
        rules: forSymbol('Rename Symbol', `" -> " ${anyOf(words)}`),
      };
    case 'keepExport':
      return {
        lines: [`*** Rename Symbol: FILE::NAME -> NEW_NAME${KEEPS_EXPORT}`],
        rules: isExported ? forSymbol('Rename Symbol', `" -> " ${anyOf(words)} ${literal(KEEPS_EXPORT)}`) : [],
      };
    case 'addParameter':
      return {
        lines: [
          `*** Add Parameter: FILE::NAME(PARAMETER=DEFAULT) -> calls pass PARAMETER=VALUE ${Object.values(CALLERS).join(' | ')}`,
        ],
        rules: forSymbol(
          'Add Parameter',
          `"(" [a-zA-Z_] [^()\\n,]{0,60} ") -> calls " ("stay as they are" | "pass " [^ \\n]{1,60} " " ${anyOf(Object.values(CALLERS))})`,
        ),
      };
    case 'moveFile':
      return {
        lines: ['*** Move File: FILE -> NEW_FILE'],
        rules:
          files.size > 0 && newFiles.length > 0
            ? [`"*** Move File: " ${anyOf(files.keys())} " -> " ${anyOf(newFiles)}`]
            : [],
      };
    case 'moveSymbols':
      return {
        lines: [
          '*** Move Symbol: FILE::NAME, NAME -> OTHER_FILE',
          '*** Move Symbol: FILE::* -> OTHER_FILE    (all that FILE holds)',
        ],
        rules: moves((path) => [...newFiles, ...files.keys()].filter((other) => other !== path)),
      };
    case 'moveIntoClass':
      return {
        lines: ['*** Move Symbol: FILE::NAME, NAME -> FILE::CLASS    (functions become its static methods)'],
        rules: moves((path) => (path.endsWith('.py') ? [path, ...newFiles] : []), ' "::" [A-Z] [a-zA-Z0-9_]{0,40}'),
      };
  }
}

export function offerOperations(kinds: readonly OperationKind[], operands: Operands): Offer | undefined {
  const forms = kinds.map((kind) => formOf(kind, operands)).filter(({ rules }) => rules.length > 0);
  if (forms.length === 0) return undefined;
  const { symbols, files, newFiles } = operands;
  const moves = kinds.some((kind) => kind.startsWith('move'));
  const listsAll = symbols.size === 0 && kinds.some((kind) => kind === 'moveSymbols' || kind === 'moveIntoClass');
  const listNames = (path: string): string => {
    const names = listsAll || symbols.has(path) ? namesIn(operands, path) : [];
    return names.length > 0 && names.length <= MOST_LISTED ? `${path} has ${names.join(', ')}` : path;
  };
  const text = [
    'An operation also updates every use and import in the repository. Where one fits, reply with its line, not with edits:',
    ...forms.flatMap(({ lines }) => lines),
    'Files:',
    ...Array.from(new Set([...symbols.keys(), ...(moves ? files.keys() : [])]), listNames),
    ...(moves ? newFiles.map((path) => `${path} (new)`) : []),
    // Without this a small model starts in some other way, which the grammar turns into NO CHANGES.
    'Begin with "*** " and the operation. Only if none fits, begin with "File: ".',
  ].join('\n');
  return { text, rule: forms.flatMap(({ rules }) => rules).join(' | ') };
}
