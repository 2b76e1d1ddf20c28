import { createPost } from '../../src/adapters/model';
import { ServerUnusable } from '../../src/core/errors';
import { findHostedModel } from '../../src/adapters/model/hosted';
import { resolveSettings } from '../../src/core/settings';
import { answer, chatServer, connect, EDIT, edits, events, refusal, server } from './support';

// Each server here imitates a hosted service on loopback.

const PROMPT = { system: 'Edit.', user: 'The files.', opening: 10, replyTokens: 1500, parts: [] };
const claudeEdits = events(
  { type: 'content_block_delta', delta: { text: EDIT } },
  { type: 'message_delta', delta: { stop_reason: 'end_turn' } },
);
const anthropic = (...handlers) =>
  server({
    '/v1/models': answer(200, { data: [{ id: 'm', type: 'model', created_at: '2026-01-01T00:00:00Z' }] }),
    '/v1/messages': handlers,
  });
const responses = (...handlers) =>
  server({ '/v1/chat/completions': refusal(404, 'only supported in v1/responses'), '/v1/responses': handlers });
const bodies = (host, path) => host.to(path).map(({ body }) => body);

describe('a rate limit inside a 200', () => {
  const message = 'Rate limit reached. Please try again in 2ms.';

  test("is waited for on Anthropic's API", async () => {
    const host = await anthropic(events({ type: 'error', error: { type: 'rate_limit_error', message } }), claudeEdits);
    expect((await (await connect(host)).complete(PROMPT)).text).toBe(EDIT);
  });

  test('is treated as a 429 on the Responses API', async () => {
    const host = await responses(
      events({ type: 'response.failed', response: { error: { code: 'rate_limit_exceeded', message } } }),
    );
    await expect((await connect(host)).complete(PROMPT)).rejects.toBeInstanceOf(ServerUnusable);
    expect(host.to('/v1/responses')).toHaveLength(6);
  });
});

test('a model that cannot stop thinking gets a low effort, from then on', async () => {
  const host = await anthropic(refusal(400, '"thinking.type.disabled" is not supported for this model.'), claudeEdits);
  const backend = await connect(host, { effort: 'none' });
  await backend.complete(PROMPT);
  await backend.complete(PROMPT);
  const efforts = bodies(host, '/v1/messages').map((body) => body.thinking?.type ?? body.output_config.effort);
  expect([efforts, backend.warnings.length]).toEqual([['disabled', 'low', 'low'], 1]);
});

test('a model that knows no effort gets none', async () => {
  const refuses = refusal(400, "Unsupported parameter: 'reasoning_effort'");
  const host = await chatServer(refuses, refuses, edits);
  await (await connect(host, { effort: 'none' })).complete(PROMPT);
  expect(host.chats().map(({ body }) => body.reasoning_effort)).toEqual(['none', 'low', undefined]);
});

test("an OpenAI model gets no temperature, no penalty, and no cap but the user's", async () => {
  const host = await chatServer(edits);
  const completion = await (await connect(host, { model: 'gpt-5' })).complete(PROMPT, { attempt: 1 });
  await (await connect(host, { model: 'gpt-5', maxTokens: 900 })).complete(PROMPT);
  const [free, capped] = host.chats().map(({ body }) => body);
  expect(Object.keys(free).sort()).toEqual(['messages', 'model', 'stream', 'stream_options']);
  expect([completion.capIsFinal, capped.max_tokens]).toEqual([true, 900]);
});

describe('a refusal to stream', () => {
  const unverified = refusal(400, 'Your organization must be verified to stream this model.');

  test('is answered by asking for the whole reply', async () => {
    const host = await chatServer(
      unverified,
      answer(200, { choices: [{ message: { content: EDIT }, finish_reason: 'stop' }] }),
    );
    expect((await (await connect(host)).complete(PROMPT)).text).toBe(EDIT);
    expect(host.chats()[1].body.stream).toBe(false);
    expect(host.chats()[1].body).not.toHaveProperty('stream_options');
  });

  test.each([
    ['completed', false],
    ['incomplete', true],
  ])('on the Responses API too, whose reply is %s', async (status, cutOff) => {
    const output = [{ type: 'reasoning' }, { type: 'message', content: [{ type: 'output_text', text: EDIT }] }];
    const host = await responses(unverified, answer(200, { status, error: null, output }));
    expect(await (await connect(host)).complete(PROMPT)).toMatchObject({ text: EDIT, cutOff });
    expect(bodies(host, '/v1/responses').map(({ stream }) => stream)).toEqual([true, false]);
  });
});

test("Anthropic's low balance stops all further requests", async () => {
  const host = await anthropic(refusal(400, 'Your credit balance is too low to access the Anthropic API.'));
  const error = await (await connect(host)).complete(PROMPT).catch((thrown) => thrown);
  expect([error instanceof ServerUnusable, error.hints]).toEqual([true, [expect.stringContaining('add credit')]]);
});

test("only what repeats is written to Anthropic's cache", async () => {
  const host = await anthropic(claudeEdits);
  const backend = await connect(host);
  for (const user of ['The files.', 'New files.', 'New files. The repair.'])
    await backend.complete({ ...PROMPT, user });
  const cached = bodies(host, '/v1/messages').map(({ system, messages }) =>
    [...system, ...messages[0].content].filter((block) => block.cache_control).map(({ text }) => text),
  );
  expect(cached).toEqual([[], ['Edit.'], ['Edit.', 'New files.']]);
});

describe('the window of a hosted model', () => {
  test.each([
    ['openai', 'gpt-4o-2024-08-06', 128_000],
    ['openai', 'gpt-4', 8192],
    ['generic', 'openai/o3', 200_000],
    ['gemini', 'models/gemini-2.5-flash', 1_048_576],
    ['openai', 'newer-than-the-catalogue', 128_000],
    ['generic', 'gpt-oss-20b', undefined],
    ['generic', 'my-model', undefined],
    ['mlx', 'gpt-4o', undefined],
  ])('on %s, %s has %s', (kind, model, window) => expect(findHostedModel(kind, model)?.window).toBe(window));

  test.each([
    [{}, 200_000],
    [{ context_length: 5000 }, 5000],
  ])('on a server that states %j is %d', async (stated, window) => {
    const { url } = await server({ '/v1/models': answer(200, { data: [{ id: 'o3', ...stated }] }) });
    const { settings } = resolveSettings({ flags: {}, env: { GIT_AGENT_URL: url }, config: [] });
    expect(await createPost({ settings, env: {}, signal: new AbortController().signal }).window()).toBe(window);
  });

  test('refuses no prompt, since the catalogue may be out of date', async () => {
    const backend = await connect(await chatServer(edits), { model: 'gpt-4' });
    expect((await backend.complete({ ...PROMPT, user: 'word '.repeat(9000) })).text).toBe(EDIT);
  });
});
