// Finds and tests the model that `setup` is to choose: on a server, or embedded.
import { AgentError } from '../../core/errors';
import { parseAddress } from '../../core/model/address';
import { KEY_HINT, modelHints } from '../../core/model/explain';
import { ollamaUrl } from '../../core/model/ollama';
import { PRESETS } from '../../core/model/presets';
import { TRIAL_SETTINGS, type ModelReport } from '../../core/model/report';
import type { Origins, Settings } from '../../core/settings';
import type { Can } from '../../effects';
import type { Backend, Choice } from '../../effects/configure';
import { tryModel } from './probe';

export const MODEL_TARGETS = ['local', ...PRESETS.keys()];

type Given = { settings: Settings; origins: Origins };
type Fx = Can<'inspect' | 'configure'>;

interface Found {
  report: ModelReport;
  choice: Choice;
}

/** What git config holds was chosen for the previous server; a flag or a variable is meant for this one. */
const givenNow = ({ settings, origins }: Given, key: 'model' | 'keyCommand'): string | undefined =>
  /^(--|GIT_AGENT_)/.test(origins[key]) ? settings[key] : undefined;

export async function tryEmbedded({ inspect, configure }: Fx, given: Given): Promise<Found> {
  const model = await configure.install(givenNow(given, 'model'));
  const backend = await inspect.connect({ ...TRIAL_SETTINGS, url: undefined, model });
  await tryModel(backend);
  return { report: await backend.inspect(), choice: { url: undefined, model: undefined } };
}

function urlsOf(fx: Fx, target: string): string[] {
  if (target === 'ollama' && fx.inspect.ollamaHost) return urlsOf(fx, ollamaUrl(fx.inspect.ollamaHost));
  const preset = PRESETS.get(target);
  if (preset) return preset.urls;
  if (!target.includes('://'))
    throw new AgentError('usage', `setup takes a URL, or one of: ${MODEL_TARGETS.join(', ')}`);
  if (parseAddress(target).secrets.length === 0) return [target];
  throw new AgentError('usage', 'that URL holds credentials, which setup never stores', [KEY_HINT]);
}

/** The first address that lists models, else the last. */
async function firstAnswering(
  fx: Fx,
  [url, ...others]: string[],
  model?: string,
): Promise<{ url?: string; backend: Backend }> {
  const backend = await fx.inspect.connect({ ...TRIAL_SETTINGS, url, model });
  const isSilent = others.length > 0 && (await backend.inspect()).models.length === 0;
  return isSilent ? firstAnswering(fx, others, model) : { url, backend };
}

async function pickModel({ ui }: Fx, { kind, model, models }: ModelReport): Promise<string | undefined> {
  if (model || models.length < 2) return model;
  const picked = await ui.choose('Which model?', models);
  if (picked || kind === 'mlx') return picked;
  throw new AgentError('usage', 'the server has several models', modelHints(models));
}

export async function tryServer(fx: Fx, given: Given, target: string): Promise<Found> {
  const urls = urlsOf(fx, target);
  const named = urls.includes(given.settings.url ?? '') ? given.settings.model : givenNow(given, 'model');
  const { url, backend } = await firstAnswering(fx, urls, named);
  const keyCommand = givenNow(given, 'keyCommand');
  if (keyCommand && backend.redact(keyCommand) !== keyCommand) {
    throw new AgentError('usage', 'the key command holds the key itself, which setup never stores', [
      'use a command that reads it from a file or a password manager',
    ]);
  }
  const model = await pickModel(fx, await backend.inspect());
  const start = PRESETS.get(target)?.start;
  await tryModel(backend, model).catch((error: unknown) => {
    if (!(error instanceof AgentError && start && error.message.startsWith('cannot reach'))) throw error;
    throw new AgentError('server', error.message, [
      `start it with: ${start}`,
      'or give its address: git agent setup URL',
    ]);
  });
  const report = await backend.inspect(model);
  // llama-server answers to any name, and its model changes with each restart.
  const isFixed = report.kind === 'llama.cpp' && report.models.length < 2;
  return { report, choice: { url, model: isFixed ? named : model, ...(keyCommand && { keyCommand }) } };
}

export function warnOfLeftovers({ ui }: Fx, { settings, origins }: Given, { url }: Choice, local: boolean): void {
  if (!settings.url || settings.url === url) return;
  // A variable outranks git config; the two fall-backs outrank only the embedded model.
  const isVariable = url ? origins.url === 'GIT_AGENT_URL' : /^[A-Z_]+$/.test(origins.url);
  const isRepository = !local && /\.git\/config$/.test(origins.url);
  if (isVariable || isRepository)
    ui.warn(`${origins.url} names another server, and takes precedence until you unset it`);
  for (const key of (['askModel', 'context'] as const).filter((key) => settings[key])) {
    ui.warn(`agent.${key} is still ${settings[key]} (from ${origins[key]})`);
  }
}
