// Asks a server for references, definitions and renames, and turns its answers into paths and offsets.
import { fileURLToPath } from 'node:url';
import type { Location, Range, TextEdit, WorkspaceEdit } from 'vscode-languageserver-protocol';
import { mapPositions } from '../../core/lsp/positions';
import { withLineEndingOf } from '../../core/text/lines';
import type { FileMove, PositionMap, RepositoryEdit, TextReplacement, TextSpan } from '../../core/lsp/positions';
import { serverLanguageOf } from '../../core/lsp/servers';
import type { SymbolQuery } from '../../effects/languages';
import { pathBelow } from './mirror';
import type { Workspace } from './workspace';

// TypeScript also ends a line at the two Unicode separators, which LSP does not.
const positionsIn = ({ mirror }: Workspace, path: string): PositionMap =>
  mapPositions(
    mirror.textOf(path) ?? '',
    serverLanguageOf(path) === 'typescript' ? /\r\n?|[\n\u2028\u2029]/g : undefined,
  );

const pathOf = ({ mirror }: Workspace, uri: string): string | undefined =>
  uri.startsWith('file:') ? pathBelow(mirror.root, fileURLToPath(uri)) : undefined;

function spanOf(workspace: Workspace, uri: string, { start, end }: Range): TextSpan | undefined {
  const path = pathOf(workspace, uri);
  if (path === undefined || workspace.mirror.textOf(path) === undefined) return undefined;
  const { offsetAt } = positionsIn(workspace, path);
  return { path, start: offsetAt(start), end: offsetAt(end) };
}

function readEdit(workspace: Workspace, edit: WorkspaceEdit | null): RepositoryEdit | undefined {
  if (!edit) return undefined;
  const outside = (): never => {
    throw new Error('its edit reaches outside the repository');
  };
  const replacementsIn = (uri: string, edits: readonly TextEdit[]): TextReplacement[] =>
    edits.map(({ range, newText }) => {
      const span = spanOf(workspace, uri, range) ?? outside();
      return { ...span, text: withLineEndingOf(workspace.mirror.textOf(span.path) ?? '', newText) };
    });
  if (!edit.documentChanges) {
    const replacements = Object.entries(edit.changes ?? {}).flatMap(([uri, edits]) => replacementsIn(uri, edits));
    return { replacements, moves: [] };
  }
  const result: RepositoryEdit = { replacements: [], moves: [] };
  for (const change of edit.documentChanges) {
    // We do not offer snippets, so every edit is plain text.
    if ('edits' in change)
      result.replacements.push(...replacementsIn(change.textDocument.uri, change.edits as TextEdit[]));
    else if (change.kind !== 'rename') throw new Error(`its edit would ${change.kind} a file`);
    else
      result.moves.push({
        from: pathOf(workspace, change.oldUri) ?? outside(),
        to: pathOf(workspace, change.newUri) ?? outside(),
      });
  }
  return result;
}

const askAbout = <T>(
  workspace: Workspace,
  verb: string,
  { path, offset }: SymbolQuery,
  extra = {},
): Promise<T | null> =>
  workspace.connection.request(`textDocument/${verb}`, {
    textDocument: { uri: workspace.uriOf(path) },
    position: positionsIn(workspace, path).positionAt(offset),
    ...extra,
  });

export async function findSpans(
  workspace: Workspace,
  verb: 'references' | 'definition',
  symbol: SymbolQuery,
): Promise<TextSpan[]> {
  const extra = verb === 'references' ? { context: { includeDeclaration: true } } : {};
  const found = await askAbout<Location | Location[]>(workspace, verb, symbol, extra);
  return [found ?? []].flat().flatMap(({ uri, range }) => spanOf(workspace, uri, range) ?? []);
}

export const requestRename = async (
  workspace: Workspace,
  symbol: SymbolQuery,
  newName: string,
): Promise<RepositoryEdit | undefined> =>
  readEdit(workspace, await askAbout<WorkspaceEdit>(workspace, 'rename', symbol, { newName }));

export async function editsForMoves(
  workspace: Workspace,
  moves: readonly FileMove[],
): Promise<RepositoryEdit | undefined> {
  const { connection, uriOf } = workspace;
  if (!connection.capabilities.workspace?.fileOperations?.willRename) return undefined;
  const files = moves.map(({ from, to }) => ({ oldUri: uriOf(from), newUri: uriOf(to) }));
  return readEdit(workspace, await connection.request<WorkspaceEdit | null>('workspace/willRenameFiles', { files }));
}
