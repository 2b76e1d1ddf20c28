// Reads and writes the operations that reach across files: `*** Rename Symbol:`, `*** Move Symbol:` and `*** Add Parameter:`.
import type { AddParameter, Refactoring, SymbolName } from '../refactor/refactoring';

const ARROW = /\s*(?:->|→|=>)\s*/;

export const CALLERS: Record<AddParameter['callers'], string> = {
  all: 'everywhere',
  'non-tests': 'except in tests',
  tests: 'only in tests',
};

export const KEEPS_EXPORT = ', exported under the old name';

export const FORMS = {
  renameSymbol: '*** Rename Symbol: path::old_name -> new_name',
  moveSymbols: '*** Move Symbol: path::name, other_name -> new/path',
  moveFile: '*** Move File: path -> new/path',
  addParameter: `*** Add Parameter: path::function(name=default) -> calls pass name=value ${CALLERS.all}`,
} satisfies Record<Refactoring['kind'], string>;

const unquote = (text: string): string => text.trim().replace(/^(["'`])(.*)\1$/, '$2');

function readSymbol(text: string): SymbolName {
  const [, path, name = text] = /^(.*?\.\w+|.*?\/.*?)::(.+)$/.exec(text) ?? [];
  return { path: path?.replace(/^\.\//, ''), name };
}

function readPair(argument: string): [SymbolName, string] | undefined {
  const [from, to, more] = argument.split(ARROW).map(unquote);
  return from && to && more === undefined ? [readSymbol(from), to] : undefined;
}

function readRename(argument: string): Refactoring | undefined {
  const keepsExport = argument.endsWith(KEEPS_EXPORT) || undefined;
  const [symbol, target = ''] = readPair(keepsExport ? argument.slice(0, -KEEPS_EXPORT.length) : argument) ?? [];
  // The new name may repeat the path or the class of the old one.
  const { path = symbol?.path, name } = readSymbol(target);
  const owner = symbol?.name.replace(/[^.]*$/, '') ?? '';
  const newName = name.startsWith(owner) ? name.slice(owner.length) : name;
  return symbol && path === symbol.path ? { kind: 'renameSymbol', ...symbol, newName, keepsExport } : undefined;
}

function readMove(argument: string): Refactoring | undefined {
  const [{ path, name } = { name: '' }, target = ''] = readPair(argument) ?? [];
  const [destination, owner] = target.split('::');
  const names = name.split(',').map((one) => one.trim().replace(`${path}::`, ''));
  return path && destination ? { kind: 'moveSymbols', path, names, destination, owner } : undefined;
}

const ADD_PARAMETER = new RegExp(
  String.raw`^([^()]+)\((.+?)\)(?:${ARROW.source}calls (?:stay as they are|pass (.+?)(?: (${Object.values(CALLERS).join('|')}))?))?$`,
);

function readAddParameter(argument: string): Refactoring | undefined {
  const [, symbol, parameter, passed, where] = ADD_PARAMETER.exec(argument) ?? [];
  if (!symbol || !parameter) return undefined;
  const callers = (['non-tests', 'tests'] as const).find((kind) => CALLERS[kind] === where) ?? 'all';
  return { kind: 'addParameter', ...readSymbol(symbol), parameter, argument: passed, callers };
}

/** By the operation's name in lower case. Each gives the refactoring, or undefined with the form that was wanted. */
export const REFACTORING_READERS = new Map<
  string,
  { read: (argument: string) => Refactoring | undefined; form: string }
>([
  ['rename symbol', { read: readRename, form: FORMS.renameSymbol }],
  ['move symbol', { read: readMove, form: FORMS.moveSymbols }],
  ['add parameter', { read: readAddParameter, form: FORMS.addParameter }],
]);

/** The line that the readers above, or the reader of `*** Move File:`, turn back into this refactoring. */
export function writeOperation(refactoring: Refactoring): string {
  const { path } = refactoring;
  switch (refactoring.kind) {
    case 'renameSymbol': {
      const { name, newName, keepsExport } = refactoring;
      return `*** Rename Symbol: ${path}::${name} -> ${newName}${keepsExport ? KEEPS_EXPORT : ''}`;
    }
    case 'moveSymbols': {
      const { names, destination, owner } = refactoring;
      return `*** Move Symbol: ${path}::${names.join(', ')} -> ${destination}${owner ? `::${owner}` : ''}`;
    }
    case 'moveFile':
      return `*** Move File: ${path} -> ${refactoring.destination}`;
    case 'addParameter': {
      const { name, parameter, argument, callers } = refactoring;
      const calls = argument === undefined ? '' : ` -> calls pass ${argument} ${CALLERS[callers]}`;
      return `*** Add Parameter: ${path}::${name}(${parameter})${calls}`;
    }
  }
}
