// The arithmetic of the conversion, rounded at each step as ggml's 32-bit floats are, so that the bytes are the same.
// The loops run once for each of billions of weights: they allocate nothing, and index without checks.
// Like ggml, they take the machine to be little-endian.

/** The weights that share one scale. */
export const BLOCK_WEIGHTS = 32;

/** The bytes of one weight, for each type that can be read. */
export const SOURCE_BYTES = { BF16: 2, F16: 2, F32: 4 };
export type SourceType = keyof typeof SOURCE_BYTES;

/** ggml's number for each type that is written, and the bytes of one block. */
export const TARGETS = {
  F32: { id: 0, blockBytes: 128 },
  Q4_0: { id: 2, blockBytes: 18 },
  Q8_0: { id: 8, blockBytes: 34 },
};
export type TargetType = keyof typeof TARGETS;

export const encodedBytes = (type: TargetType, weights: number): number =>
  (weights / BLOCK_WEIGHTS) * TARGETS[type].blockBytes;

const { fround } = Math;
const WITHOUT_SIGN = 0x7fffffff;
const HALF_INFINITY = 0x7c00;
const scratch = new Float32Array(1);
const scratchBits = new Int32Array(scratch.buffer);

/** The bits of the nearest 16-bit float, with ties going to the even one. */
function toHalf(value: number): number {
  scratch[0] = value;
  const sign = ((scratchBits[0] as number) >>> 16) & 0x8000;
  const bits = (scratchBits[0] as number) & WITHOUT_SIGN;
  if (bits >= 0x47800000) return sign | HALF_INFINITY;
  // From 2^-14 up: lower the exponent's bias, and round away 13 bits of the fraction.
  if (bits >= 0x38800000) return sign | ((bits - 0x38000000 + 0xfff + ((bits >>> 13) & 1)) >>> 13);
  // Below that, halves are multiples of 2^-24, and so are floats near 0.5: the addition does the rounding.
  scratch[0] = Math.abs(scratch[0]) + 0.5;
  return sign | ((scratchBits[0] as number) - 0x3f000000);
}

function fromHalf(bits: number): number {
  const exponent = (bits >> 10) & 0x1f;
  const fraction = bits & 0x3ff;
  const sign = bits & 0x8000 ? -1 : 1;
  if (exponent === 0x1f) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? 0x400 + fraction : 2 * fraction) * 2 ** (exponent - 25);
}

let halves: Float32Array | undefined;

/** Reads `bytes`, which must start at a multiple of four in their buffer, into `floats`. */
export function decodeFloats(type: SourceType, bytes: Uint8Array, floats: Float32Array): void {
  const { length } = floats;
  if (type === 'F32') return floats.set(new Float32Array(bytes.buffer, bytes.byteOffset, length));
  const words = new Uint16Array(bytes.buffer, bytes.byteOffset, length);
  if (type === 'BF16') {
    const bits = new Int32Array(floats.buffer, floats.byteOffset, length);
    for (let i = 0; i < length; i++) bits[i] = (words[i] as number) << 16;
  } else {
    const table = (halves ??= Float32Array.from({ length: 0x10000 }, (_, bits) => fromHalf(bits)));
    for (let i = 0; i < length; i++) floats[i] = table[words[i] as number] as number;
  }
}

/** Where a block's first weight of the greatest magnitude is. Bits order as magnitudes do, with NaN on top. */
function peakOf(bits: Int32Array, start: number): number {
  let peak = start;
  let greatest = 0;
  for (let i = start; i < start + BLOCK_WEIGHTS; i++) {
    const magnitude = (bits[i] as number) & WITHOUT_SIGN;
    // All ones if this weight is greater. A branch here would be mispredicted several times in each block.
    const isGreater = (greatest - magnitude) >> 31;
    greatest ^= (greatest ^ magnitude) & isGreater;
    peak ^= (peak ^ i) & isGreater;
  }
  return peak;
}

/** Starts a block with its scale, and gives the factor that turns a weight into steps of that scale. */
function putScale(scale: number, out: Uint8Array, at: number): number {
  const half = toHalf(scale);
  out[at] = half;
  out[at + 1] = half >> 8;
  return scale ? fround(1 / scale) : 0;
}

/** Each byte holds a weight of the block's first half in its low bits, and one of the second half in its high bits. */
function encodeQ4(floats: Float32Array, bits: Int32Array, out: Uint8Array): void {
  for (let start = 0, at = 0; start < floats.length; start += BLOCK_WEIGHTS, at += 18) {
    // Adding 0 turns a peak of -0 into ggml's 0.
    const factor = putScale(fround(((floats[peakOf(bits, start)] as number) + 0) / -8), out, at);
    for (let i = 0; i < 16; i++) {
      const low = fround(fround((floats[start + i] as number) * factor) + 8.5) | 0;
      const high = fround(fround((floats[start + 16 + i] as number) * factor) + 8.5) | 0;
      // The subtractions turn 16, which does not fit, into 15.
      out[at + 2 + i] = (low - (low >> 4)) | ((high - (high >> 4)) << 4);
    }
  }
}

function encodeQ8(floats: Float32Array, bits: Int32Array, out: Uint8Array): void {
  for (let start = 0, at = 0; start < floats.length; start += BLOCK_WEIGHTS, at += 34) {
    const factor = putScale(fround(Math.abs(floats[peakOf(bits, start)] as number) / 127), out, at);
    for (let i = 0; i < BLOCK_WEIGHTS; i++) {
      // Halves round away from zero, as in C. Storing drops the fraction.
      const half = 0.5 + ((bits[start + i] as number) >> 31);
      out[at + 2 + i] = fround((floats[start + i] as number) * factor) + half;
    }
  }
}

function hasFiniteScales(blocks: Uint8Array, blockBytes: number): boolean {
  for (let at = 1; at < blocks.length; at += blockBytes) {
    if ((((blocks[at] as number) << 8) & HALF_INFINITY) === HALF_INFINITY) return false;
  }
  return true;
}

/** Undefined if a weight is not a number, or is too large for the type. */
export function encode(type: TargetType, floats: Float32Array): Uint8Array | undefined {
  if (type === 'F32') return floats.every(Number.isFinite) ? new Uint8Array(floats.slice().buffer) : undefined;
  const out = new Uint8Array(encodedBytes(type, floats.length));
  const bits = new Int32Array(floats.buffer, floats.byteOffset, floats.length);
  if (type === 'Q4_0') encodeQ4(floats, bits, out);
  else encodeQ8(floats, bits, out);
  return hasFiniteScales(out, TARGETS[type].blockBytes) ? out : undefined;
}
