import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { listen, sendJson } from './support/loopback';

export const MODEL = 'scripted';

export interface ScriptedServer {
  url: string;
  /** The body of the newest request for a reply. */
  lastRequest: string;
}

export const searchReplace = (path: string, before: string, after: string): string =>
  `${path}\n\`\`\`\n<<<<<<< SEARCH\n${before}\n=======\n${after}\n>>>>>>> REPLACE\n\`\`\`\n`;

async function serve(
  endpoint: string,
  answer: (body: string, response: ServerResponse) => Promise<void> | void,
): Promise<ScriptedServer> {
  const server = { url: '', lastRequest: '' };
  const { origin } = await listen(async (request, body, response) => {
    if (request.url === '/v1/models') return sendJson(response, { object: 'list', data: [{ id: MODEL }] });
    if (request.url !== `/v1/${endpoint}`) return sendJson(response, { error: { message: 'not found' } }, 404);
    server.lastRequest = body;
    await answer(body, response);
  });
  return Object.assign(server, { url: `${origin}/v1` });
}

function sendEvents(response: ServerResponse, events: readonly string[]): void {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(events.map((data) => `data: ${data}\n\n`).join(''));
}

/** A chat-completions server whose reply is a function of the request's body. */
export function scriptedChat(replyTo: (body: string) => string, delaySeconds = 0): Promise<ScriptedServer> {
  return serve('chat/completions', async (body, response) => {
    if (delaySeconds > 0) await sleep(delaySeconds * 1000);
    const message = { role: 'assistant', content: replyTo(body) };
    const completion = (choice: object): object => ({ id: 'reply', model: MODEL, choices: [{ index: 0, ...choice }] });
    const { stream } = JSON.parse(body) as { stream?: boolean };
    if (!stream) return sendJson(response, completion({ message, finish_reason: 'stop' }));
    const chunks = [completion({ delta: message }), completion({ delta: {}, finish_reason: 'stop' })];
    sendEvents(response, [...chunks.map((chunk) => JSON.stringify(chunk)), '[DONE]']);
  });
}

/** A Responses API that has Codex apply `patch` in its first turn, without reading the file, and then stop. */
export function scriptedResponses(patch: string): Promise<ScriptedServer> {
  const call = {
    type: 'function_call',
    call_id: 'edit',
    name: 'exec_command',
    arguments: JSON.stringify({ cmd: `apply_patch <<'EOF'\n${patch}\nEOF` }),
  };
  const farewell = { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done.' }] };
  return serve('responses', (body, response) => {
    const { input } = JSON.parse(body) as { input: { type?: string }[] };
    const applied = input.some(({ type }) => type === 'function_call_output');
    const events = [
      { type: 'response.created', response: { id: 'reply' } },
      { type: 'response.output_item.done', item: applied ? farewell : call },
      { type: 'response.completed', response: { id: 'reply' } },
    ];
    sendEvents(
      response,
      events.map((event) => JSON.stringify(event)),
    );
  });
}
