// One language server for a whole command: started by the first question, and asked one question at a time.
import { join } from 'node:path';
import type { ServerDiagnostic } from '../../core/lsp/added';
import type { ServerLanguage } from '../../core/lsp/servers';
import type { LanguageServer, CodeVersion, SymbolQuery } from '../../effects/languages';
import { inheritable } from '../check/environment';
import type { Context } from '../context';
import type { Repository } from '../git/repository';
import { temporaryFolder } from '../temporary';
import { connect } from './connection';
import { LAUNCHERS } from './launch';
import { createMirror } from './mirror';
import { editsForMoves, findSpans, requestRename } from './navigation';
import { createWorkspace, type Workspace } from './workspace';

export interface ServerOptions {
  language: ServerLanguage;
  location: string;
  /** How long one answer may take. */
  seconds: number;
}

export function createServer(
  repo: Repository,
  context: Context,
  { language, location, seconds }: ServerOptions,
): LanguageServer {
  let started: Promise<Workspace> | undefined;
  let queue: Promise<unknown> = Promise.resolve();

  async function start(revision: CodeVersion): Promise<Workspace> {
    const { folder } = temporaryFolder();
    const mirror = createMirror(repo, language, join(folder, 'tree'));
    await mirror.moveTo(revision);
    const gitVariables = (await repo.git(['rev-parse', '--local-env-vars'])).text.split('\n');
    // A killed server cannot remove its temporary files, so they go where ours do.
    const env = { ...inheritable(context.env, gitVariables), TMPDIR: folder, TEMP: folder, PWD: mirror.root };
    const isTrusted = context.settings.trustProject;
    const launch = LAUNCHERS[language]({ location, root: repo.root, mirror, env, isTrusted });
    const connection = await connect(launch, { root: mirror.root, env, seconds, interruption: context.signal });
    return createWorkspace(language, mirror, connection, launch);
  }

  function ask<T>(
    revision: CodeVersion,
    paths: readonly string[],
    question: (workspace: Workspace) => Promise<T>,
  ): Promise<T> {
    const answer = queue.then(async () => {
      const workspace = await (started ??= start(revision));
      await workspace.show(revision, paths);
      return question(workspace);
    });
    queue = answer.catch(() => undefined);
    return answer;
  }

  async function diagnoseAll(workspace: Workspace, paths: readonly string[]): Promise<Map<string, ServerDiagnostic[]>> {
    const found = new Map<string, ServerDiagnostic[]>();
    for (const path of paths) {
      const diagnostics = await workspace.diagnose(path);
      if (diagnostics) found.set(path, diagnostics);
    }
    return found;
  }

  function askAboutSymbol<T>(
    revision: CodeVersion,
    { path, candidates = [] }: SymbolQuery,
    question: (workspace: Workspace) => Promise<T>,
  ): Promise<T> {
    const paths = [path, ...candidates];
    return ask(revision, paths, async (workspace) => {
      // clangd searches only the documents that it has finished parsing.
      if (language === 'c') await diagnoseAll(workspace, paths);
      return question(workspace);
    });
  }

  return {
    language,
    diagnostics: (revision, paths) => ask(revision, paths, (workspace) => diagnoseAll(workspace, paths)),
    references: (revision, symbol) => askAboutSymbol(revision, symbol, (at) => findSpans(at, 'references', symbol)),
    definition: (revision, symbol) => askAboutSymbol(revision, symbol, (at) => findSpans(at, 'definition', symbol)),
    rename: (revision, symbol, newName) => askAboutSymbol(revision, symbol, (at) => requestRename(at, symbol, newName)),
    willRenameFiles: (revision, moves, candidates = []) =>
      ask(revision, [...moves.map(({ from }) => from), ...candidates], (at) => editsForMoves(at, moves)),
  };
}
