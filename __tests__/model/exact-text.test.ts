import { ensureExactText } from '../../src/adapters/model/embedded/exact-text';
import { exactDetokenizer } from '../../src/core/model/detokenize';

// One token for each byte, spelt as GPT-2 spells it, and then a few longer ones.
let next = 0x100;
const BYTES = Array.from({ length: 256 }, (_, byte) =>
  String.fromCharCode(/[!-~¡-¬®-ÿ]/.test(String.fromCharCode(byte)) ? byte : next++),
);
const ggml = {
  model: 'gpt2',
  tokens: [...BYTES, 'Ġ.', 'ĊĉÃ©', '<|end|>', '<é x>'],
  token_type: [...BYTES.map(() => 1), 1, 1, 3, 4],
};
const tokenize = (text) => [...Buffer.from(text)];

function modelThat(alter, vocabulary = ggml) {
  const native = Object.create({ detokenize: (tokens) => alter(Buffer.from([...tokens]).toString()) });
  const fileInfo = { metadata: { tokenizer: { ggml: vocabulary } } };
  return { _model: native, fileInfo, tokenize, detokenize: (tokens) => native.detokenize(tokens) };
}

test('a byte-level vocabulary decodes to the bytes that it spells', () => {
  const decode = exactDetokenizer(ggml);
  const text = '\uFEFFa ? b\r\n\0\u00AD\u00A0日本🦀';
  expect(decode(tokenize(text))).toBe(text);
  expect(decode([256, 257, 258, 259])).toBe(' .\n\té<é x>');
  expect(decode([258], true)).toBe('<|end|>');
  expect(decode(tokenize('a🦀').slice(0, -1))).toBe('a\uFFFD');
});

test("a vocabulary like Gemma's decodes its spaces and lone bytes", () => {
  const decode = exactDetokenizer({
    model: 'gemma4',
    tokens: ['é', '▁▁.', '<0xC3>', '<0xA9>'],
    token_type: [1, 1, 6, 6],
  });
  expect(decode([0, 1, 2, 3])).toBe('é  .é');
});

test.each([/ (?=[?!.,])/g, / (?='s)/g])('an engine that drops %s is made exact', (dropped) => {
  const model = modelThat((text) => text.replace(dropped, ''));
  ensureExactText(model, 'm.gguf');
  const code = ".nav .item { a != b ? c 's }";
  expect(model.detokenize(tokenize(code))).toBe(code);
});

test('a model whose text cannot be made exact is refused', () => {
  const model = modelThat((text) => text.replace(/\s+/g, ' '), { model: 't5' });
  expect(() => ensureExactText(model, 'm.gguf')).toThrow('cannot use m.gguf: its tokenizer alters text');
});
