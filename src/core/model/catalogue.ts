import { AgentError } from '../errors';

/** A GGUF file on the Hugging Face hub. */
export interface HubModel {
  repo: string;
  revision: string;
  /** A path in the repository, or a quantisation such as Q4_K_M, which the hub has to look up. */
  file: string;
  sha256?: string;
}

const GIB = 1024 ** 3;

/** All Apache-2.0. A machine reports a little less memory than it was sold with. */
export const CATALOGUE = {
  small: {
    repo: 'Qwen/Qwen2.5-Coder-1.5B-Instruct-GGUF',
    revision: 'f86cb2c1fa58255f8052cc32aeede1b7482d4361',
    file: 'qwen2.5-coder-1.5b-instruct-q4_k_m.gguf',
    sha256: 'cc324af070c2ecbfd324a30884d2f951a7ff756aba85cb811a6ec436933bb046',
  },
  medium: {
    repo: 'unsloth/Qwen3.5-4B-GGUF',
    revision: 'e87f176479d0855a907a41277aca2f8ee7a09523',
    file: 'Qwen3.5-4B-Q4_K_M.gguf',
    sha256: '00fe7986ff5f6b463e62455821146049db6f9313603938a70800d1fb69ef11a4',
  },
  large: {
    repo: 'Qwen/Qwen2.5-Coder-7B-Instruct-GGUF',
    revision: '13fb94bfda8c8cf22497dc57b78f391a9acb426a',
    file: 'qwen2.5-coder-7b-instruct-q4_k_m.gguf',
    sha256: '509287f78cb4d4cf6b3843734733b914b2c158e43e22a7f4bf5e963800894d3c',
  },
} satisfies Record<string, HubModel>;

export function modelForMemory(bytes: number): keyof typeof CATALOGUE {
  if (bytes >= 15 * GIB) return 'large';
  return bytes >= 7 * GIB ? 'medium' : 'small';
}

// No part starts with a dot, so none can climb out of the cache folder.
const PART = String.raw`\w[\w.+-]*`;
const HUB_NAME = new RegExp(`^hf:(${PART}/${PART})(?:/((?:${PART}/)*${PART}\\.gguf)|:(\\w+))?(?:#(${PART}))?$`);
const DEFAULT_QUANTISATION = 'Q4_K_M';

/** Undefined for a name that is not meant for the hub. */
export function hubModelOf(name: string): HubModel | undefined {
  if (Object.hasOwn(CATALOGUE, name)) return CATALOGUE[name as keyof typeof CATALOGUE];
  if (!name.startsWith('hf:')) return undefined;
  const [, repo, file, quantisation = DEFAULT_QUANTISATION, revision = 'main'] = HUB_NAME.exec(name) ?? [];
  if (!repo) throw unknownModel(name);
  return { repo, revision, file: file ?? quantisation };
}

export const isGguf = (name: string): boolean => /\.gguf$/i.test(name);

export const isEmbeddedName = (name: string): boolean =>
  isGguf(name) || name.startsWith('hf:') || Object.hasOwn(CATALOGUE, name);

export const cachedPathOf = ({ repo, revision, file }: HubModel): string =>
  `${repo}/${revision}/${isGguf(file) ? file : `${file}.gguf`}`;

export const fileWithQuantisation = (files: readonly string[], quantisation: string): string | undefined =>
  files.find((file) => !/mmproj/i.test(file) && new RegExp(`[-._]${quantisation}\\.gguf$`, 'i').test(file));

export const unknownModel = (name: string): AgentError =>
  new AgentError('usage', `'${name}' names no model that the embedded engine can run`, [
    `give ${Object.keys(CATALOGUE).join(', ')}, hf:OWNER/REPO/FILE.gguf, hf:OWNER/REPO:Q4_K_M or the path of a .gguf file`,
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
