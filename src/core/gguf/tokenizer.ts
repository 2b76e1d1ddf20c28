// Turns a byte-level BPE tokenizer into GGUF metadata.
import * as z from 'zod/mini';
import type { Config } from './architecture';
import { entries, type Metadata } from './metadata';
import { parseSource, Unconvertible } from './source';

/** The text of a repository's files. */
export interface TokenizerFiles {
  tokenizer: string;
  tokenizerConfig: string;
  /** chat_template.jinja, which replaces the template in tokenizer_config.json. */
  chatTemplate?: string;
}

/** How Llama 3's tokenizer, which SmolLM3 shares, splits text. */
const LLAMA_3_SPLIT = String.raw`(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`;

const TOKEN_TYPES = { normal: 1, control: 3, userDefined: 4, unused: 5 };

const id = z.int().check(z.nonnegative());
const flag = z.nullish(z.boolean());
const step = z.object({
  type: z.string(),
  add_prefix_space: flag,
  use_regex: flag,
  individual_digits: flag,
  pattern: z.optional(z.object({ Regex: z.optional(z.string()) })),
});
const typed = z.object({ type: z.string() });

const pipeline = z.object({
  model: z.object({ type: z._default(z.string(), 'BPE'), byte_fallback: flag, ignore_merges: flag }),
  normalizer: z.nullish(typed),
  pre_tokenizer: z.nullish(z.extend(step, { pretokenizers: z.optional(z.array(step)) })),
  post_processor: z.nullish(z.extend(typed, { single: z.optional(z.array(z.unknown())) })),
});

const vocabulary = z.object({
  model: z.object({
    vocab: z.record(z.string(), id),
    merges: z.array(z.union([z.string(), z.tuple([z.string(), z.string()])])),
  }),
  added_tokens: z._default(z.array(z.object({ id, content: z.string(), special: flag })), []),
});

const token = z.nullish(z.union([z.string(), z.object({ content: z.string() })]));
const settings = z.object({
  bos_token: token,
  eos_token: token,
  unk_token: token,
  pad_token: token,
  add_bos_token: flag,
  chat_template: z.nullish(z.union([z.string(), z.array(z.object({ name: z.string(), template: z.string() }))])),
});

type Pipeline = z.infer<typeof pipeline>;
type Vocabulary = z.infer<typeof vocabulary>;

function unsupportedIn({ model, normalizer, post_processor }: Pipeline): string | undefined {
  if (model.type !== 'BPE') return `is ${model.type}, not byte-level BPE`;
  if (model.byte_fallback) return 'is SentencePiece, not byte-level BPE';
  if (normalizer) return `has a ${normalizer.type} normalizer, which is not supported`;
  // A template of one item is the text alone.
  const addsNothing = !post_processor || post_processor.type === 'ByteLevel' || post_processor.single?.length === 1;
  return addsNothing ? undefined : `has a ${post_processor.type} post-processor, which is not supported`;
}

/**
 * llama.cpp cannot read a tokenizer's rules for splitting text; it has them built in, under names. `smollm` splits
 * off each digit, and then splits as GPT-2 does. llama.cpp's converter gives Granite `refact`, which splits alike, but
 * with which decoding drops the space before punctuation, as in `a != b` and `from . import`.
 */
