import { inheritable } from '../../src/adapters/check/environment';
import { vendorFields } from '../../src/core/model/dialects';
import { keyVariableFor } from '../../src/core/model/keys';
import { ollamaUrl } from '../../src/core/model/ollama';
import { TRIAL } from '../../src/core/model/report';
import { measureSpeed, tryModel } from '../../src/flows/setup/probe';
import { streamReply } from '../helpers/server';
import {
  answer,
  chatServer,
  connect,
  events,
  refusal,
  delta,
  EDIT,
  edits,
  expectCommit,
  expectFailure,
  KEY,
  project,
  server,
} from './support';

// Each server here behaves as the source beside it says. No hosted service was called.

const PROMPT = {
  system: 'Edit.',
  user: 'The files. The repair.',
  opening: 10,
  expected: 'File: a',
  replyTokens: 1500,
  minReplyTokens: 64,
  parts: [],
};
const ask = async (host, own, prompt = PROMPT) => (await connect(host, own)).complete(prompt);
const caps = (host) => host.chats().map(({ body }) => body.max_tokens);

// developers.openai.com/api/docs/guides/reasoning
test('the cap has room for thinking, and after a cut-off it is raised, or nothing more is asked', async () => {
  const cutOff = (response) => streamReply(response, 'Hm', 'length');
  const free = await chatServer(cutOff, edits);
  await expectCommit(project(free.url), '--retries', '1');
  expect(caps(free)[0]).toBeGreaterThan(25_000);
  expect(caps(free)[1]).toBe(2 * caps(free)[0]);
  const capped = await chatServer(cutOff, edits);
  await expectFailure(project(capped.url), 4, 'raise --max-tokens', '--retries', '2', '--max-tokens', '99');
  expect(caps(capped)).toEqual([99]);
});

// ai.google.dev/gemini-api/docs/openai; llama.cpp tools/server/server-common.cpp; docs.vllm.ai, Reasoning Outputs
test.each([
  ['openai', 'low', { reasoning_effort: 'low' }],
  ['openrouter', 'high', { reasoning: { effort: 'high' }, plugins: expect.anything() }],
  ['llama.cpp', 'high', { chat_template_kwargs: { enable_thinking: true, thinking: true } }],
  ['llama.cpp', 'none', { chat_template_kwargs: { enable_thinking: false, thinking: false }, grammar: 'g' }],
  ['gemini', undefined, {}],
])('%s spells the effort %s in its own way', (kind, effort, fields) => {
  expect(vendorFields({ kind, reasoning: 'switchable' }, 'g', effort)).toEqual(fields);
});

// developers.openai.com/api/docs/guides/predicted-outputs
test('a refused effort or prediction draws a warning, and the request goes again without', async () => {
  const host = await chatServer(
    refusal(400, "Unsupported value: 'reasoning_effort'"),
    refusal(400, "'prediction' is not supported"),
    edits,
  );
  const backend = await connect(host, { effort: 'low', predict: true });
  expect((await backend.complete(PROMPT)).text).toBe(EDIT);
  const sent = host.chats().map(({ body }) => [body.reasoning_effort, body.prediction?.content]);
  expect([sent, backend.warnings.length]).toEqual([
    [
      ['low', 'File: a'],
      [undefined, 'File: a'],
      [undefined, undefined],
    ],
    2,
  ]);
});

// ollama/ollama server/routes.go and server/sched.go
test.each([
  [['thinking'], 'high', 'high'],
  [['thinking'], 'none', false],
  [[], 'high', false],
  [['thinking'], undefined, undefined],
])(
  'Ollama with %j gets the effort %s, and one window for the trial and a small job',
  async (capabilities, effort, think) => {
    const host = await server({
      '/api/ps': answer(200, { models: [] }),
      '/api/show': answer(200, { model_info: { 'x.context_length': 131_072 }, capabilities }),
      '/api/chat': answer(200, { message: { content: 'OK' }, done_reason: 'stop' }),
    });
    await ask(host, { model: 'm', effort, maxTokens: 16 }, TRIAL);
    await ask(host, { model: 'm', effort });
    const job = await connect(host, { model: 'm', effort });
    for (const user of ['x', 'x'.repeat(32_000)])
      await job.complete({ ...PROMPT, user, replyTokens: 1024 + user.length / 7 }, { largestBytes: 32_000 });
    const [trial, small, first, largest] = host.to('/api/chat').map(({ body }) => body.options.num_ctx);
    expect([host.to('/api/chat')[1].body.think, trial, first, largest]).toEqual([think, small, 32_768, 32_768]);
  },
);

