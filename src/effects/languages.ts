// Language servers. Each starts when it is first asked, works on a private copy, and ends with the command.
import type { ServerDiagnostic } from '../core/lsp/added';
import type { FileMove, RepositoryEdit, TextSpan } from '../core/lsp/positions';
import type { ServerLanguage } from '../core/lsp/servers';

/** The state of the repository that a question is about. */
export interface CodeVersion {
  /** A commit or a tree. Without one, the working tree. */
  commit?: string;
  /** Texts that lie over it. A file without a text is absent. */
  overlay?: readonly { path: string; text?: string }[];
}

export interface SymbolQuery {
  path: string;
  /** Of the name, in the file's text. */
  offset: number;
  /** Other files that hold the name. A server may search only the files that it has been shown. */
  candidates?: readonly string[];
}

/** Each verb rejects if the server refuses, hangs or crashes. After the last two, it rejects at once. */
export interface LanguageServer {
  readonly language: ServerLanguage;
  /** Errors and warnings, for each of the paths that exists and is part of the build. */
  diagnostics(revision: CodeVersion, paths: readonly string[]): Promise<Map<string, ServerDiagnostic[]>>;
  /** With the declaration. Places outside the repository are left out, as they are by `definition`. */
  references(revision: CodeVersion, symbol: SymbolQuery): Promise<TextSpan[]>;
  definition(revision: CodeVersion, symbol: SymbolQuery): Promise<TextSpan[]>;
  /** Undefined where there is nothing to rename. Rejects an edit that reaches outside the repository. */
  rename(revision: CodeVersion, symbol: SymbolQuery, newName: string): Promise<RepositoryEdit | undefined>;
  /** The edits that these moves call for; undefined where the server cannot tell. */
  willRenameFiles(
    revision: CodeVersion,
    moves: readonly FileMove[],
    candidates?: readonly string[],
  ): Promise<RepositoryEdit | undefined>;
}

export interface Languages {
  /** The installed server for this file, the same object each time. Asking starts no process. */
  serverFor(path: string): LanguageServer | undefined;
}
