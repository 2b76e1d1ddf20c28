// Obtains a named model: from the cache, by download or by conversion.
import { existsSync } from 'node:fs';
import { AgentError } from '../../../core/errors';
import { INDEX_FILE, SINGLE_FILE } from '../../../core/gguf/safetensors';
import {
  CATALOGUE,
  CONVERTED_QUANTISATION,
  DEFAULT_QUANTISATION,
  defaultModel,
  FALLBACK_MODEL,
  fileWithQuantisation,
  type HubModel,
  hubModelOf,
  isGguf,
  mayConvert,
} from '../../../core/model/catalogue';
import type { Context } from '../../context';
import { convertedPath, downloadedPath, modelPath } from './cache';
import { convert } from './convert';
import { downloadGguf } from './download-gguf';
import { listRepository } from './hub';
import { DownloadFailure } from './transfer';

const FALLBACK_HINT =
  `if the hub or mirror has no GGUF files, convert Granite 3.3 2B from a ${CATALOGUE[FALLBACK_MODEL].size} ` +
  `download: git agent setup local --model ${FALLBACK_MODEL}`;

/** Downloads the GGUF file that the name means, or converts a repository that has none. */
async function download(model: HubModel, context: Context): Promise<void> {
  const { repo, revision, file = DEFAULT_QUANTISATION } = model;
  if (isGguf(file)) return downloadGguf(model, file, downloadedPath(model, context), context);

  const files = await listRepository(model, context);
  const ggufs = files.map(({ path }) => path).filter(isGguf);
  const found = fileWithQuantisation(ggufs, file);
  if (found) return downloadGguf(model, found, downloadedPath(model, context), context);

  const refusal = (hint: string): AgentError => new AgentError('usage', `${repo} has no single ${file} file`, [hint]);
  if (ggufs.length > 0) throw refusal(`name one as hf:${repo}/FILE; it has ${ggufs.join(', ')}`);
  if (!files.some(({ path }) => path === SINGLE_FILE || path === INDEX_FILE))
    throw refusal(`choose a repository of .gguf files, or one with ${SINGLE_FILE}`);
  if (mayConvert(model)) return convert(model, files, convertedPath(model, context), context);
  const name = revision === 'main' ? `hf:${repo}` : `hf:${repo}#${revision}`;
  throw refusal(`to convert its safetensors to ${CONVERTED_QUANTISATION}: git agent setup local --model ${name}`);
}

/** The file of a named model, or of the default one. It is downloaded if it is not there yet. */
export async function obtainModel(named: string | undefined, context: Context): Promise<string> {
  const name = named ?? defaultModel((listed) => existsSync(modelPath(listed, context)));
  const path = modelPath(name, context);
  if (existsSync(path)) return path;
  const model = hubModelOf(name);
  if (!model) throw new AgentError('usage', `there is no model file ${path}`);
  try {
    await download(model, context);
  } catch (error) {
    const hasFallback = error instanceof DownloadFailure && model.pins && name !== FALLBACK_MODEL;
    throw hasFallback ? new AgentError(error.kind, error.message, error.hints.toSpliced(1, 0, FALLBACK_HINT)) : error;
  }
  return modelPath(name, context);
}
