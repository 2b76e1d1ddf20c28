// Starts node-llama-cpp and loads a model.
import { availableParallelism } from 'node:os';
import { pathToFileURL } from 'node:url';
import { messageOf, ServerUnusable } from '../../../core/errors';
import { SERVER_INSTEAD } from '../../../core/model/catalogue';
import type { Context } from '../../context';
import type { Engine, Llama, Model } from './api';
import { cacheOf } from './cache';
import { ensureExactText } from './exact-text';

export type EngineSettings = Pick<
  Context['settings'],
  'context' | 'effort' | 'maxTokens' | 'speculate' | 'temperature'
>;

export interface EngineContext extends Pick<Context, 'env' | 'importModule' | 'signal'> {
  settings: EngineSettings;
}

export interface LoadedModel {
  engine: Engine;
  llama: Llama;
  model: Model;
  path: string;
}

export interface StartedEngine {
  engine: Engine;
  llama: Llama;
  /** What llama.cpp logged, which says more than the errors that follow. */
  complaints: string[];
}

export async function startEngine(context: EngineContext): Promise<StartedEngine> {
  const complaints: string[] = [];
  try {
    const engine = (await context.importModule(pathToFileURL(cacheOf(context).engineEntry).href)) as Engine;
    const llama = await engine.getLlama({
      build: 'never',
      skipDownload: true,
      progressLogs: false,
      logLevel: 'error',
      logger: (_level, message) => complaints.push(message.trim()),
    });
    // Its default is at least four threads, which crawls on fewer cores.
    llama.maxThreads = Math.min(llama.cpuMathCores, availableParallelism());
    return { engine, llama, complaints };
  } catch (error) {
    throw new ServerUnusable(`the embedded engine does not start on this machine: ${messageOf(error)}`, [
      SERVER_INSTEAD,
    ]);
  }
}

export async function loadModel(
  { engine, llama, complaints }: StartedEngine,
  path: string,
  signal: AbortSignal,
  onLoadProgress?: (fraction: number) => void,
): Promise<LoadedModel> {
  const model = await llama
    .loadModel({ modelPath: path, loadSignal: signal, onLoadProgress })
    .catch((error: unknown) => {
      throw new ServerUnusable(`cannot load ${path}: ${complaints[0] ?? messageOf(error)}`, [
        'for a model that needs little memory: git agent setup local --model small',
      ]);
    });
  ensureExactText(model, path);
  return { engine, llama, path, model };
}
