// Starts a server's process and talks to it. Every wait ends: with an answer, a time limit or the server's exit.
import { spawn } from 'node:child_process';
import { PassThrough } from 'node:stream';
import { pathToFileURL } from 'node:url';
import type {
  ClientCapabilities,
  ConfigurationParams,
  InitializeResult,
  PublishDiagnosticsParams,
  ServerCapabilities,
} from 'vscode-languageserver-protocol';
import { AgentError, codeOf, messageOf } from '../../core/errors';
import type { Environment } from '../../core/settings';
import { killGroup } from '../process-group';
import { isWindows } from '../programs';
import { atTheLatestOnExit } from '../temporary';
import type { Launch } from './launch';

export interface LanguageConnection {
  capabilities: ServerCapabilities;
  request<T>(method: string, params: object): Promise<T>;
  notify(method: string, params: object): Promise<void>;
  /** Waits for the diagnostics that the server publishes for this version of a document. */
  published(version: number): Promise<PublishDiagnosticsParams>;
}

const CAPABILITIES: ClientCapabilities = {
  general: { positionEncodings: ['utf-16'] },
  workspace: {
    configuration: true,
    workspaceFolders: true,
    didChangeWatchedFiles: { dynamicRegistration: true },
    workspaceEdit: { documentChanges: true, resourceOperations: ['rename'] },
    fileOperations: { willRename: true },
  },
  textDocument: { publishDiagnostics: { versionSupport: true }, diagnostic: { dynamicRegistration: true } },
  experimental: { serverStatusNotification: true },
};

// ContentModified and ServerCancelled: the server was still taking in a change.
const ASK_AGAIN = ['-32801', '-32802'];
const POLL_MS = 20;

const pause = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, POLL_MS));

interface ProcessOptions {
  root: string;
  env: Environment;
  /** How long one answer may take. */
  seconds: number;
  interruption: AbortSignal;
}

export async function connect(
  launch: Launch,
  { root, env, seconds, interruption }: ProcessOptions,
): Promise<LanguageConnection> {
  const { createMessageConnection, StreamMessageReader, StreamMessageWriter } = await import('./protocol.lazy');
  const child = spawn(launch.command, launch.args, {
    cwd: root,
    env: { ...env, ...launch.env },
    stdio: ['pipe', 'pipe', 'ignore'],
    detached: !isWindows,
  });
  const kill = atTheLatestOnExit(() => killGroup(child.pid));
  // The library leaves a rejection unhandled when a write fails, so it writes to a stream that cannot fail.
  const outgoing = new PassThrough();
  outgoing.pipe(child.stdin).on('error', () => undefined);
  const reader = new StreamMessageReader(child.stdout);
  // Its timer for half a message would keep our process alive.
  reader.partialMessageTimeout = 0;
  const rpc = createMessageConnection(reader, new StreamMessageWriter(outgoing));

  const ending = new AbortController();
  const ended = new Promise<never>((_, reject) =>
    ending.signal.addEventListener('abort', () => reject(ending.signal.reason)),
  );
  ended.catch(kill);
  const end = (cause: string): void => ending.abort(new Error(cause));
  interruption.addEventListener('abort', () => ending.abort(new AgentError('interrupted', 'interrupted')));
  child.on('error', (error) => end(`it could not be started (${codeOf(error)})`));
  child.on('exit', (code, signal) => end(signal ? `it was ended by ${signal}` : `it exited with ${code}`));

  /** Repeats `step` until it gives a value. */
  async function waitFor<T>(step: () => Promise<T | undefined> | T | undefined): Promise<T> {
    const timer = setTimeout(() => end(`it did not answer within ${seconds} s`), seconds * 1000);
    try {
      for (;;) {
        ending.signal.throwIfAborted();
        const value = await Promise.race([ended, step()]);
        if (value !== undefined) return value;
        await pause();
      }
    } finally {
      clearTimeout(timer);
    }
  }

  const published = new Map<number | undefined, PublishDiagnosticsParams>();
  let isReady = true;
  rpc.onNotification(
    'experimental/serverStatus',
    ({ quiescent }: { quiescent: boolean }) => void (isReady = quiescent),
  );
  rpc.onNotification('textDocument/publishDiagnostics', (params: PublishDiagnosticsParams) => {
    if (launch.diagnostics === 'push') published.set(params.version, params);
  });
  rpc.onRequest('workspace/configuration', ({ items }: ConfigurationParams) =>
    items.map(({ section = '' }) => launch.settings?.[section] ?? null),
  );
  // Registrations and prompts need an answer, but no action.
  rpc.onRequest(() => null);
  rpc.listen();

  const request = <T>(method: string, params: object): Promise<T> =>
    waitFor(() =>
      isReady
        ? rpc.sendRequest<T>(method, params).catch((error: unknown) => {
            if (ASK_AGAIN.includes(codeOf(error) ?? '')) return undefined;
            throw new Error(messageOf(error).replaceAll(root, '.'));
          })
        : undefined,
    );
  const notify = (method: string, params: object): Promise<void> =>
    waitFor(() => rpc.sendNotification(method, params).then(() => true)).then(() => undefined);

  const uri = pathToFileURL(root).href;
  const { capabilities } = await request<InitializeResult>('initialize', {
    // The server watches this process, and so ends even if we are killed outright.
    processId: process.pid,
    rootUri: uri,
    workspaceFolders: [{ uri, name: 'repository' }],
    capabilities: CAPABILITIES,
    initializationOptions: launch.initializationOptions,
  });
  isReady = !launch.reportsStatus;
  await notify('initialized', {});
  if (launch.settings) await notify('workspace/didChangeConfiguration', { settings: launch.settings });
  return { capabilities, request, notify, published: (version) => waitFor(() => published.get(version)) };
}
