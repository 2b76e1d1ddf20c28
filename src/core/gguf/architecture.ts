// Reads config.json. A setting that changes the computation is either carried over or refused, since a model that
// is converted without it would still load, and then write nonsense.
import * as z from 'zod/mini';
import { entries, type Metadata } from './metadata';
import { BLOCK_WEIGHTS } from './quantise';
import { count, parseSource, Unconvertible } from './source';

/** The class in config.json, and llama.cpp's name for it. */
const ARCHITECTURES = new Map([
  ['LlamaForCausalLM', 'llama'],
  ['GraniteForCausalLM', 'granite'],
  ['SmolLM3ForCausalLM', 'smollm3'],
]);

const number = z.nullish(z.number());
const rope = z.nullish(
  z.looseObject({ rope_type: z.optional(z.string()), type: z.optional(z.string()), rope_theta: number }),
);

const classes = z.object({ architectures: z.tuple([z.string()], z.string()) });

const settings = z.looseObject({
  hidden_size: count,
  intermediate_size: count,
  num_hidden_layers: count,
  num_attention_heads: count,
  num_key_value_heads: z.nullish(count),
  head_dim: z.nullish(count),
  max_position_embeddings: count,
  vocab_size: count,
  rms_norm_eps: z.number(),
  hidden_act: z._default(z.string(), 'silu'),
  tie_word_embeddings: z._default(z.boolean(), false),
  quantization_config: z.nullish(z.object({})),
  rope_theta: number,
  rope_scaling: rope,
  // Since version 5, transformers saves the two settings above here.
  rope_parameters: rope,
  rope_interleaved: z.nullish(z.boolean()),
  no_rope_layers: z.nullish(z.array(z.number())),
  no_rope_layer_interval: number,
  layer_types: z.nullish(z.array(z.string())),
  use_sliding_window: z.nullish(z.boolean()),
  attention_multiplier: number,
  embedding_multiplier: number,
  residual_multiplier: number,
  logits_scaling: number,
  // These are sometimes lists. The tokenizer's own settings come first anyway.
  bos_token_id: z.optional(z.unknown()),
  eos_token_id: z.optional(z.unknown()),
  pad_token_id: z.optional(z.unknown()),
});

/** Keys that only describe the model, or only affect training or generation. A bias shows as an unexpected tensor. */
const HARMLESS_KEYS = new Set([
  '_name_or_path',
  '_attn_implementation_autoset',
  'architectures',
  'attention_bias',
  'attention_dropout',
  'dtype',
  'initializer_range',
  'is_llama_config',
  'max_window_layers',
  'mlp_bias',
  'model_type',
  'pretraining_tp',
  'torch_dtype',
  'transformers.js_config',
  'transformers_version',
  'unsloth_fixed',
  'unsloth_version',
  'use_cache',
]);
const ROPE_KEYS = ['rope_type', 'type', 'rope_theta'];

const keysSetIn = (values: object): string[] =>
  Object.entries(values).flatMap(([key, value]) => (value === null ? [] : [key]));

function findUnknownKey(given: z.infer<typeof settings>): string | undefined {
  return (
    keysSetIn(given).find((key) => !Object.hasOwn(settings.shape, key) && !HARMLESS_KEYS.has(key)) ??
    keysSetIn({ ...given.rope_scaling, ...given.rope_parameters }).find((key) => !ROPE_KEYS.includes(key))
  );
}

export type Config = z.infer<typeof settings> & { architecture: string; head_dim: number; num_key_value_heads: number };

/** llama.cpp has no setting for this: it leaves RoPE out of every fourth layer of SmolLM3, and out of none of the others. */
function hasUsualRopeLayers({
  architecture,
  no_rope_layers: layers,
  no_rope_layer_interval: interval,
}: Config): boolean {
  const usual = architecture === 'smollm3' ? 4 : Infinity;
  return layers?.every((hasRope, at) => !hasRope === ((at + 1) % usual === 0)) ?? (interval ?? usual) === usual;
}

function unsupportedIn(config: Config): string | undefined {
  const { rope_type, type } = config.rope_parameters ?? config.rope_scaling ?? {};
  const scaling = rope_type ?? type ?? 'default';
  const rowLengths = [config.hidden_size, config.intermediate_size, config.head_dim * config.num_attention_heads];
  if (config.quantization_config) return 'its weights are quantised already';
  if (scaling !== 'default') return `its RoPE scaling, ${scaling}, is not supported`;
  if (config.rope_interleaved) return 'its interleaved RoPE is not supported';
  if (!hasUsualRopeLayers(config)) return 'its choice of layers without RoPE is not supported';
  if (config.use_sliding_window || config.layer_types?.some((kind) => kind !== 'full_attention'))
    return 'its sliding window is not supported';
  if (config.hidden_act !== 'silu') return `its activation, ${config.hidden_act}, is not supported`;
  if (config.head_dim % 2 !== 0) return `its heads have the size ${config.head_dim}, which is not even`;
  if (rowLengths.some((length) => length % BLOCK_WEIGHTS !== 0))
    return `its layers' sizes are not multiples of ${BLOCK_WEIGHTS}`;
  return undefined;
}

export function readConfig(text: string): Config {
  const [name] = parseSource(classes, text, 'config.json').architectures;
  const architecture = ARCHITECTURES.get(name);
  if (!architecture) {
    throw new Unconvertible(`its architecture is ${name}, not ${[...ARCHITECTURES.keys()].join(' or ')}`);
  }
  const given = parseSource(settings, text, 'config.json');
  const config = {
    ...given,
    architecture,
    head_dim: given.head_dim ?? given.hidden_size / given.num_attention_heads,
    num_key_value_heads: given.num_key_value_heads ?? given.num_attention_heads,
  };
  const unsupported = unsupportedIn(config);
  if (unsupported) throw new Unconvertible(unsupported);
  const unknown = findUnknownKey(given);
  if (unknown) throw new Unconvertible(`its config.json sets ${unknown}, which may change what the model computes`);
  return config;
}

// Each defaults to 1 in transformers.
const graniteScales = (config: Config): Metadata =>
  entries('granite', 'FLOAT32', {
    'attention.scale': config.attention_multiplier ?? 1,
    embedding_scale: config.embedding_multiplier ?? 1,
    residual_scale: config.residual_multiplier ?? 1,
    logit_scale: config.logits_scaling ?? 1,
  });

export function architectureMetadata(config: Config): Metadata {
  const { architecture } = config;
  return {
    ...entries('general', 'STRING', { architecture }),
    ...entries(architecture, 'UINT32', {
      block_count: config.num_hidden_layers,
      context_length: config.max_position_embeddings,
      embedding_length: config.hidden_size,
      feed_forward_length: config.intermediate_size,
      vocab_size: config.vocab_size,
      'attention.head_count': config.num_attention_heads,
      'attention.head_count_kv': config.num_key_value_heads,
      'attention.key_length': config.head_dim,
      'attention.value_length': config.head_dim,
      'rope.dimension_count': config.head_dim,
    }),
    ...entries(architecture, 'FLOAT32', {
      'rope.freq_base': config.rope_parameters?.rope_theta ?? config.rope_theta,
      'attention.layer_norm_rms_epsilon': config.rms_norm_eps,
    }),
    ...(architecture === 'granite' && graniteScales(config)),
  };
}
