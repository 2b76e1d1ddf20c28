// The models that the embedded engine knows by name, where they are kept, and the engine's npm packages.
import { AgentError } from '../errors';

/** A model on the Hugging Face hub. */
export interface HubModel {
  repo: string;
  revision: string;
  /** A path in the repository, or a quantisation such as Q4_K_M, which the hub has to look up. Unset, any will do. */
  file?: string;
  /** The SHA-256 of each file that may be used. Unset, a file is held to the hash that the hub states. */
  pins?: Record<string, string>;
}

interface ListedModel extends HubModel {
  /** How much is downloaded. */
  size: string;
  /** These very files have been downloaded and run. */
  isTried?: boolean;
}

/** What is looked for in a repository of GGUF files, if the name does not say. */
export const DEFAULT_QUANTISATION = 'Q4_K_M';
/** What safetensors are converted to. */
export const CONVERTED_QUANTISATION = 'Q4_0';

const pinned = (file: string, sha256: string): Pick<HubModel, 'file' | 'pins'> => ({ file, pins: { [file]: sha256 } });

/** The models that have a short name. All are Apache-2.0. */
export const CATALOGUE = {
  granite: {
    repo: 'ibm-granite/granite-3.3-2b-instruct-GGUF',
    revision: '7cdf86ccd1f1bb3491c9b7017b033f2e51367397',
    size: '1.5 GB',
    ...pinned('granite-3.3-2b-instruct-Q4_0.gguf', 'd5da3f5bb5a6ae442f830bdde0df4fcccb7e8bd395dc9ee5d28e704db4065592'),
  },
  'granite-safetensors': {
    repo: 'ibm-granite/granite-3.3-2b-instruct',
    revision: '707f574c62054322f6b5b04b6d075f0a8f05e0f0',
    size: '5.1 GB',
    isTried: true,
    pins: {
      'config.json': '9202d328d8368958aab7dad89a8e6aa35c250b3a2eedd2d8850ee0bcceca65f6',
      'tokenizer.json': '91168e938f05796aa6dcca7e485e4b30ab52785320c7a6391ecef86e6c84681e',
      'tokenizer_config.json': 'f65a6a5a911424c85f157c40cfbdf06e025814c755480ba2e998d7fba1178664',
      'model.safetensors.index.json': '32ea3f438335d51c8e630a83898ceb23bdffd34291a0eade07474211928fa243',
      'model-00001-of-00002.safetensors': '12880d33c0ad4726af5cf8c07406905f9b496253c58ee46f52be8bde8ccf2254',
      'model-00002-of-00002.safetensors': 'a8757c5bf7627933e7fddbd9bab0533491b4dc0962820e0617f356ca1a379ffa',
    },
  },
  small: {
    repo: 'Qwen/Qwen2.5-Coder-1.5B-Instruct-GGUF',
    revision: 'f86cb2c1fa58255f8052cc32aeede1b7482d4361',
    size: '1.1 GB',
    ...pinned(
      'qwen2.5-coder-1.5b-instruct-q4_k_m.gguf',
      'cc324af070c2ecbfd324a30884d2f951a7ff756aba85cb811a6ec436933bb046',
    ),
  },
  medium: {
    repo: 'unsloth/Qwen3.5-4B-GGUF',
    revision: 'e87f176479d0855a907a41277aca2f8ee7a09523',
    size: '2.7 GB',
    ...pinned('Qwen3.5-4B-Q4_K_M.gguf', '00fe7986ff5f6b463e62455821146049db6f9313603938a70800d1fb69ef11a4'),
  },
  large: {
    repo: 'Qwen/Qwen2.5-Coder-7B-Instruct-GGUF',
    revision: '13fb94bfda8c8cf22497dc57b78f391a9acb426a',
    size: '4.7 GB',
    ...pinned(
      'qwen2.5-coder-7b-instruct-q4_k_m.gguf',
      '509287f78cb4d4cf6b3843734733b914b2c158e43e22a7f4bf5e963800894d3c',
    ),
  },
} satisfies Record<string, ListedModel>;

export type ListedName = keyof typeof CATALOGUE;

/** No other model that has been measured does better, and it runs on a laptop's processor. */
export const DEFAULT_MODEL: ListedName = 'granite';
/** The same model, for a mirror that has no GGUF files. */
export const FALLBACK_MODEL: ListedName = 'granite-safetensors';