// ollama/ollama envconfig/config.go
test.each([
  ['box', 'http://box:11434/v1'],
  [':7', 'http://127.0.0.1:7/v1'],
  ['0.0.0.0', 'http://127.0.0.1:11434/v1'],
  ['https://box/', 'https://box/v1'],
])('OLLAMA_HOST=%s', (host, url) => expect(ollamaUrl(host)).toBe(url));

// Users' reports of OpenAI's reasoning models
test('a trial that ends at the cap while thinking has passed', async () => {
  const host = await chatServer(
    refusal(400, 'Could not finish the message because max_tokens or model output limit was reached.'),
  );
  expect(await tryModel(await connect(host, { maxTokens: 16 }), 'm')).toBe('m');
});

// openai/codex#1306
test('a model that only speaks the Responses API is asked there', async () => {
  const text = { type: 'response.output_text.delta', delta: EDIT };
  const host = await server({
    '/v1/chat/completions': refusal(
      404,
      'This model is only supported in v1/responses and not in v1/chat/completions.',
    ),
    '/v1/responses': [
      events(text, { type: 'response.completed', response: { usage: { input_tokens: 7, output_tokens: 9 } } }),
      events(text, { type: 'response.incomplete', response: { incomplete_details: { reason: 'max_output_tokens' } } }),
      events(text, { type: 'response.failed', response: { error: { message: 'broken' } } }),
    ],
  });
  const backend = await connect(host, { effort: 'low' });
  expect(await backend.complete(PROMPT)).toMatchObject({ text: EDIT, cutOff: false, usage: { promptTokens: 7 } });
  expect((await backend.complete(PROMPT)).cutOff).toBe(true);
  await expect(backend.complete(PROMPT)).rejects.toThrow('broken');
  expect([host.chats().length, host.to('/v1/responses')[0].body]).toMatchObject([
    1,
    { store: false, reasoning: { effort: 'low' } },
  ]);
});

// Anthropic's Messages API, and its prompt caching
test('Anthropic gets its own route, with effort, and an overload is tried again', async () => {
  const host = await server({
    '/v1/models': answer(200, { data: [{ id: 'm', type: 'model', created_at: '2026-01-01T00:00:00Z' }] }),
    '/v1/messages': [
      events({ type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } }),
      events(
        { type: 'message_start', message: { model: 'm', usage: { input_tokens: 3, cache_read_input_tokens: 40 } } },
        { type: 'content_block_delta', delta: { type: 'thinking_delta', thinking: 'Hm' } },
        { type: 'content_block_delta', delta: { type: 'text_delta', text: EDIT } },
        { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 9 } },
      ),
    ],
  });
  expect(await ask(host, { effort: 'low' })).toMatchObject({
    text: EDIT,
    usage: { promptTokens: 43, cachedTokens: 40 },
  });
  expect(host.to('/v1/messages')[1]).toMatchObject({
    headers: { 'x-api-key': KEY },
    body: {
      system: [{ text: 'Edit.' }],
      messages: [{ content: [{ text: 'The files.' }, { text: ' The repair.' }] }],
      output_config: { effort: 'low' },
    },
  });
});

// lmstudio-ai/docs 1_developer/2_rest; anomalyco/opencode#11141
test("LM Studio's one chat model is loaded with a useful window, and its overflow is known", async () => {
  const unloaded = { loaded_instances: [], max_context_length: 131_072 };
  const host = await server({
    '/v1/models': answer(200, { data: ['chat', 'embed'].map((id) => ({ id, owned_by: 'organization_owner' })) }),
    '/api/v1/models': answer(200, {
      models: [
        { key: 'chat', type: 'llm', ...unloaded },
        { key: 'embed', type: 'embedding', ...unloaded },
      ],
    }),
    '/api/v1/models/load': answer(200, {}),
    '/v1/chat/completions': answer(400, { error: 'Cannot truncate prompt with n_keep (9000) >= n_ctx (4096)' }),
  });
  await expect(ask(host)).rejects.toMatchObject({ hints: [expect.stringContaining('larger window')] });
  expect(host.to('/api/v1/models/load')[0].body).toEqual({ model: 'chat', context_length: 16_384 });
});

