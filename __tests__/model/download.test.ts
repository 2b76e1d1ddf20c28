import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readdirSync } from 'node:fs';
import { delimiter } from 'node:path';
import { CATALOGUE } from '../../src/core/model/catalogue';
import { Sandbox } from '../helpers/sandbox';
import { answer, server } from './support';

const WEIGHTS = 'weights '.repeat(5000);
const SHA256 = createHash('sha256').update(WEIGHTS).digest('hex');
const NAME = 'hf:owner/repo/m-Q8_0.gguf';
const STORED = 'cache/git-agent/models/owner/repo/main';

function ranged(response, _body, { headers }) {
  const from = Number(/\d+/.exec(headers.range ?? '0')[0]);
  answer(from >= WEIGHTS.length ? 416 : from ? 206 : 200, WEIGHTS.slice(from))(response);
}

const breaksOff = (response) =>
  response.writeHead(200, { 'content-length': WEIGHTS.length }).write(WEIGHTS.slice(0, 1000));

/** A hub that redirects to a store, as the real one does. npm fails, so that setup ends after the download. */
async function hubWith(handlers, sha256 = SHA256) {
  const store = await server({ '/blob': handlers });
  const redirect = answer(302, '', { location: `${store.url}/blob`, 'x-linked-etag': `"${sha256}"` });
  const listing = answer(200, [{ path: 'README.md' }, { path: 'm-Q8_0.gguf' }]);
  const hub = await server({ '/api/models/owner/repo/tree/main': listing }, redirect);
  const box = new Sandbox().write({ 'tools/npm': '#!/bin/sh\necho "npm $*" >&2; exit 1\n' });
  chmodSync(box.path('tools/npm'), 0o755);
  Object.assign(box.env, {
    PATH: box.path('tools') + delimiter + box.env.PATH,
    XDG_CACHE_HOME: box.path('cache'),
    HF_ENDPOINT: hub.url,
    HF_TOKEN: 'hub-token',
  });
  return { box, hub, store, setup: (name = NAME, ...flags) => box.agent('setup', 'local', '--model', name, ...flags) };
}

test('a model is downloaded once, and the token stays with the hub', async () => {
  const { box, hub, store, setup } = await hubWith(ranged);
  await setup();
  await setup();
  expect(box.read(`${STORED}/m-Q8_0.gguf`)).toBe(WEIGHTS);
  expect(hub.seen.map(({ path, headers }) => [path, headers.authorization])).toEqual([
    ['/owner/repo/resolve/main/m-Q8_0.gguf', 'Bearer hub-token'],
  ]);
  expect(store.seen[0].headers).not.toHaveProperty('authorization');
});

test('the engine is pinned and installed without scripts; a failure chooses no model', async () => {
  const { box, setup } = await hubWith(ranged);
  expect(await setup()).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/--ignore-scripts .* node-llama-cpp@3\.21\.1/),
  });
  expect(existsSync(box.path('cache/git-agent/model'))).toBe(false);
});

test('a download that breaks off resumes', async () => {
  const { box, store, setup } = await hubWith([breaksOff, ranged]);
  await setup(NAME, '--timeout', '1');
  expect(store.seen[1].headers.range).toBe('bytes=1000-');
  expect(box.read(`${STORED}/m-Q8_0.gguf`)).toBe(WEIGHTS);
});

test.each([
  ['is already whole', WEIGHTS, ranged],
  ['meets a store without ranges', 'weigh', answer(200, WEIGHTS)],
])('a part that %s', async (_name, part, handler) => {
  const { box, setup } = await hubWith(handler);
  box.write({ [`${STORED}/m-Q8_0.gguf.part`]: part });
  await setup();
  expect(box.read(`${STORED}/m-Q8_0.gguf`)).toBe(WEIGHTS);
});

test('a wrong hash deletes the download', async () => {
  const { box, setup } = await hubWith(ranged, '0'.repeat(64));
  expect(await setup()).toMatchObject({ code: 3, stderr: expect.stringContaining(SHA256) });
  expect(readdirSync(box.path(STORED))).toEqual([]);
});

test("a pinned model is held to its own hash, whatever the hub's", async () => {
  const { hub, setup } = await hubWith(ranged);
  expect(await setup('small')).toMatchObject({
    code: 3,
    stderr: expect.stringContaining(`not ${CATALOGUE.small.pins[CATALOGUE.small.file]}`),
  });
  expect(hub.seen[0].path).toContain(CATALOGUE.small.revision);
});

test('a quantisation is looked up', async () => {
  const { box, setup } = await hubWith(ranged);
  await setup('hf:owner/repo:q8_0');
  expect(box.read(`${STORED}/q8_0.gguf`)).toBe(WEIGHTS);
  expect(await setup('hf:owner/repo:Q2_K')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('it has m-Q8_0.gguf'),
  });
});

test('a refusal says what to do instead', async () => {
  const { setup } = await hubWith(answer(403, 'no'));
  expect(await setup()).toMatchObject({ code: 3, stderr: expect.stringMatching(/403[^]*PATH\.gguf[^]*setup ollama/) });
});

test.each([
  ['small', 'small is not downloaded'],
  ['absent.gguf', 'there is no model file'],
  ['present.gguf', 'the embedded engine is not installed'],
])('the model %s, before setup', async (model, words) => {
  const box = new Sandbox().write({ 'present.gguf': '' });
  expect(await box.agent('doctor', '--model', model)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(words),
  });
});
