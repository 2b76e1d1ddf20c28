import { AgentError } from '../core/errors';
import { parseAddress } from '../core/model/address';
import { CATALOGUE, DEFAULT_MODEL } from '../core/model/catalogue';
import { KEY_HINT, modelHints } from '../core/model/explain';
import { ollamaUrl } from '../core/model/ollama';
import { PRESETS } from '../core/model/presets';
import { TRIAL_SETTINGS, type ModelReport } from '../core/model/report';
import type { Can } from '../effects';
import type { Backend, Choice } from '../effects/configure';
import { tryModel } from '../flows/setup/probe';
import { defineCommand, type Call, type Options } from './define';

const TARGETS = ['local', ...PRESETS.keys()];

type Given = Pick<Call<Options>, 'settings' | 'origins'>;
type Fx = Can<'inspect' | 'configure'>;

interface Found {
  report: ModelReport;
  choice: Choice;
}

/** What git config holds was chosen for the previous server; a flag or a variable is meant for this one. */
const givenNow = ({ settings, origins }: Given, key: 'model' | 'keyCommand'): string | undefined =>
  /^(--|GIT_AGENT_)/.test(origins[key]) ? settings[key] : undefined;

async function tryEmbedded({ inspect, configure }: Fx, given: Given): Promise<Found> {
  const model = await configure.install(givenNow(given, 'model'));
  const backend = await inspect.connect({ ...TRIAL_SETTINGS, url: undefined, model });
  await tryModel(backend);
  return { report: await backend.inspect(), choice: { url: undefined, model: undefined } };
}

function urlsOf(fx: Fx, target: string): string[] {
  if (target === 'ollama' && fx.inspect.ollamaHost) return urlsOf(fx, ollamaUrl(fx.inspect.ollamaHost));
  const preset = PRESETS.get(target);
  if (preset) return preset.urls;
  if (!target.includes('://')) throw new AgentError('usage', `setup takes a URL, or one of: ${TARGETS.join(', ')}`);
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

async function tryServer(fx: Fx, given: Given, target: string): Promise<Found> {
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

function warnOfLeftovers({ ui }: Fx, { settings, origins }: Given, { url }: Choice, local: boolean): void {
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

export const setup = defineCommand({
  name: 'setup',
  summary: 'Choose a model: on a server, or downloaded to run here',
  usage: ['', 'local [--model NAME]', 'URL|SERVER [--model NAME]', 'man'],
  description: [
    `SERVER is one of ${[...PRESETS.keys()].join(', ')}. With no argument, setup asks on a terminal.`,
    'Tests a server with one short request, offers its models, and writes agent.url and agent.model to your git config. ' +
      'It never stores a key: that comes from GIT_AGENT_KEY, or from the command given with --key-command, which is stored.',
    'setup local needs no server. It downloads a model and installs the embedded engine in $XDG_CACHE_HOME/git-agent ' +
      '(by default ~/.cache/git-agent), and removes agent.url and agent.model. A download resumes, and its hash is checked. ' +
      `NAME is ${Object.entries(CATALOGUE)
        .map(([name, { size }]) => `${name} (${size})`)
        .join(', ')}, ` +
      `hf:OWNER/REPO, hf:OWNER/REPO/FILE.gguf, hf:OWNER/REPO:QUANT or the path of a .gguf file; the default is ${DEFAULT_MODEL}. ` +
      'A Llama or Granite repository that has only safetensors is converted as it arrives.',
    'setup man links the man pages beside the installed commands, which npm 12 does not do.',
  ],
  arity: [0, 1],
  options: {
    repo: { describe: "Write this repository's git config, not your global one" },
    trial: { describe: 'Download and test, but change no setting' },
  },
  settings: ['model', 'keyCommand', 'timeout', 'context'],
  needs: ['inspect', 'configure'],
  json: '{kind, location, model, models, window, grammar, keySource, saved}',
  examples: [
    ['git agent setup local', 'Download a model, and run it on this machine.'],
    ['git agent setup ollama --model qwen2.5-coder:7b', 'Use a model that Ollama has.'],
    [
      "git agent setup openrouter --key-command 'pass show openrouter'",
      'Use a hosted service, and pick from its models.',
    ],
  ],
  anywhere: true,
  async run(fx, call) {
    const { args, flags } = call;
    const target = args[0] ?? (await fx.ui.choose('Where does the model run? (local downloads one)', TARGETS)) ?? '';
    if (target === 'man') {
      const folder = await fx.configure.linkManPages();
      return { text: `the man pages are in ${folder}\n`, json: { folder } };
    }
    const { report, choice } = target === 'local' ? await tryEmbedded(fx, call) : await tryServer(fx, call, target);
    if (!flags.trial) {
      if (target === 'local') await fx.configure.chooseEmbedded(report.location);
      // An empty value in a repository hides the global one; no value would let it through.
      const unset = flags.repo ? '' : undefined;
      const values = Object.fromEntries(Object.entries(choice).map(([key, value]) => [key, value ?? unset]));
      await fx.configure.save(values, flags.repo ? 'local' : 'global');
      warnOfLeftovers(fx, call, choice, flags.repo);
    }
    const window = report.window ? `, with a window of ${report.window} tokens` : '';
    return {
      text: `${report.model ?? "the server's model"} answers at ${report.location}${window}\n`,
      json: { ...report, saved: !flags.trial },
    };
  },
});
