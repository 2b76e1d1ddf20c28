import { answer, chatServer, connect, delta, EDIT, edits, events, refusal, server } from './support';

const CHAT = '/v1/chat/completions';
const prompt = (user = 'Edit.') => ({ system: 'Be exact.', user, parts: [{ name: 'big.txt', bytes: user.length }] });
const ownedBy = (owned_by) => ({ '/v1/models': answer(200, { data: [{ id: 'm', owned_by }] }), [CHAT]: edits });

describe('sampling', () => {
  const standard = { temperature: 0.2, presence_penalty: 0, frequency_penalty: 0 };

  test.each([
    ['llamacpp', { ...standard, repeat_penalty: 1, dry_multiplier: 0 }],
    ['organization_owner', { ...standard, repeat_penalty: 1 }],
    ['vllm', { ...standard, repetition_penalty: 1 }],
  ])('a server of %s gets a low temperature and no penalties', async (owner, fields) => {
    const host = await server(ownedBy(owner));
    await (await connect(host)).complete(prompt());
    expect(host.chats()[0].body).toMatchObject(fields);
  });

  test('Ollama gets them as options', async () => {
    const host = await server({
      '/api/ps': answer(200, { models: [] }),
      '/api/show': answer(200, { model_info: { 'x.context_length': 8192 } }),
      '/api/chat': answer(200, { message: { content: 'OK' }, done_reason: 'stop' }),
    });
    await (await connect(host, { model: 'm' })).complete(prompt());
    expect(host.to('/api/chat')[0].body.options).toMatchObject({ ...standard, repeat_penalty: 1 });
  });

  test.each([
    [{}, [0.2, 0.7]],
    [{ temperature: 0 }, [0, 0.7]],
    [{ temperature: 0.4 }, [0.4, 0.4]],
    [{ effort: 'high' }, [0.6, 0.7]],
  ])('with %j, a first and a further attempt are sampled at %j', async (settings, temperatures) => {
    const host = await server(ownedBy('llamacpp'));
    const backend = await connect(host, settings);
    for (const attempt of [0, 1]) await backend.complete(prompt(), { attempt });
    expect(host.chats().map(({ body }) => body.temperature)).toEqual(temperatures);
  });

  test('a refusal of our own temperature is no cause for a warning', async () => {
    const host = await chatServer(refusal(400, '`temperature` is deprecated for this model.'), edits);
    const backend = await connect(host);
    await backend.complete(prompt());
    expect([host.chats()[1].body.temperature, backend.warnings]).toEqual([undefined, []]);
  });
});

describe('a prompt that the server cuts', () => {
  // 12,000 words, so at least that many tokens.
  const long = prompt('one two three four\n'.repeat(3000));
  const counting = (prompt_tokens, cached_tokens?) =>
    events(delta(EDIT, 'stop'), { choices: [], usage: { prompt_tokens, prompt_tokens_details: { cached_tokens } } });
  const cut = {
    kind: 'server',
    message: expect.stringContaining('cut the prompt: it read 4096 tokens'),
    hints: expect.arrayContaining([expect.stringContaining('big.txt')]),
  };

  test.each([undefined, 4095])('is refused, with %s tokens cached', async (cached) => {
    const backend = await connect(await chatServer(counting(4096, cached)));
    await expect(backend.complete(long)).rejects.toMatchObject(cut);
  });

  test('is refused even if we stop the reply before its count arrives', async () => {
    const backend = await connect(await chatServer(counting(4096)));
    await expect(backend.complete(long, { isEnough: () => true })).rejects.toMatchObject(cut);
  });

  test.each([
    ['a full count', long, counting(12_010)],
    ['a count that leaves out a reported cache', long, counting(1000, 11_010)],
    ['no count', long, counting(0)],
    ['text that packs well', prompt(`${' '.repeat(60)}${'-'.repeat(64)}\n`.repeat(500)), counting(1000)],
  ])('%s is no alarm', async (_name, asked, handler) => {
    const host = await chatServer(handler);
    expect([(await (await connect(host)).complete(asked)).text, host.chats().length]).toEqual([EDIT, 1]);
  });

  test('a cache that is not reported is told from a cut by one request with a new start', async () => {
    const host = await chatServer(counting(900), counting(12_040), counting(900));
    const backend = await connect(host);
    for (let round = 0; round < 2; round++) expect((await backend.complete(long)).text).toBe(EDIT);
    const [first, recount] = host.chats().map(({ body }) => body);
    expect([host.chats().length, recount.max_tokens]).toEqual([3, 1]);
    expect(recount.messages[0].content.startsWith(first.messages[0].content)).toBe(false);
  });
});

// llama.cpp tools/server/server-models.cpp
test("a router is asked about the model by name, for that model's window and template", async () => {
  const props = (response, _body, request) => {
    const isNamed = new URL(request.url, 'http://host').searchParams.get('model') === 'owner/thinker:Q4';
    const body = isNamed
      ? { default_generation_settings: { n_ctx: 32_768 }, chat_template: '<think>' }
      : { default_generation_settings: { n_ctx: 0 }, role: 'router' };
    answer(200, body)(response);
  };
  const host = await server({ '/props': props, [CHAT]: edits });
  const backend = await connect({ url: `${host.url}/v1?tenant=a` }, { model: 'owner/thinker:Q4' });
  await backend.complete({ ...prompt(), grammar: 'g' });
  expect(await backend.inspect()).toMatchObject({ window: 32_768, grammar: false });
  expect(host.chats()[0].body).not.toHaveProperty('grammar');
});
