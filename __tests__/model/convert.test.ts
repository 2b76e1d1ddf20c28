import { gguf } from '@huggingface/gguf';
import { createHash } from 'node:crypto';
import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter } from 'node:path';
import { readConfig } from '../../src/core/gguf/architecture';
import { Sandbox } from '../helpers/sandbox';
import { answer, server } from './support';

const SIZE = 32;
const CONFIG = {
  architectures: ['LlamaForCausalLM'],
  hidden_size: SIZE,
  intermediate_size: SIZE,
  num_hidden_layers: 1,
  num_attention_heads: 2,
  max_position_embeddings: 64,
  vocab_size: 4,
  rms_norm_eps: 1e-5,
  tie_word_embeddings: true,
};
const TOKENIZER = {
  model: { vocab: { a: 0, b: 1, ab: 2 }, merges: ['a b'] },
  added_tokens: [{ id: 3, content: '<|end|>', special: true }],
  pre_tokenizer: { type: 'ByteLevel' },
};
const MATRICES = [
  'self_attn.q_proj',
  'self_attn.k_proj',
  'self_attn.v_proj',
  'self_attn.o_proj',
  'mlp.gate_proj',
  'mlp.up_proj',
  'mlp.down_proj',
];
const SHAPES = {
  'model.embed_tokens': [4, SIZE],
  'model.norm': [SIZE],
  'model.layers.0.input_layernorm': [SIZE],
  'model.layers.0.post_attention_layernorm': [SIZE],
  ...Object.fromEntries(MATRICES.map((name) => [`model.layers.0.${name}`, [SIZE, SIZE]])),
};

/** Each row runs from -8 to 7 twice, which Q4_0 can store exactly. */
function safetensors() {
  let end = 0;
  const header = Object.entries(SHAPES).map(([name, shape]) => [
    `${name}.weight`,
    { dtype: 'F32', shape, data_offsets: [end, (end += 4 * shape.reduce((a, b) => a * b))] },
  ]);
  const text = Buffer.from(JSON.stringify(Object.fromEntries(header)));
  const weights = Float32Array.from({ length: end / 4 }, (_, at) => (at % 16) - 8);
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(text.length)).buffer), text, Buffer.from(weights.buffer)]);
}

/** Runs setup against a hub that has only safetensors. npm fails, so that it ends after the model. */
async function converted({ config = CONFIG, weights = safetensors(), limit = '' } = {}) {
  const files = {
    'config.json': JSON.stringify(config),
    'tokenizer.json': JSON.stringify(TOKENIZER),
    'tokenizer_config.json': JSON.stringify({ eos_token: '<|end|>', chat_template: '{{ messages }}' }),
    'model.safetensors': weights,
  };
  const lfs = { oid: createHash('sha256').update(safetensors()).digest('hex') };
  const listing = Object.entries(files).map(([path, { length }]) => ({
    path,
    size: length,
    ...(path.endsWith('tensors') && { lfs }),
  }));
  const routes = Object.entries(files).map(([path, body]) => [
    `/owner/tiny/resolve/main/${path}`,
    (response) => response.end(body),
  ]);
  const hub = await server({ '/api/models/owner/tiny/tree/main': answer(200, listing), ...Object.fromEntries(routes) });
  const box = new Sandbox().write({ 'tools/npm': '#!/bin/sh\nexit 1\n', 'cache/git-agent/models/.keep': '' });
  chmodSync(box.path('tools/npm'), 0o755);
  const env = {
    PATH: box.path('tools') + delimiter + box.env.PATH,
    XDG_CACHE_HOME: box.path('cache'),
    HF_ENDPOINT: hub.url,
  };
  const { stderr } = await box.sh(`${limit} git agent setup local --model hf:owner/tiny`, { env });
  const folder = box.path('cache/git-agent/models');
  return {
    stderr,
    kept: readdirSync(folder, { recursive: true })
      .filter((path) => path.includes('.gguf'))
      .map((path) => `${folder}/${path}`),
  };
}

test('safetensors become a GGUF file with the tokens, the shapes and the weights', async () => {
  const {
    kept: [file],
  } = await converted();
  const { metadata, tensorInfos, tensorDataOffset } = await gguf(file, { allowLocalFile: true });
  expect(metadata).toMatchObject({
    'general.architecture': 'llama',
    'tokenizer.ggml.tokens': ['a', 'b', 'ab', '<|end|>'],
    'tokenizer.ggml.eos_token_id': 3,
  });
  expect(tensorInfos).toHaveLength(Object.keys(SHAPES).length);
  const start = Number(tensorDataOffset + tensorInfos.find(({ name }) => name === 'blk.0.ffn_up.weight').offset);
  // A scale of 1 as a half float, and then each weight plus 8 in four bits.
  expect([...readFileSync(file).subarray(start, start + 18)]).toEqual([
    0,
    0x3c,
    ...Array.from({ length: 16 }, (_, at) => at * 0x11),
  ]);
});

test.each([
  [{ partial_rotary_factor: 0.5 }, 'partial_rotary_factor'],
  [{ rope_parameters: { rope_theta: 1e4, partial_rotary_factor: 0.5 } }, 'partial_rotary_factor'],
  [{ sliding_window: 512 }, 'sliding_window'],
])('the unknown setting in %j is refused by name', (more, key) => {
  expect(() => readConfig(JSON.stringify({ ...CONFIG, ...more }))).toThrow(`sets ${key},`);
});

test('SmolLM3 is accepted only with the layers that llama.cpp assumes', () => {
  const read = (more) => () =>
    readConfig(JSON.stringify({ ...CONFIG, architectures: ['SmolLM3ForCausalLM'], ...more }));
  expect(read({ no_rope_layers: [1, 1, 1, 0], layer_types: ['full_attention'] })().architecture).toBe('smollm3');
  expect(read({ no_rope_layers: [1, 0, 1, 0] })).toThrow('without RoPE');
  expect(read({ no_rope_layer_interval: 2 })).toThrow('without RoPE');
  expect(read({ layer_types: ['sliding_attention'] })).toThrow('sliding window');
});

test('settings that are harmless or null are accepted', () => {
  const more = { torch_dtype: 'bfloat16', attention_dropout: 0.1, sliding_window: null };
  expect(readConfig(JSON.stringify({ ...CONFIG, ...more })).architecture).toBe('llama');
});

test.each([
  ['another architecture', { config: { ...CONFIG, architectures: ['MambaForCausalLM'] } }, 'MambaForCausalLM'],
  ['a download that ends early', { weights: safetensors().subarray(0, -100) }, 'model.safetensors'],
  ['altered weights', { weights: Buffer.concat([safetensors().subarray(0, -4), Buffer.alloc(4)]) }, 'SHA-256'],
  ['a full disk', { limit: 'ulimit -f 2;' }, 'error: '],
])('%s is named, and leaves no model', async (_, options, words) => {
  expect(await converted(options)).toEqual({ stderr: expect.stringContaining(words), kept: [] });
});
