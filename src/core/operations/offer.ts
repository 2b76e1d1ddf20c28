// Offers the model the operations that an instruction may call for, with the real names and paths to choose from.
import { literal } from '../generate/hunk-grammar';
import type { Refactoring } from '../refactor/refactoring';
import { CALLERS } from './parse';

type Kind = Refactoring['kind'];

/** What an instruction names. */
export interface Operands {
  /** Definitions, by the path of their file. */
  symbols: ReadonlyMap<string, readonly string[]>;
  /** Source files, each with the names of its top level. */
  files: ReadonlyMap<string, readonly string[]>;
  /** Paths that it may mean for a new file. */
  newFiles: readonly string[];
  /** Its words, any of which may be a new name. */
  words: readonly string[];
}

export interface Offer {
  /** For the prompt. */
  text: string;
  /** GBNF for one operation. */
  rule: string;
}

/**
 * A small model takes an operation that it is offered, asked for or not, and reads each line of the offer slowly. So it
 * is offered only those that the instruction hints at. All operations are always understood.
 */
const HINTS: Record<Kind, RegExp> = {
  renameSymbol: /\brenam|\bchange the name of\b/i,
  moveSymbols: /\b(?:mov(?:e|ing)|combin|merg|put|extract|relocat|split)/i,
  moveFile: /\b(?:renam|mov(?:e|ing)|relocat)/i,
  addParameter: /\b(?:add|new|introduce|accept|take)s? (?:\S+ ){0,3}(?:param|argument|kwarg)/i,
};

export const hintedKinds = (instruction: string): Kind[] =>
  (Object.keys(HINTS) as Kind[]).filter((kind) => HINTS[kind].test(instruction));

export const ALL_KINDS = Object.keys(HINTS) as Kind[];

const MOST_LISTED = 25;

const anyOf = (texts: Iterable<string>): string => `(${Array.from(new Set(texts), literal).join(' | ')})`;

interface Form {
  lines: string[];
  rule: string;
}

function formsFor(kind: Kind, { symbols, files, newFiles, words }: Operands): Form | undefined {
  const qualified = [...symbols].flatMap(([path, names]) => names.map((name) => `${path}::${name}`));
  const [symbol] = qualified;
  const source = [...symbols.keys(), ...files.keys()][0];
  const destinations = [...newFiles, ...files.keys()];
  switch (kind) {
    case 'renameSymbol':
      return symbol === undefined
        ? undefined
        : {
            lines: ['*** Rename Symbol: FILE::NAME -> NEW_NAME'],
            rule: `"*** Rename Symbol: " ${anyOf(qualified)} " -> " ${anyOf(words)}`,
          };
    case 'addParameter':
      return symbol === undefined
        ? undefined
        : {
            lines: [
              `*** Add Parameter: FILE::NAME(PARAMETER=DEFAULT) -> calls pass PARAMETER=VALUE ${Object.values(CALLERS).join(' | ')}`,
            ],
            rule: `"*** Add Parameter: " ${anyOf(qualified)} "(" [a-zA-Z_] [^()\\n,]{0,60} ") -> calls " ("stay as they are" | "pass " [^ \\n]{1,60} " " ${anyOf(Object.values(CALLERS))})`,
          };
    case 'moveFile':
      return files.size === 0 || newFiles.length === 0
        ? undefined
        : {
            lines: ['*** Move File: FILE -> NEW_FILE'],
            rule: `"*** Move File: " ${anyOf(files.keys())} " -> " ${anyOf(newFiles)}`,
          };
    case 'moveSymbols': {
      const moves = [...new Set([...symbols.keys(), ...files.keys()])].flatMap((path) => {
        const names = symbols.get(path) ?? files.get(path) ?? [];
        const targets = destinations.filter((other) => other !== path);
        const list = names.length > 0 ? `${anyOf(names)} (", " ${anyOf(names)}){0,${names.length - 1}} | ` : '';
        return targets.length > 0 ? `${literal(`${path}::`)} (${list}"*") " -> " ${anyOf(targets)}` : [];
      });
      return source === undefined || moves.length === 0
        ? undefined
        : {
            lines: [
              '*** Move Symbol: FILE::NAME, NAME -> OTHER_FILE',
              '*** Move Symbol: FILE::* -> OTHER_FILE    (all that FILE holds)',
            ],
            rule: `"*** Move Symbol: " (${moves.join(' | ')})`,
          };
    }
  }
}

export function offerOperations(kinds: readonly Kind[], operands: Operands): Offer | undefined {
  const forms = kinds.flatMap((kind) => formsFor(kind, operands) ?? []);
  if (forms.length === 0) return undefined;
  const { symbols, files, newFiles } = operands;
  const moves = kinds.includes('moveSymbols') || kinds.includes('moveFile');
  const listNames = (path: string): string => {
    const names =
      symbols.get(path) ?? (kinds.includes('moveSymbols') && symbols.size === 0 ? files.get(path) : []) ?? [];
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
  return { text, rule: forms.map(({ rule }) => rule).join(' | ') };
}
