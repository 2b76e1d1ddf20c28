// Decides what each stored tensor becomes, from the headers alone.
import type { Config } from './architecture';
import { SOURCE_BYTES, type SourceType, type TargetType } from './quantise';
import type { StoredTensor } from './safetensors';
import { Unconvertible } from './source';

interface Target {
  /** llama.cpp's name for it. */
  name: string;
  type: TargetType;
  shape: [rows: number, columns: number] | [columns: number];
  /** For queries and keys, the rows of one attention head, which llama.cpp wants in another order. */
  headRows?: number;
}

export interface Tensor extends Target {
  source: StoredTensor & { type: SourceType };
}

const OUTPUT = 'lm_head.weight';

export const weightsIn = ({ shape }: { shape: number[] }): number => shape.reduce((a, b) => a * b, 1);

/** Every tensor that the model must have, by its stored name. */
function targetsOf(config: Config): Map<string, Target> {
  const { hidden_size: width, intermediate_size: inner, head_dim: headRows, vocab_size: tokens } = config;
  const queries = config.num_attention_heads * headRows;
  const keys = config.num_key_value_heads * headRows;
  const targets = new Map<string, Target>();
  const add = (stored: string, name: string, target: Omit<Target, 'name'>): void =>
    void targets.set(`${stored}.weight`, { name: `${name}.weight`, ...target });

  // The two tables of tokens lose most by quantising, and are a small part of a model.
  add('model.embed_tokens', 'token_embd', { type: 'Q8_0', shape: [tokens, width] });
  if (!config.tie_word_embeddings) add('lm_head', 'output', { type: 'Q8_0', shape: [tokens, width] });
  add('model.norm', 'output_norm', { type: 'F32', shape: [width] });
  for (let index = 0; index < config.num_hidden_layers; index++) {
    const [layer, block] = [`model.layers.${index}`, `blk.${index}`];
    add(`${layer}.input_layernorm`, `${block}.attn_norm`, { type: 'F32', shape: [width] });
    add(`${layer}.self_attn.q_proj`, `${block}.attn_q`, { type: 'Q4_0', shape: [queries, width], headRows });
    add(`${layer}.self_attn.k_proj`, `${block}.attn_k`, { type: 'Q4_0', shape: [keys, width], headRows });
    add(`${layer}.self_attn.v_proj`, `${block}.attn_v`, { type: 'Q4_0', shape: [keys, width] });
    add(`${layer}.self_attn.o_proj`, `${block}.attn_output`, { type: 'Q4_0', shape: [width, queries] });
    add(`${layer}.post_attention_layernorm`, `${block}.ffn_norm`, { type: 'F32', shape: [width] });
    add(`${layer}.mlp.gate_proj`, `${block}.ffn_gate`, { type: 'Q4_0', shape: [inner, width] });
    add(`${layer}.mlp.up_proj`, `${block}.ffn_up`, { type: 'Q4_0', shape: [inner, width] });
    add(`${layer}.mlp.down_proj`, `${block}.ffn_down`, { type: 'Q4_0', shape: [width, inner] });
  }
  return targets;
}

const isReadable = (stored: StoredTensor): stored is Tensor['source'] => Object.hasOwn(SOURCE_BYTES, stored.type);

function matchTensor(source: StoredTensor, target: Target | undefined): Tensor {
  const { name, type, shape, start, end } = source;
  if (!target) throw new Unconvertible(`it has the unexpected tensor ${name}`);
  if (!isReadable(source)) throw new Unconvertible(`${name} is stored as ${type}, not as BF16, F16 or F32`);
  if (shape.join() !== target.shape.join())
    throw new Unconvertible(`${name} is ${shape.join('x')}, but config.json makes it ${target.shape.join('x')}`);
  if (end - start !== weightsIn(target) * SOURCE_BYTES[source.type])
    throw new Unconvertible(`the bytes of ${name} do not fit its shape`);
  return { ...target, source };
}

/** The tensors to write for each shard, in the order in which they arrive. */
export function planTensors(config: Config, shards: StoredTensor[][]): Tensor[][] {
  const missing = targetsOf(config);
  // Some files also hold a copy of tied embeddings, or a table that llama.cpp computes itself.
  const isNeeded = ({ name }: StoredTensor): boolean =>
    !name.endsWith('.rotary_emb.inv_freq') && !(name === OUTPUT && config.tie_word_embeddings);
  const planned = shards.map((shard) =>
    shard.filter(isNeeded).map((source) => {
      const tensor = matchTensor(source, missing.get(source.name));
      missing.delete(source.name);
      return tensor;
    }),
  );
  const [absent] = missing.keys();
  if (absent) throw new Unconvertible(`it lacks the tensor ${absent}`);
  return planned;
}
