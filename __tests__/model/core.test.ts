import { isLoopback, parseAddress, withoutCredentials } from '../../src/core/model/address';
import { enginePackages, hubModelOf, defaultModel } from '../../src/core/model/catalogue';
import { faultOfResponse } from '../../src/core/model/fault';
import { keyVariableFor } from '../../src/core/model/keys';
import { hostedAt, PRESETS } from '../../src/core/model/presets';
import { vendorFields } from '../../src/core/model/dialects';
import { ReplyStream } from '../../src/core/model/reply';
import { redactor } from '../../src/core/model/secrets';
import { outputCap, reasoningOf, windowFor } from '../../src/core/model/window';
import { KEY } from './support';

const prompt = { system: '', user: '', parts: [], minReplyTokens: 100, replyTokens: 1000 };

test.each([
  ['http://h', 'http://h/v1'],
  ['http://h/v1/', 'http://h/v1'],
  ['http://h/v1/chat/completions', 'http://h/v1'],
  ['http://h/chat/completions', 'http://h'],
  ['https://h/api', 'https://h/api/v1'],
  ['https://u:p@h/v1beta/openai/', 'https://h/v1beta/openai'],
  ['https://h/openai/deployments/d?api-version=1', 'https://h/openai/deployments/d'],
])('%s has the base %s', (url, base) => expect(parseAddress(url).base).toBe(base));

test('an address without a scheme is refused, its password hidden', () => {
  expect(() => parseAddress('me:secret@host:80')).toThrow("'***@host:80' is not an http or https URL");
  expect(withoutCredentials('http://h/v1?api-version=1&api_key=abc')).toBe('http://h/v1?api-version=1&api_key=***');
});

test('loopback is known by any of its names', () => {
  const names = ['localhost', '127.0.0.2', '[::1]', '127.0.0.1.example.com', 'notlocalhost'];
  expect(names.filter(isLoopback)).toEqual(names.slice(0, 3));
});

test('presets are in normal form; each provider gets its own key', () => {
  const urls = [...PRESETS.values()].flatMap((preset) => preset.urls);
  expect(urls.map((url) => parseAddress(url).base)).toEqual(urls);
  expect(urls.map(hostedAt).filter(Boolean)).toEqual(['openai', 'openrouter', 'anthropic', 'gemini']);
  expect(urls.map((base) => keyVariableFor({ base }, {}))).toEqual(
    urls.map((url) => hostedAt(url) && `${hostedAt(url).toUpperCase()}_API_KEY`),
  );
  expect(keyVariableFor({ base: 'http://api.openai.com/v1' }, {})).toBeUndefined();
});

test.each([
  [{ 'retry-after': '2' }, '', 2000],
  [{ 'retry-after': '2', 'retry-after-ms': '250' }, '', 250],
  [{ 'retry-after': 'Thu, 01 Jan 1970 00:00:09 GMT' }, '', 9000],
  [{}, '[{"error": {"details": [{"retryDelay": "7s"}]}}]', 7000],
  [{ 'retry-after': 'soon' }, '', undefined],
])('the wait in %j %s', (headers, body, wait) => {
  expect(faultOfResponse(429, new Headers(headers), body, 0).retryAfterMs).toBe(wait);
});

test.each([
  ['room for reasoning', { window: 100_000 }, 26_000],
  ['less for a model that cannot reason', { reasoning: 'never' }, 3048],
  ['the rest of the window', { window: 600 }, 100],
  ["the user's cap", { window: 560, maxTokens: 50 }, 50],
])('the output cap: %s', (_name, room, cap) => expect(outputCap(prompt, { promptTokens: 500, ...room })).toBe(cap));

test('a prompt that leaves no room for the reply is refused', () => {
  expect(() => outputCap(prompt, { promptTokens: 500, window: 599 })).toThrow('does not fit');
});

test('an allocated window doubles up to its ceiling', () => {
  expect([10, 4097, 30_000].map((tokens) => windowFor(tokens, 20_000))).toEqual([4096, 8192, 20_000]);
});

const switchedOff = { grammar: 'g', chat_template_kwargs: { enable_thinking: false, thinking: false } };

test.each([
  ['llama.cpp', 'plain', { grammar: 'g' }],
  ['llama.cpp', 'if enable_thinking <think>', switchedOff],
  ['llama.cpp', '{%- elif thinking %}Use <think>.{%- endif %}', switchedOff],
  ['llama.cpp', '{% set thinking = message.thought %}{% if thinking %}<think>{% endif %}', {}],
  ['llama.cpp', '{% if message.thinking %}<think>{% endif %}', {}],
  ['llama.cpp', '<think>', {}],
  ['vllm', '', { structured_outputs: { grammar: 'g' } }],
  ['openrouter', '', { plugins: [{ id: 'context-compression', enabled: false }] }],
  ['gemini', '', {}],
])('the fields for %s with the template %j', (kind, template, fields) => {
  expect(vendorFields({ kind, reasoning: reasoningOf(template) }, 'g')).toEqual(fields);
});

describe('a reply, in pieces of any size', () => {
  function gather(text, size, user = '') {
    const heard = { streamed: '', reasoning: '' };
    const listeners = {
      onText: (piece) => (heard.streamed += piece),
      onReasoning: (piece) => (heard.reasoning += piece),
    };
    const reply = new ReplyStream({ ...prompt, user }, listeners, [KEY]);
    for (let at = 0; at < text.length; at += size) reply.add({ text: text.slice(at, at + size) });
    reply.add({ finish: 'stop' });
    return { text: reply.finish('m', 1).text, ...heard };
  }

  test.each([
    ['\n<think>a < b</think>\n\nyes <think>', 'yes <think>', 'a < b'],
    ['  <thing> a </think> b', '  <thing> a </think> b', ''],
    ['<thi', '<thi', ''],
    ['a sk-test and sk-', 'a sk-test and sk-', ''],
  ])('%j', (sent, text, reasoning) => {
    for (let size = 1; size <= sent.length; size++)
      expect(gather(sent, size)).toEqual({ text, streamed: text, reasoning });
  });

  test('may hold the key only if the prompt does', () => {
    expect(() => gather(`a ${KEY}`, 3)).toThrow('holds the API key');
    expect(gather(`a ${KEY}`, 3, `b ${KEY}`).text).toBe(`a ${KEY}`);
  });
});

test('a short key is hidden only as a whole word', () => {
  expect(redactor(['x', KEY])(`max x key=${KEY}s`)).toBe('max *** key=***s');
});

test('the default model is the measured one, unless another is downloaded already', () => {
  expect([defaultModel(() => false), defaultModel((name) => name === 'small')]).toEqual(['granite', 'small']);
});

test('hub names', () => {
  expect(hubModelOf('hf:o/r/sub/m.gguf#abc')).toEqual({ repo: 'o/r', file: 'sub/m.gguf', revision: 'abc' });
  expect(hubModelOf('hf:o/r')).toEqual({ repo: 'o/r', revision: 'main' });
  expect(() => hubModelOf('hf:o/r/../../m.gguf')).toThrow('names no model');
});

test('the engine is installed for one platform', () => {
  expect(enginePackages('darwin', 'arm64')).toEqual([
    'node-llama-cpp@3.21.1',
    '@node-llama-cpp/mac-arm64-metal@3.21.1',
  ]);
  expect(() => enginePackages('aix', 'ppc64')).toThrow('no build');
});