const PREFERENCE: ListedName[] = ['large', 'medium', DEFAULT_MODEL, FALLBACK_MODEL, 'small'];

/** With no name given, setup keeps to a listed model that is there already, rather than download another. */
export const defaultModel = (isDownloaded: (name: ListedName) => boolean): ListedName =>
  PREFERENCE.find(isDownloaded) ?? DEFAULT_MODEL;

// No part starts with a dot, so none can climb out of the cache folder.
const PART = String.raw`\w[\w.+-]*`;
const HUB_NAME = new RegExp(`^hf:(${PART}/${PART})(?:/((?:${PART}/)*${PART}\\.gguf)|:(\\w+))?(?:#(${PART}))?$`);

/** Undefined for a name that is not meant for the hub. */
export function hubModelOf(name: string): HubModel | undefined {
  if (Object.hasOwn(CATALOGUE, name)) return CATALOGUE[name as ListedName];
  if (!name.startsWith('hf:')) return undefined;
  const [, repo, file, quantisation, revision = 'main'] = HUB_NAME.exec(name) ?? [];
  if (!repo) throw unknownModel(name);
  return { repo, revision, file: file ?? quantisation };
}

export const isGguf = (name: string): boolean => /\.gguf$/i.test(name);

export const isEmbeddedName = (name: string): boolean =>
  isGguf(name) || name.startsWith('hf:') || Object.hasOwn(CATALOGUE, name);

export const mayConvert = ({ file }: HubModel): boolean => !file || file.toUpperCase() === CONVERTED_QUANTISATION;

/** Where a downloaded GGUF file is kept, within the folder of models. */
export const downloadedPathOf = ({ repo, revision, file = DEFAULT_QUANTISATION }: HubModel): string =>
  `${repo}/${revision}/${isGguf(file) ? file : `${file}.gguf`}`;

export const shortNameOf = ({ repo }: HubModel): string => repo.slice(repo.indexOf('/') + 1);

/** Where a converted model is kept. Its file's name is the name that proposals record. */
export const convertedPathOf = (model: HubModel): string =>
  `${model.repo}/${model.revision}/converted/${shortNameOf(model)}-${CONVERTED_QUANTISATION}.gguf`;

export const fileWithQuantisation = (files: readonly string[], quantisation: string): string | undefined =>
  files.find((file) => !/mmproj/i.test(file) && new RegExp(`[-._]${quantisation}\\.gguf$`, 'i').test(file));

export const unknownModel = (name: string): AgentError =>
  new AgentError('usage', `'${name}' names no model that the embedded engine can run`, [
    `give ${Object.keys(CATALOGUE).join(', ')}, hf:OWNER/REPO, hf:OWNER/REPO/FILE.gguf, hf:OWNER/REPO:Q4_K_M or the path of a .gguf file`,
    "if it is a server's model, set agent.url too: git agent setup URL",
  ]);

export const ENGINE_VERSION = '3.21.1';

// Vulkan drives NVIDIA, AMD and Intel cards at an eighth of the size of the CUDA builds.
const ENGINE_BUILDS: Record<string, string[] | undefined> = {
  'linux x64': ['linux-x64', 'linux-x64-vulkan'],
  'linux arm64': ['linux-arm64'],
  'linux arm': ['linux-armv7l'],
  'linux riscv64': ['linux-riscv64'],
  'darwin arm64': ['mac-arm64-metal'],
  'darwin x64': ['mac-x64'],
  'win32 x64': ['win-x64', 'win-x64-vulkan'],
  'win32 arm64': ['win-arm64'],
};

/** The npm packages that make the engine on a platform. */
export function enginePackages(platform: string, architecture: string): string[] {
  const builds = ENGINE_BUILDS[`${platform} ${architecture}`];
  if (!builds) {
    throw new AgentError('usage', `the embedded engine has no build for ${platform} on ${architecture}`, [
      SERVER_INSTEAD,
    ]);
  }
  return ['node-llama-cpp', ...builds.map((build) => `@node-llama-cpp/${build}`)].map(
    (name) => `${name}@${ENGINE_VERSION}`,
  );
}

export const SERVER_INSTEAD = 'or use a server: git agent setup ollama (or llama.cpp, lmstudio, openai, ..., or a URL)';
