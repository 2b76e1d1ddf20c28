// A GGUF file is its metadata, a table of its tensors, and their bytes. The table follows from the safetensors'
// headers, so the file can be written from first byte to last while the weights arrive.
import { ByteReader } from './byte-reader';
import { entries, type Metadata } from './metadata';
import { decodeFloats, encode, encodedBytes, SOURCE_BYTES, TARGETS } from './quantise';
import { Unconvertible } from './source';
import { type Tensor, weightsIn } from './tensors';

const ALIGNMENT = 32;
// About this many weights are converted at once: few enough to stay in the processor's cache.
const BATCH_WEIGHTS = 2 ** 17;
const MOSTLY_Q4_0 = 2;
const QUANTISATION_VERSION = 2;

const aligned = (bytes: number): number => Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
const bytesIn = (tensor: Tensor): number => encodedBytes(tensor.type, weightsIn(tensor));

/** The size of the file after its header. */
export const dataBytes = (tensors: readonly Tensor[]): number =>
  tensors.reduce((sum, tensor) => sum + aligned(bytesIn(tensor)), 0);

export const fileMetadata = (name: string): Metadata => ({
  ...entries('general', 'STRING', { type: 'model', name }),
  ...entries('general', 'UINT32', { file_type: MOSTLY_Q4_0, quantization_version: QUANTISATION_VERSION }),
});

/** Everything before the tensors' bytes. `metadata` is serialised and not padded; the hub's library writes no table. */
export function headerOf(metadata: Uint8Array, tensors: readonly Tensor[]): Uint8Array {
  const tableBytes = tensors.reduce((sum, { name, shape }) => sum + 24 + name.length + 8 * shape.length, 0);
  const header = new Uint8Array(aligned(metadata.length + tableBytes));
  const view = new DataView(header.buffer);
  header.set(metadata);
  let at = metadata.length;
  const put = (bytes: 4 | 8, value: number): void => {
    if (bytes === 4) view.setUint32(at, value, true);
    else view.setBigUint64(at, BigInt(value), true);
    at += bytes;
  };
  let offset = 0;
  for (const tensor of tensors) {
    put(8, tensor.name.length);
    at += new TextEncoder().encodeInto(tensor.name, header.subarray(at)).written;
    put(4, tensor.shape.length);
    for (const length of tensor.shape.toReversed()) put(8, length);
    put(4, TARGETS[tensor.type].id);
    put(8, offset);
    offset += aligned(bytesIn(tensor));
  }
  return header;
}

/** RoPE rotates pairs of rows. transformers stores a pair half a head apart; llama.cpp wants them side by side. */
function pairRows(rows: Uint8Array, rowBytes: number, headRows: number): Uint8Array {
  const paired = new Uint8Array(rows.length);
  for (let row = 0; row < rows.length / rowBytes; row++) {
    const inHead = row % headRows;
    const from = row - inHead + (inHead >> 1) + (inHead % 2) * (headRows / 2);
    paired.set(rows.subarray(from * rowBytes, (from + 1) * rowBytes), row * rowBytes);
  }
  return paired;
}

async function* convertTensor(reader: ByteReader, tensor: Tensor): AsyncIterable<Uint8Array> {
  const { source, type, shape, headRows } = tensor;
  const columns = shape[1] ?? shape[0];
  const group = columns * (headRows ?? 1);
  const batch = Math.ceil(BATCH_WEIGHTS / group) * group;
  const bytes = new Uint8Array(batch * SOURCE_BYTES[source.type]);
  const floats = new Float32Array(batch);
  await reader.skipTo(source.start);
  for (let left = weightsIn(tensor); left > 0; left -= batch) {
    const weights = floats.subarray(0, Math.min(left, batch));
    decodeFloats(
      source.type,
      await reader.fill(bytes.subarray(0, weights.length * SOURCE_BYTES[source.type])),
      weights,
    );
    const rows = encode(type, weights);
    if (!rows) throw new Unconvertible(`${source.name} has a weight that is too large, or not a number`);
    yield headRows ? pairRows(rows, encodedBytes(type, columns), headRows) : rows;
  }
  yield new Uint8Array(aligned(bytesIn(tensor)) - bytesIn(tensor));
}

/** The converted bytes of one shard's tensors. `source` is the whole file, and is read to its end. */
export async function* convertShard(
  source: AsyncIterable<Uint8Array>,
  file: string,
  tensors: readonly Tensor[],
): AsyncIterable<Uint8Array> {
  const reader = new ByteReader(source, file);
  try {
    for (const tensor of tensors) yield* convertTensor(reader, tensor);
    await reader.drain();
  } finally {
    await reader.close();
  }
}