function preTokenizerOf({ pre_tokenizer, model: { ignore_merges } }: Pipeline, { model }: Vocabulary): string {
  const steps = pre_tokenizer?.pretokenizers ?? (pre_tokenizer ? [pre_tokenizer] : []);
  const names = steps.map(({ type }) => type).join(' and ');
  const [split, bytes] = steps;
  const isLlama3 = split?.pattern?.Regex === LLAMA_3_SPLIT && bytes?.use_regex === false && !bytes.add_prefix_space;
  if (names === 'Split and ByteLevel' && isLlama3 && ignore_merges) return 'llama-bpe';
  if (ignore_merges) throw new Unconvertible('its tokenizer sets ignore_merges, which is not supported');
  const isPlain = steps.every(
    (one) => !one.add_prefix_space && one.use_regex !== false && one.individual_digits !== false,
  );
  // Granite 3.3 leaves out the step for digits, but its vocabulary was built with it: no token joins a digit to more.
  const hasLoneDigits = (): boolean => !Object.keys(model.vocab).some((text) => text.length > 1 && /\d/.test(text));
  if (isPlain && (names === 'Digits and ByteLevel' || (names === 'ByteLevel' && hasLoneDigits()))) return 'smollm';
  throw new Unconvertible(`its tokenizer splits text (with ${names || 'no rule'}) unlike Granite 3 and SmolLM`);
}

/** One token for each row of the embeddings, which may have more rows than the tokenizer has tokens. */
function listTokens({ model, added_tokens }: Vocabulary, size: number): { tokens: string[]; types: number[] } {
  const tokens = Array.from({ length: size }, (_, index) => `[PAD${index}]`);
  const types = tokens.map(() => TOKEN_TYPES.unused);
  const put = (index: number, text: string, type: number): void => {
    if (index >= size) throw new Unconvertible(`its tokenizer has a token ${index}, but the model has only ${size}`);
    tokens[index] = text;
    types[index] = type;
  };
  for (const [text, index] of Object.entries(model.vocab)) put(index, text, TOKEN_TYPES.normal);
  for (const { id: index, content, special } of added_tokens) {
    // Some models forget to mark the tokens of their chat template as special.
    put(index, content, special || /^<\|.*\|>$/.test(content) ? TOKEN_TYPES.control : TOKEN_TYPES.userDefined);
  }
  return { tokens, types };
}

function readVocabulary(text: string): Vocabulary & { preTokenizer: string } {
  const steps = parseSource(pipeline, text, 'tokenizer.json');
  const unsupported = unsupportedIn(steps);
  if (unsupported) throw new Unconvertible(`its tokenizer ${unsupported}`);
  const words = parseSource(vocabulary, text, 'tokenizer.json');
  return { ...words, preTokenizer: preTokenizerOf(steps, words) };
}

export function tokenizerMetadata(files: TokenizerFiles, config: Config): Metadata {
  const words = readVocabulary(files.tokenizer);
  const { tokens, types } = listTokens(words, config.vocab_size);
  const given = parseSource(settings, files.tokenizerConfig, 'tokenizer_config.json');
  const template = Array.isArray(given.chat_template)
    ? given.chat_template.find(({ name }) => name === 'default')?.template
    : given.chat_template;

  function idOf(named: z.infer<typeof token>, configured?: unknown): number | undefined {
    const index = named ? tokens.indexOf(typeof named === 'string' ? named : named.content) : -1;
    if (index >= 0) return index;
    return typeof configured === 'number' && configured in tokens ? configured : undefined;
  }

  return {
    ...entries('tokenizer', 'STRING', {
      'ggml.model': 'gpt2',
      'ggml.pre': words.preTokenizer,
      'ggml.tokens': tokens,
      'ggml.merges': words.model.merges.map((pair) => (typeof pair === 'string' ? pair : pair.join(' '))),
      chat_template: files.chatTemplate ?? template,
    }),
    ...entries('tokenizer.ggml', 'INT32', { token_type: types }),
    ...entries('tokenizer.ggml', 'UINT32', {
      bos_token_id: idOf(given.bos_token, config.bos_token_id),
      eos_token_id: idOf(given.eos_token, config.eos_token_id),
      unknown_token_id: idOf(given.unk_token),
      padding_token_id: idOf(given.pad_token, config.pad_token_id),
    }),
    ...entries('tokenizer.ggml', 'BOOL', {
      add_bos_token: given.add_bos_token ?? false,
      add_space_prefix: false,
      clean_spaces: false,
    }),
  };
}
