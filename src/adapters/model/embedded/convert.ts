// Converts a repository of safetensors to GGUF as its bytes arrive. The formats themselves are in core/gguf.
import { createHash } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { AgentError } from '../../../core/errors';
import { architectureMetadata, readConfig } from '../../../core/gguf/architecture';
import type { Metadata } from '../../../core/gguf/metadata';
import { INDEX_FILE, listTensors, shardNames, SINGLE_FILE, type StoredTensor } from '../../../core/gguf/safetensors';
import { Unconvertible } from '../../../core/gguf/source';
import { planTensors, type Tensor } from '../../../core/gguf/tensors';
import { tokenizerMetadata } from '../../../core/gguf/tokenizer';
import { convertShard, dataBytes, fileMetadata, headerOf } from '../../../core/gguf/write';
import { CONVERTED_QUANTISATION, type HubModel, shortNameOf } from '../../../core/model/catalogue';
import type { Context } from '../../context';
import { fileUrl, type HubFile, hubLibraries } from './hub';
import { appendTo, checkRoom, inMegabytes, progressBar, writeViaPartFile, wrongHash } from './part-file';
import { bytesAt, DOWNLOAD_ALTERNATIVES, textOf } from './transfer';

const TEMPLATE_FILE = 'chat_template.jinja';
const GGUF_VERSION = 3;

/** Reads a repository's files, and checks the hash of each that is read to its end. */
class Repository {
  constructor(
    readonly model: HubModel,
    private readonly listed: readonly HubFile[],
    private readonly context: Context,
  ) {}

  /** Of a pinned model, only the pinned files count. */
  find(path: string): HubFile | undefined {
    const { pins } = this.model;
    const file = this.listed.find((listed) => listed.path === path);
    if (!file || !pins) return file;
    return Object.hasOwn(pins, path) ? { ...file, sha256: pins[path] } : undefined;
  }

  async *bytes(path: string, onBytes?: (count: number) => void): AsyncIterable<Uint8Array> {
    const file = this.find(path);
    if (!file) throw new Unconvertible(`it has no ${path}`);
    const hash = createHash('sha256');
    for await (const bytes of bytesAt(fileUrl(this.model, path, this.context), this.context)) {
      hash.update(bytes);
      onBytes?.(bytes.length);
      yield bytes;
    }
    const actual = hash.digest('hex');
    if (file.sha256 && actual !== file.sha256) throw wrongHash(path, actual, file.sha256);
    if (!file.sha256 && path.endsWith('.safetensors'))
      this.context.ui.warn(`the hub states no hash for ${path}; its SHA-256 is ${actual}`);
  }

  text(path: string): Promise<string> {
    return textOf(this.bytes(path), path);
  }
}

interface Plan {
  metadata: Metadata;
  shards: { file: string; tensors: Tensor[] }[];
}

/** Reads only the small files and the shards' headers, so that a refusal comes before the weights do. */
async function planConversion(repository: Repository): Promise<Plan> {
  const config = readConfig(await repository.text('config.json'));
  const tokenizer = {
    tokenizer: await repository.text('tokenizer.json'),
    tokenizerConfig: await repository.text('tokenizer_config.json'),
    chatTemplate: repository.find(TEMPLATE_FILE) && (await repository.text(TEMPLATE_FILE)),
  };
  const metadata = {
    ...architectureMetadata(config),
    ...fileMetadata(shortNameOf(repository.model)),
    ...tokenizerMetadata(tokenizer, config),
  };
  const files = repository.find(SINGLE_FILE) ? [SINGLE_FILE] : shardNames(await repository.text(INDEX_FILE));
  const stored: StoredTensor[][] = [];
  for (const file of files) stored.push(await listTensors(repository.bytes(file), file));
  const planned = planTensors(config, stored);
  return { metadata, shards: files.map((file, index) => ({ file, tensors: planned[index] ?? [] })) };
}

async function serialise(metadata: Metadata, tensorCount: number, context: Context): Promise<Uint8Array> {
  const { GGUFValueType: Type, serializeGgufMetadata } = await hubLibraries(context);
  const typed = Object.entries(metadata).map(([key, { type, value }]) => [
    key,
    Array.isArray(value) ? { value, type: Type.ARRAY, subType: Type[type] } : { value, type: Type[type] },
  ]);
  const counts = {
    version: { value: GGUF_VERSION, type: Type.UINT32 },
    tensor_count: { value: BigInt(tensorCount), type: Type.UINT64 },
  };
  // The table of tensors follows with no padding.
  return serializeGgufMetadata({ ...counts, ...Object.fromEntries(typed) }, { alignment: 1 });
}

async function write(
  repository: Repository,
  { metadata, shards }: Plan,
  part: string,
  context: Context,
): Promise<void> {
  const tensors = shards.flatMap((shard) => shard.tensors);
  const header = headerOf(await serialise(metadata, tensors.length, context), tensors);
  const kept = header.length + dataBytes(tensors);
  const total = shards.reduce((sum, { file }) => sum + (repository.find(file)?.size ?? 0), 0);
  await checkRoom(part, kept);
  context.ui.note(
    `downloading ${repository.model.repo} (${inMegabytes(total)}) and converting it to ${CONVERTED_QUANTISATION} ` +
      `(${inMegabytes(kept)}) in ${dirname(part)}`,
  );
  const progress = context.ui.progress(progressBar(0, total));
  let done = 0;
  const advance = (count: number): void => progress.update(progressBar((done += count), total));
  async function* converted(): AsyncIterable<Uint8Array> {
    yield header;
    for (const { file, tensors } of shards) yield* convertShard(repository.bytes(file, advance), file, tensors);
  }
  await appendTo(part, converted()).finally(() => progress.stop());
}

export async function convert(model: HubModel, files: HubFile[], path: string, context: Context): Promise<void> {
  const repository = new Repository(model, files, context);
  try {
    const plan = await planConversion(repository);
    await writeViaPartFile(path, async (part) => {
      // A later command cannot go on from a part, since a shard's hash can only be taken from its first byte.
      await rm(part, { force: true });
      await write(repository, plan, part, context).catch(async (error: unknown) => {
        await rm(part, { force: true });
        throw error;
      });
    });
  } catch (error) {
    if (!(error instanceof Unconvertible)) throw error;
    throw new AgentError('usage', `cannot convert ${model.repo}: ${error.message}`, [
      'name a repository that has this model as GGUF: git agent setup local --model hf:OWNER/REPO',
      ...DOWNLOAD_ALTERNATIVES,
    ]);
  }
}
