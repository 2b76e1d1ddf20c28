import { answer, chatServer, EDIT, edits, expectCommit, expectFailure, project, recorded, server } from './support';

const CHAT = '/v1/chat/completions';
const BIG = { 'src/big.txt': 'some words on a line\n'.repeat(3000) };
const models = (...data) => answer(200, { data });
const llamaProps = (changes) => {
  const props = JSON.parse(recorded('llama-props.json'));
  return answer(200, { ...props, default_generation_settings: { n_ctx: 4096 }, ...changes });
};

describe('llama-server', () => {
  const llama = (routes) =>
    server({
      '/v1/models': answer(200, recorded('llama-models.json')),
      '/props': llamaProps(),
      [CHAT]: edits,
      ...routes,
    });

  test('its recorded stream is read', async () => {
    const { url } = await llama({ [CHAT]: answer(200, recorded('llama-stop.sse')) });
    expect(await project(url).ok('ask', 'Capital?')).toBe('The capital of France is Paris.');
  });

  test('gets a grammar, unless agent.constrain is off', async () => {
    const { url, chats } = await llama();
    await expectCommit(project(url));
    await expectCommit(project(url, { GIT_AGENT_CONSTRAIN: 'false' }));
    expect(chats().map(({ body }) => body.grammar)).toEqual([expect.stringContaining('root'), undefined]);
    expect(chats()[0].body.max_tokens).toBeLessThan(4096);
  });

  test('is waited for while it loads', async () => {
    const loading = answer(503, recorded('llama-loading.json'));
    const { url, chats } = await llama({ '/props': [loading, llamaProps()], '/v1/models': [loading, models()] });
    await expectCommit(project(url));
    expect(chats()[0].body).toHaveProperty('grammar');
  });

  // The chat template of ibm-granite/granite-3.3-2b-instruct asks for thought only in a system message of its own.
  test.each([
    ['low', ['user']],
    ['none', ['system', 'user']],
  ])('Granite at the effort %s gets the roles %j, and all of the prompt', async (effort, roles) => {
    const chat_template = '{%- elif thinking %}\n{%- set system_message = system_message + " Think." %}';
    const { url, chats } = await llama({ '/props': llamaProps({ chat_template }) });
    await expectCommit(project(url, { GIT_AGENT_EFFORT: effort }));
    const { messages } = chats()[0].body;
    expect(messages.map(({ role }) => role)).toEqual(roles);
    expect(messages.map(({ content }) => content).join()).toMatch(/^Change the files[^]*<instruction>/);
  });

  test('counts a prompt that comes near the window', async () => {
    const { url, chats } = await llama({ '/tokenize': answer(200, { tokens: Array(5000).fill(1) }) });
    await expectFailure(project(url, {}, { 'src/dense.txt': '1 2 3 4\n'.repeat(700) }), 3, 'about 5032');
    expect(chats()).toEqual([]);
  });
});

describe('Ollama', () => {
  const line = (value) => `${JSON.stringify(value)}\n`;
  const reply = (last) => answer(200, line({ message: { content: EDIT } }) + last);
  const ollama = (chat, routes) =>
    server({
      '/v1/models': answer(200, recorded('ollama-models.json')),
      '/api/ps': answer(200, recorded('ollama-ps.json')),
      '/api/show': answer(200, recorded('ollama-show.json')),
      '/api/chat': chat,
      ...routes,
    });

  test('is asked natively, with a window for the job and cutting forbidden', async () => {
    const { url, to } = await ollama(reply(line({ done: true, done_reason: 'stop' })));
    await expectCommit(project(url));
    const [{ body }] = to('/api/chat');
    expect(body).toMatchObject({ model: 'tiny:latest', truncate: false, shift: false });
    expect([4096, 8192]).toContain(body.options.num_ctx);
  });

  test.each([
    ['a cut-off', answer(200, recorded('ollama-length.ndjson')), 4, 'cut off'],
    ['an overflow', answer(400, recorded('ollama-overflow.json')), 3, 'largest files'],
    ['a missing model', answer(404, recorded('ollama-no-model.json')), 3, 'the server has tiny:latest'],
    ['an error in the stream', reply(line({ error: 'runner died' })), 3, 'runner died'],
    ['a stream with no end', reply(''), 3, 'before the reply was finished'],
    [
      'a prompt that an old release cut',
      reply(line({ done_reason: 'stop', prompt_eval_count: 8192 })),
      3,
      'cut the prompt',
    ],
  ])('%s', async (_name, chat, code, words) => {
    await expectFailure(project((await ollama(chat)).url), code, words);
  });

  test("a prompt beyond the model's ceiling is not sent", async () => {
    const { url, to } = await ollama(edits);
    await expectFailure(project(url, {}, BIG), 3, 'window of 8192');
    expect(to('/api/chat')).toEqual([]);
  });

  test('several models need a choice', async () => {
    const { url } = await ollama(edits, { '/v1/models': models({ id: 'one' }, { id: 'two' }) });
    await expectFailure(project(url), 2, 'one, two');
  });
});

test.each([
  ['vLLM', { '/v1/models': models({ id: 'm', owned_by: 'vllm', max_model_len: 4000 }) }, []],
  ['a router', { '/v1/models': models({ id: 'm', context_length: 4000 }) }, []],
  [
    'LM Studio',
    {
      '/v1/models': models({ id: 'm', owned_by: 'organization_owner' }),
      '/api/v1/models': answer(200, {
        models: [{ loaded_instances: [{ id: 'm', config: { context_length: 4000 } }] }],
      }),
    },
    [],
  ],
  ['agent.context', {}, ['--context', '4000']],
])('the window from %s refuses a prompt, naming the largest files', async (_name, routes, flags) => {
  const { url, chats } = await server({ ...routes, [CHAT]: edits });
  const { stderr } = await expectFailure(project(url, {}, BIG), 3, 'window of 4000', ...flags);
  expect(stderr).toMatch(/largest files: src\/big.txt \(62 KiB\), src\/a.txt/);
  expect(chats()).toEqual([]);
});

test('mlx_lm gets a cap above its 512 tokens, and no name that it would load', async () => {
  const listing = answer(200, { data: [{ id: 'cached/other', created: 1 }] }, { server: 'BaseHTTP/0.6 Python/3.12' });
  const { url, chats } = await server({
    '/v1/models': listing,
    '/health': answer(200, { status: 'ok' }),
    [CHAT]: edits,
  });
  await expectCommit(project(url));
  expect(chats()[0].body.max_tokens).toBeGreaterThan(512);
  expect(chats()[0].body).not.toHaveProperty('model');
});

test('an unknown server gets standard fields only', async () => {
  const { url, chats } = await chatServer(edits);
  await expectCommit(project(`${url}/v1/chat/completions/?api-version=1`));
  expect(Object.keys(chats()[0].body).sort()).toEqual([
    'max_tokens',
    'messages',
    'stream',
    'stream_options',
    'temperature',
  ]);
  expect(chats()[0].url).toBe(`${CHAT}?api-version=1`);
  expect(chats()[0].headers).toHaveProperty('content-length');
});
