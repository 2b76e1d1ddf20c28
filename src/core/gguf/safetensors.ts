// A safetensors file is the length of its header in 8 bytes, the header in JSON, and the tensors' bytes.
// The hub's library can read the header too, but not from a mirror that sends no ETag with a range.
import * as z from 'zod/mini';
import { ByteReader } from './byte-reader';
import { parseSource, Unconvertible } from './source';

export const SINGLE_FILE = 'model.safetensors';
export const INDEX_FILE = 'model.safetensors.index.json';

// The format's own limit.
const MAX_HEADER_BYTES = 100_000_000;

export interface StoredTensor {
  name: string;
  type: string;
  /** Rows first. */
  shape: number[];
  /** Its place in the file. */
  start: number;
  end: number;
}

const size = z.int().check(z.nonnegative());
const tensor = z.object({ dtype: z.string(), shape: z.array(size), data_offsets: z.tuple([size, size]) });
const header = z.catchall(z.object({ __metadata__: z.optional(z.unknown()) }), tensor);
const index = z.object({ weight_map: z.record(z.string(), z.string()) });

/** The files that a model's index spreads its tensors over. */
export const shardNames = (text: string): string[] =>
  [...new Set(Object.values(parseSource(index, text, INDEX_FILE).weight_map))].sort();

async function readHeader(reader: ByteReader, file: string): Promise<Uint8Array> {
  const length = new DataView((await reader.fill(new Uint8Array(8))).buffer).getBigUint64(0, true);
  if (length > MAX_HEADER_BYTES) throw new Unconvertible(`${file} is not a safetensors file`);
  return reader.fill(new Uint8Array(Number(length)));
}

/** A file's tensors in the order of their bytes. Only the header is read from `source`. */
export async function listTensors(source: AsyncIterable<Uint8Array>, file: string): Promise<StoredTensor[]> {
  const reader = new ByteReader(source, file);
  const json = await readHeader(reader, file).finally(() => reader.close());
  const described = parseSource(header, new TextDecoder().decode(json), `the header of ${file}`);
  const base = 8 + json.length;
  const tensors = Object.entries(described)
    .filter(([name]) => name !== '__metadata__')
    .map(([name, value]) => {
      const { dtype, shape, data_offsets } = value as z.infer<typeof tensor>;
      return { name, type: dtype, shape, start: base + data_offsets[0], end: base + data_offsets[1] };
    })
    .sort((a, b) => a.start - b.start);
  if (tensors.some(({ start }, at) => start < (tensors[at - 1]?.end ?? 0)))
    throw new Unconvertible(`the tensors of ${file} overlap`);
  return tensors;
}
