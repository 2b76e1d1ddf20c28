import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export type Handler = (request: IncomingMessage, body: string, response: ServerResponse) => Promise<void> | void;

export interface Listener {
  origin: string;
  close(): void;
}

/** Serves on a free loopback port, without keeping the process alive. */
export async function listen(handle: Handler): Promise<Listener> {
  const server = createServer((request, response) => {
    text(request)
      .then((body) => handle(request, body, response))
      .catch((error: unknown) => (response.headersSent ? response.destroy() : refuse(response, String(error))));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}

export function sendJson(response: ServerResponse, value: unknown, status = 200): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
}

/** Status 400, because clients retry most others. */
export function refuse(response: ServerResponse, message: string): void {
  sendJson(response, { error: { message, type: 'invalid_request_error' } }, 400);
}
