// The refactorings that the tool carries out exactly, as plain data. Paths are from the repository's root.
import type { FileDiff, GateAnnotation } from '../evaluate/gate';
import type { FileMove } from '../lsp/positions';

/** `name` may be qualified, as in `Class.method`. Without a path, the repository must have one such definition. */
export interface SymbolName {
  path?: string;
  name: string;
}

export interface RenameSymbol extends SymbolName {
  kind: 'renameSymbol';
  newName: string;
  /** The package's `__init__.py` or index file goes on exporting it under the old name. */
  keepsExport?: boolean;
}

/** `names` may be `*` for everything. It creates the destination if that is missing, and deletes a source that has nothing left but imports. */
export interface MoveSymbols {
  kind: 'moveSymbols';
  path: string;
  /** In Python, `Class.method` makes a function of a method. */
  names: string[];
  destination: string;
  /** The Python class in the destination, old or new, whose static methods the functions become. */
  owner?: string;
}

/** Also renames a module. */
export interface MoveFile {
  kind: 'moveFile';
  path: string;
  destination: string;
}

export interface AddParameter extends SymbolName {
  kind: 'addParameter';
  /** As it is written in the definition, with any type and default: `log: bool = False`. */
  parameter: string;
  /** As it is written in a call: `True` or `log=True`. Without one, the callers stay as they are. */
  argument?: string;
  callers: 'all' | 'tests' | 'non-tests';
}

export type Refactoring = RenameSymbol | MoveSymbols | MoveFile | AddParameter;

/** Changes that exist only in memory. Each refactoring's result is the next one's input. */
export interface Overlay {
  /** The commit that holds the unchanged files. Without one they are in the working tree. */
  commit?: string;
  /** The net change so far: `before` is always the text beneath the overlay. */
  diffs: readonly FileDiff[];
  /** The files that were moved, so that each can keep its mode. */
  moves?: readonly FileMove[];
  /** What may have been missed, on the lines of the files as they now are. */
  doubts?: readonly GateAnnotation[];
}
