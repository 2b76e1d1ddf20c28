import { createServer } from 'node:http';

const servers = [];
afterEach(() => {
  for (const server of servers.splice(0)) server.close().closeAllConnections();
});

/** Opens a server on loopback until the test ends. `handle` gets (request, response, parsed body). */
export async function serve(handle) {
  const server = createServer(async (request, response) => {
    const body = await new Response(request).text().catch(() => '');
    await handle(request, response, body ? JSON.parse(body) : undefined);
  });
  servers.push(server);
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return `http://127.0.0.1:${server.address().port}`;
}

export const event = (value) => `data: ${JSON.stringify(value)}\n\n`;

export function streamReply(response, text, finish = 'stop') {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const content of text.match(/[^]{1,400}/gu) ?? []) {
    response.write(event({ model: 'scripted', choices: [{ index: 0, delta: { content } }] }));
  }
  response.write(event({ choices: [{ index: 0, delta: {}, finish_reason: finish }] }));
  response.end('data: [DONE]\n\n');
}

/**
 * A chat server that gives `replies` in turn and then repeats the last. A reply is its text, or a
 * function of (user message, response) that gives the text or answers by itself.
 */
export const scriptedModel = (...replies) => scriptedServer({}, replies);

/** The same, as a llama-server, which takes a grammar. */
export const scriptedLlama = (...replies) => scriptedServer({ owned_by: 'llamacpp' }, replies);

async function scriptedServer(listing, replies) {
  const requests = [];
  const origin = await serve(async (request, response, body) => {
    if (request.url === '/v1/models') return response.end(JSON.stringify({ data: [{ id: 'scripted', ...listing }] }));
    if (request.url !== '/v1/chat/completions') return response.writeHead(404).end();
    const reply = replies[Math.min(requests.length, replies.length - 1)];
    requests.push(body);
    const text = typeof reply === 'function' ? await reply(body.messages.at(-1).content, response) : reply;
    if (typeof text === 'string') streamReply(response, text);
  });
  const url = `${origin}/v1`;
  return { url, env: { GIT_AGENT_URL: url }, requests, sent: () => JSON.stringify(requests) };
}

/** A reply in the whole-file format. */
export const whole = (path, text) => `${path}\n\`\`\`\n${text}\`\`\`\n`;
