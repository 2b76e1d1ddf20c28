// Turns tokens back into exactly the text that they stand for.
// For many vocabularies llama.cpp's own detokenizer "cleans up" spaces: `find . -name` becomes `find. -name`.

/** The `tokenizer.ggml` part of a GGUF file's metadata. */
export interface Vocabulary {
  model?: string;
  tokens?: readonly string[];
  token_type?: readonly number[];
}

export type Detokenize = (tokens: Iterable<number>, showSpecial?: boolean) => string;

/** Holds every pattern that the clean-up alters, indentation, and characters that span several tokens. */
export const ROUND_TRIP_SAMPLE =
  "find . -name x ; a != b ? c : d , .nav .item ' ' it 's I 'm we 're I 've\n\n\tif (é) {\n        日本語 → 🦀  }\n";

const TOKEN_TYPES = { normal: 1, unknown: 2, control: 3, userDefined: 4, byte: 6 };

/** A byte-level vocabulary spells a printable byte as its Latin-1 character, and the others, in order, from U+0100 on. */
const isPrintable = (byte: number): boolean => (byte > 0x20 && byte < 0x7f) || (byte > 0xa0 && byte !== 0xad);
const UNPRINTABLE_BYTES = Array.from({ length: 256 }, (_, byte) => byte).filter((byte) => !isPrintable(byte));

const byteOf = (char: string): number => UNPRINTABLE_BYTES[char.charCodeAt(0) - 0x100] ?? char.charCodeAt(0);

/** An incomplete character comes out as U+FFFD, as it does from the engine. */
export function exactDetokenizer({ model, tokens: spellings = [], token_type: types = [] }: Vocabulary): Detokenize {
  const encoder = new TextEncoder();
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

  function bytesOf(token: number, showSpecial: boolean): number[] {
    const spelling = spellings[token] ?? '';
    const type = types[token] ?? TOKEN_TYPES.normal;
    // Vocabularies that are not byte-level spell a space as U+2581, and a lone byte as `<0x0A>`.
    if (type === TOKEN_TYPES.byte) return [Number(spelling.slice(1, -1))];
    if (type === TOKEN_TYPES.normal)
      return model === 'gpt2' ? Array.from(spelling, byteOf) : [...encoder.encode(spelling.replaceAll('\u2581', ' '))];
    const isSpecial = type === TOKEN_TYPES.control || type === TOKEN_TYPES.unknown;
    return type === TOKEN_TYPES.userDefined || (isSpecial && showSpecial) ? [...encoder.encode(spelling)] : [];
  }

  return (tokens, showSpecial = false) =>
    decoder.decode(Uint8Array.from([...tokens].flatMap((token) => bytesOf(token, showSpecial))));
}
