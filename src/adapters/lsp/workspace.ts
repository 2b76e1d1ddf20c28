// Keeps a running server in step with its mirror, and gets the diagnostics of the documents that are open.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Diagnostic, FullDocumentDiagnosticReport } from 'vscode-languageserver-protocol';
import { messageOf } from '../../core/errors';
import type { ServerDiagnostic } from '../../core/lsp/added';
import { withoutBom } from '../../core/reply/text';
import { languageIdOf, type ServerLanguage } from '../../core/lsp/servers';
import type { CodeVersion } from '../../effects/languages';
import type { LanguageConnection } from './connection';
import type { Launch } from './launch';
import type { Mirror } from './mirror';

export interface Workspace {
  mirror: Mirror;
  connection: LanguageConnection;
  uriOf(path: string): string;
  /** Moves to the revision, and opens those of the paths that exist in it. */
  show(revision: CodeVersion, paths: readonly string[]): Promise<void>;
  /** Undefined for a document that is not open, or is not part of the build. */
  diagnose(path: string): Promise<ServerDiagnostic[] | undefined>;
}

interface TsserverDiagnostic {
  start: { line: number };
  code: number;
  text: string;
  category: string;
}

const FILE_EVENTS = { created: 1, changed: 2, deleted: 3 };
const [ERROR, WARNING] = [1, 2];

const fromProtocol = (diagnostics: readonly Diagnostic[]): ServerDiagnostic[] =>
  diagnostics
    .filter(({ severity = ERROR }) => severity <= WARNING)
    .map(({ range, code = '', message, severity = ERROR }) => ({
      line: range.start.line + 1,
      code: String(code),
      message: typeof message === 'string' ? message : message.value,
      isError: severity === ERROR,
    }));

export function createWorkspace(
  language: ServerLanguage,
  mirror: Mirror,
  connection: LanguageConnection,
  launch: Launch,
): Workspace {
  const { request, notify } = connection;
  const uriOf = (path: string): string => pathToFileURL(join(mirror.root, path)).href;
  const openVersions = new Map<string, number>();
  let lastVersion = 0;

  const askTsserver = <T>(command: string, args: object, options = {}): Promise<{ body?: T } | null> =>
    request('workspace/executeCommand', { command: 'typescript.tsserverRequest', arguments: [command, args, options] });

  async function tsserverDiagnostics(path: string, command: string, prefix = ''): Promise<ServerDiagnostic[]> {
    const found = (await askTsserver<TsserverDiagnostic[]>(command, { file: uriOf(path) }))?.body;
    if (!found) throw new Error('tsserver has stopped');
    return found.map(({ start, code, text, category }) => ({
      line: start.line,
      code: `${prefix}${code}`,
      message: text,
      isError: category === 'error',
    }));
  }

  async function collect(path: string, version: number): Promise<ServerDiagnostic[]> {
    if (launch.diagnostics === 'push') return fromProtocol((await connection.published(version)).diagnostics);
    if (launch.diagnostics === 'pull') {
      const params = { textDocument: { uri: uriOf(path) } };
      return fromProtocol((await request<FullDocumentDiagnosticReport>('textDocument/diagnostic', params)).items ?? []);
    }
    return [
      ...(await tsserverDiagnostics(path, 'syntacticDiagnosticsSync', 'syntax')),
      ...(await tsserverDiagnostics(path, 'semanticDiagnosticsSync')),
    ];
  }

  return {
    mirror,
    connection,
    uriOf,
    async show(revision, paths) {
      const changes = await mirror.moveTo(revision);
      const overlaid = (revision.overlay ?? []).map(({ path }) => path);
      // tsserver watches the disk by itself, and late. It rereads at once only a file that is closed or opened.
      const isStale = changes.some(
        ({ path, kind }) =>
          kind !== 'changed' || !languageIdOf(language, path) || !(openVersions.has(path) || overlaid.includes(path)),
      );
      // Reopening makes a server diagnose a document again, even if only a file that it imports has changed.
      for (const path of openVersions.keys())
        await notify('textDocument/didClose', { textDocument: { uri: uriOf(path) } });
      openVersions.clear();
      if (changes.length > 0) {
        const events = changes.map(({ path, kind }) => ({ uri: uriOf(path), type: FILE_EVENTS[kind] }));
        await notify('workspace/didChangeWatchedFiles', { changes: events });
      }
      for (const path of new Set([...overlaid, ...paths])) {
        const [text, languageId] = [mirror.textOf(path), languageIdOf(language, path)];
        if (text === undefined || !languageId) continue;
        openVersions.set(path, ++lastVersion);
        const textDocument = { uri: uriOf(path), languageId, version: lastVersion, text: withoutBom(text) };
        await notify('textDocument/didOpen', { textDocument });
      }
      if (isStale && launch.diagnostics === 'tsserver') await askTsserver('reloadProjects', {});
    },
    async diagnose(path) {
      const version = openVersions.get(path);
      if (version === undefined) return undefined;
      const found = await collect(path, version).catch((error: unknown) => {
        // gopls refuses a file that a build tag excludes.
        if (!messageOf(error).startsWith('no package metadata')) throw error;
      });
      return found?.map((one) => ({ ...one, message: one.message.replaceAll(`${mirror.root}/`, '') }));
    },
  };
}
