// What an instruction names, and which operations its words hint at.
import type { Refactoring } from '../refactor/refactoring';
import { ownName } from '../syntax/definitions';

export type OperationKind = Refactoring['kind'] | 'keepExport' | 'moveIntoClass';

export interface TopName {
  name: string;
  kind: 'function' | 'class' | 'other';
}

export interface Operands {
  instruction: string;
  /** The definitions that it names, by the path of their file. */
  symbols: ReadonlyMap<string, readonly string[]>;
  /** The source files that it names, the likeliest first, each with its top level. */
  files: ReadonlyMap<string, readonly TopName[]>;
  /** Paths that it may mean for a new file. */
  newFiles: readonly string[];
  /** Its words, any of which may be a new name. */
  words: readonly string[];
  /** An `__init__.py` or an index file holds one of its names. */
  isExported: boolean;
  /** The Python files among `symbols` that annotate their functions. */
  annotated: ReadonlySet<string>;
}

/**
 * A small model takes an operation that it is offered, asked for or not, and reads each offer slowly. So it is offered
 * only those that the instruction hints at. All operations are always understood.
 */
const HINTS: Record<OperationKind, RegExp> = {
  renameSymbol:
    /\brenam|\bchange\b.*\bname\b|\bbe (?:called|named)\b|\bchange (?:\S+ ){0,3}\S*_\S* (?:\S+ ){0,4}to \S*_|\bchange the \w+ (?:class|exception|function|method|constant) to \w+\b(?! (?:a|an|the)\b)/i,
  keepExport: /\brenam.*\b(?:keep|alias|compatib)/is,
  moveSymbols:
    /\b(?:(?:mov|combin|merg|putt?|extract|relocat|splitt?|consolidat|separat)(?:e?s?|ed|ing|ion)\b|new (?:\S+ )?(?:file|module))/i,
  moveIntoClass:
    /^(?=.*\b(?:functions|methods)\b).*\b(?:new|(?:create|add|make|into|in|under) an?) (?:\S+ ){0,2}class\b/is,
  moveFile: /\b(?:renam|mov(?:e|ing)|relocat)|\bchange\b.*name\b/i,
  addParameter: /\b(?:add|new|introduce|accept|take|have|include|give)s? (?:.*\bparam|(?:\S+ ){0,3}(?:arg|kwarg))/i,
};

export const ALL_KINDS = Object.keys(HINTS) as OperationKind[];

export const hintedKinds = (instruction: string): OperationKind[] =>
  ALL_KINDS.filter((kind) => HINTS[kind].test(instruction));

/** Each definition that the instruction names. Of namesakes, those in a file that it names are meant. */
export function listSymbols({ symbols, files }: Operands): { path: string; name: string }[] {
  const all = [...symbols].flatMap(([path, names]) => names.map((name) => ({ path, name })));
  return all.filter(
    ({ path, name }) =>
      files.has(path) || !all.some((other) => files.has(other.path) && ownName(other.name) === ownName(name)),
  );
}
