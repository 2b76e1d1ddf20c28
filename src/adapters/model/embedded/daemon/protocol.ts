// What a command and the daemon say to each other: JSON-RPC, with one request on each connection.
import type { Socket } from 'node:net';
import type { MessageConnection } from 'vscode-languageserver-protocol';
import { AgentError, ServerUnusable, type ErrorKind } from '../../../../core/errors';
import type { Prompt } from '../../../../core/model/exchange';
import type { EngineSettings } from '../engine';
import { asEngineError } from '../host';

export interface Call {
  settings: EngineSettings;
  keepAlive: number;
}

export interface CompleteCall extends Call {
  prompt: Prompt;
  attempt?: number;
}

interface Failure {
  kind: ErrorKind;
  message: string;
  hints: readonly string[];
  isUnusable: boolean;
}

export type Answer<T> = { value: T } | { failure: Failure };

export async function answerOf<T>(work: Promise<T>): Promise<Answer<T>> {
  try {
    return { value: await work };
  } catch (error) {
    const { kind, message, hints } = asEngineError(error);
    return { failure: { kind, message, hints, isUnusable: error instanceof ServerUnusable } };
  }
}

export function valueOf<T>(answer: Answer<T>): T {
  if ('value' in answer) return answer.value;
  const { kind, message, hints, isUnusable } = answer.failure;
  throw isUnusable ? new ServerUnusable(message, hints) : new AgentError(kind, message, hints);
}

/** A request that is under way fails when the socket closes. */
export async function channelOver(socket: Socket): Promise<MessageConnection> {
  const { createMessageConnection, StreamMessageReader, StreamMessageWriter } =
    await import('../../../lsp/protocol.lazy');
  const channel = createMessageConnection(new StreamMessageReader(socket), new StreamMessageWriter(socket));
  socket.on('close', () => channel.dispose());
  return channel;
}

/** The other side may have gone, and then needs no news. */
export function notify(socket: Socket, channel: MessageConnection, method: string, value?: unknown): void {
  if (socket.writable) channel.sendNotification(method, { value }).catch(() => undefined);
}