// zeeyado/koassistant.koplugin#106; can1357/oh-my-pi#9569
test.each([
  [413, 'Request too large: Limit 8000, Requested 27000', 26_500 - 19_000],
  [402, 'You requested up to 26500 tokens, but can only afford 3000.', 3000],
])('a cap that is counted in advance (%d) is lowered', async (status, message, lowered) => {
  const host = await chatServer(refusal(status, message), edits);
  expect([(await ask(host)).text, caps(host)]).toEqual([EDIT, [26_500, lowered]]);
});

test("a provider's key goes to its own origin only, and to no check", () => {
  const env = { ANTHROPIC_API_KEY: KEY, GEMINI_API_KEY: 'g', OPENROUTER_API_KEY: 'o', COPY: `x${KEY}`, OTHER: 'kept' };
  const bases = [
    'https://api.anthropic.com/v1',
    'https://openrouter.ai/api/v1',
    'http://api.anthropic.com/v1',
    'https://openrouter.ai.example/v1',
  ];
  expect(bases.map((base) => keyVariableFor({ base }, env))).toEqual([
    'ANTHROPIC_API_KEY',
    'OPENROUTER_API_KEY',
    undefined,
    undefined,
  ]);
  expect(inheritable(env, [])).toEqual({ OTHER: 'kept' });
});

// Users' captures of Gemini; ollama/ollama llm/llama_server.go; openrouter.ai/docs/errors
test('endings are told apart, and an error inside a 200 is tried again only before any text', async () => {
  const busy = { error: { code: 502, message: 'Provider failed' } };
  const host = await chatServer(
    events(delta('x', 'content_filter: RECITATION')),
    events(delta('ha '.repeat(31))),
    events(busy),
    edits,
    events(delta('x'), busy),
  );
  const backend = await connect(host);
  await expect(backend.complete(PROMPT)).rejects.toMatchObject({ kind: 'reply' });
  await expect(backend.complete(PROMPT)).rejects.toThrow('repeating');
  expect((await backend.complete(PROMPT)).text).toBe(EDIT);
  await expect(backend.complete(PROMPT)).rejects.toThrow('Provider failed');
  expect(host.chats()).toHaveLength(5);
});

// mlx_lm/server.py
test.each([
  [{ created: 1 }, true, 'mlx'],
  [{ created: 1 }, false, 'generic'],
  [{}, true, 'generic'],
])('a Python server whose model has %j, with /health: %s, is %s', async (fields, hasHealth, kind) => {
  const models = answer(200, { data: [{ id: 'm', ...fields }] }, { server: 'BaseHTTP/0.6 Python/3.12' });
  const host = await server({ '/v1/models': models, ...(hasHealth && { '/health': answer(200, { status: 'ok' }) }) });
  expect((await (await connect(host)).inspect()).kind).toBe(kind);
});

// llama.cpp tools/server/README.md
test.each([
  [0, false],
  [40, true],
])('llama-server with draft_n %d speculates: %s', async (count, drafted) => {
  const last = {
    ...delta('b', 'stop'),
    usage: { prompt_tokens: 200, completion_tokens: 60 },
    timings: { draft_n: count || undefined },
  };
  expect(await measureSpeed(await connect(await chatServer(events(delta('a'), last))))).toMatchObject({ drafted });
});

test.each([
  [401, 'Incorrect API key provided', 'GIT_AGENT_KEY'],
  [404, 'The model m does not exist', '--model'],
  [429, 'insufficient_quota', 'add credit'],
])('a %d gives one sentence and a next step', async (status, message, step) => {
  await expect(ask(await chatServer(refusal(status, message)), { model: 'm' })).rejects.toMatchObject({
    message: `the server answered ${status}: ${message}`,
    hints: [expect.stringContaining(step)],
  });
});
