// Every setting, and how flags, variables and git config give its value.
import * as z from 'zod/mini';
import { AgentError } from './errors';
import { GATE_NAMES, type GateName } from './evaluate/report';

export const FORMATS = ['auto', 'whole', 'edit', 'lines', 'diff'] as const;

export const SANDBOX_MODES = ['on', 'network', 'off'] as const;

const EFFORTS = ['none', 'low', 'medium', 'high'] as const;

export interface Settings {
  url?: string;
  model?: string;
  askModel?: string;
  keyCommand?: string;
  dir?: string[];
  mask?: string[];
  format: (typeof FORMATS)[number];
  temperature?: number;
  maxTokens?: number;
  context?: number;
  timeout: number;
  retries?: number;
  constrain: boolean;
  check?: string;
  checkSetup?: string;
  checkTimeout: number;
  checkWrites?: string[];
  sandbox: (typeof SANDBOX_MODES)[number];
  branchPrefix: string;
  hooks: boolean;
  jobs: number;
  find: boolean;
  lookups?: number;
  rules?: string[];
  gates: boolean;
  skipGate?: GateName[];
  strict: boolean;
  trustProject: boolean;
  budget: number;
  formatter?: string;
  describe: boolean;
  trailer?: string;
  speculate: boolean;
  keepAlive: number;
  predict: boolean;
  effort?: (typeof EFFORTS)[number];
}

export type SettingKey = keyof Settings;

interface SettingSpec<T> {
  /** Names the value in help; absent for a boolean. */
  value?: string;
  describe: string;
  expects: string;
  schema: z.ZodMiniType<T>;
  repeatable?: true;
  default?: T;
}

const numeric = (schema: z.ZodMiniType<number, number>): z.ZodMiniType<number> =>
  z.pipe(z.pipe(z.string().check(z.regex(/^\s*(\d+\.?\d*|\.\d+)\s*$/)), z.transform(Number)), schema);

// Node's timers overflow past 2^31 milliseconds.
const MAX_SECONDS = 2_000_000;

const text = { expects: 'text', schema: z.string() };
const list = { expects: 'text', schema: z.array(z.string()), repeatable: true } as const;
const count = { value: 'N', expects: 'a whole number from 1', schema: numeric(z.int().check(z.gte(1))) };
const rounds = { value: 'N', expects: 'a whole number from 0', schema: numeric(z.int()) };
const boolean = { expects: 'true or false', schema: z.stringbool() };
const seconds = {
  value: 'SECONDS',
  expects: `a number of seconds above 0, up to ${MAX_SECONDS}`,
  schema: numeric(z.number().check(z.gt(0), z.lte(MAX_SECONDS))),
  default: 600,
};

export const SETTINGS: { [K in SettingKey]-?: SettingSpec<NonNullable<Settings[K]>> } = {
  url: { ...text, value: 'URL', describe: 'Address of an OpenAI-compatible server' },
  model: { ...text, value: 'NAME', describe: 'Name of the model; a server that has only one needs none' },
  askModel: { ...text, value: 'NAME', describe: 'Model for ask; by default agent.model' },
  keyCommand: { ...text, value: 'CMD', describe: 'Shell command that prints the API key' },
  dir: { ...list, value: 'DIR', describe: 'Writable folder, repeatable; by default src if there is one, else .' },
  mask: { ...list, value: 'GLOB', describe: 'Writable file pattern, repeatable; by default every file' },
  format: {
    value: 'FORMAT',
    describe: `Reply format to ask for: ${FORMATS.join(', ')}`,
    expects: `one of ${FORMATS.join(', ')}`,
    schema: z.enum(FORMATS),
    default: 'auto',
  },
  temperature: {
    value: 'T',
    describe: "Sampling temperature; by default low for a local model, and else the server's",
    expects: 'a number from 0',
    schema: numeric(z.number()),
  },
  maxTokens: { ...count, describe: 'Output cap; by default sized from the job and the window' },
  context: { ...count, describe: "The model's window in tokens; a request otherwise asks the server" },
  timeout: { ...seconds, describe: 'How long the model may stay silent' },
  retries: {
    ...rounds,
    describe:
      'Repair rounds after an unusable reply or a failed check; by default 2, or 1 where a slow model writes a change',
  },
  constrain: {
    ...boolean,
    describe: 'Hold the reply to a grammar where the server can; --no-constrain does not',
    default: true,
  },
  check: { ...text, value: 'CMD', describe: 'Shell command that tests the code; --no-check sets agent.check aside' },
  checkSetup: { ...text, value: 'CMD', describe: 'Shell command that prepares the checkout for the check' },
  checkTimeout: { ...seconds, describe: 'Time limit of the check, and of its set-up' },
  budget: { ...seconds, describe: 'How long fix may search' },
  checkWrites: { ...list, value: 'DIR', describe: 'Further folder that the check may write, repeatable' },
  sandbox: {
    value: 'MODE',
    describe: 'Confine the check: on, network (confined, with the network) or off',
    expects: `one of ${SANDBOX_MODES.join(', ')}`,
    schema: z.enum(SANDBOX_MODES),
    default: 'on',
  },
  branchPrefix: { ...text, value: 'TEXT', describe: 'Put before the timestamp in branch names', default: '' },
  hooks: { ...boolean, describe: 'Run the commit-msg hook', default: false },
  jobs: { ...count, describe: 'Requests at a time', default: 4 },
  find: { ...boolean, describe: 'Find the files and parts to send, from the instruction', default: false },
  lookups: {
    ...rounds,
    describe: 'How often the model may ask to see more; by default 3, or 10 for a fast model with a large window',
  },
  rules: { ...list, value: 'FILE', describe: 'Project rules to send in place of AGENTS.md, repeatable; or none' },
  gates: { ...boolean, describe: 'Judge each change by the gates; --no-gates skips them all', default: true },
  skipGate: {
    value: 'GATE',
    describe: `Skip one gate, repeatable: ${GATE_NAMES.join(', ')}`,
    expects: `one of ${GATE_NAMES.join(', ')}`,
    schema: z.array(z.enum(GATE_NAMES)),
    repeatable: true,
  },
  strict: { ...boolean, describe: 'Treat doubts as findings', default: false },
  trustProject: {
    ...boolean,
    describe: "Allow language servers that run the project's code, as build scripts do",
    default: false,
  },
  formatter: { ...text, value: 'CMD', describe: 'Shell command that formats the changed files, given as {}' },
  describe: { ...boolean, describe: 'Let the model write the commit message from the diff', default: false },
  trailer: { ...text, value: 'TEXT', describe: 'Trailer for take --commit, with {model} filled in' },
  speculate: {
    ...boolean,
    describe: 'Let the embedded engine draft its reply from the text shown; --no-speculate does not',
    default: true,
  },
  keepAlive: {
    value: 'SECONDS',
    describe: 'How long the embedded model stays loaded after a command; 0 loads it for each',
    expects: `a whole number of seconds from 0 to ${MAX_SECONDS}`,
    schema: numeric(z.int().check(z.lte(MAX_SECONDS))),
    default: 300,
  },
  predict: { ...boolean, describe: 'Send the text shown as a prediction, which some providers bill', default: false },
  effort: {
    value: 'LEVEL',
    describe: `How much a reasoning model thinks: ${EFFORTS.join(', ')}; by default the server's choice`,
    expects: `one of ${EFFORTS.join(', ')}`,
    schema: z.enum(EFFORTS),
  },
};

export const SETTING_KEYS = Object.keys(SETTINGS) as SettingKey[];

export const flagOf = (key: string): string => key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
export const variableOf = (key: SettingKey): string => `GIT_AGENT_${flagOf(key).replaceAll('-', '_').toUpperCase()}`;

/** One line of `git config`. The key is as git prints it, with section and name in lower case. */
export interface ConfigEntry {
  key: string;
  value: string;
  origin: string;
}

export type Environment = Readonly<Record<string, string | undefined>>;

export interface SettingSources {
  flags: Partial<Record<SettingKey, string[]>>;
  env: Environment;
  config: readonly ConfigEntry[];
}

/** Where each setting came from: a flag, a variable, a config file, or `default`. */
export type Origins = Record<SettingKey, string>;

interface Found {
  values: string[];
  origin: string;
}

const URL_FALLBACKS = ['LLM_CODE_LOCALHOST_API', 'OPENAI_BASE_URL'];

function find(key: SettingKey, { flags, env, config }: SettingSources): Found | undefined {
  const variable = (name: string): Found | undefined => (env[name] ? { values: [env[name]], origin: name } : undefined);
  const flagged = flags[key] && { values: flags[key], origin: `--${flagOf(key)}` };
  const entries = config.filter((entry) => entry.key === `agent.${key.toLowerCase()}`);
  const last = entries.at(-1);
  const configured = last && { values: entries.map((entry) => entry.value), origin: last.origin };
  const fallback = key === 'url' ? URL_FALLBACKS.map(variable).find(Boolean) : undefined;
  return flagged ?? variable(variableOf(key)) ?? configured ?? fallback;
}

function valueOf(key: SettingKey, found: Found | undefined): unknown {
  const spec: SettingSpec<unknown> = SETTINGS[key];
  const last = found?.values.at(-1);
  // An empty value unsets what a weaker source set, as `--no-check` does.
  if (!found || !last) return spec.default;
  const parsed = spec.schema.safeParse(spec.repeatable ? found.values.filter(Boolean) : last);
  if (parsed.success) return parsed.data;
  throw new AgentError('usage', `agent.${key} must be ${spec.expects}, not '${last}' (from ${found.origin})`);
}

/** Flag, then environment, then git config, then default. */
export function resolveSettings(sources: SettingSources): { settings: Settings; origins: Origins } {
  const found = SETTING_KEYS.map((key) => [key, find(key, sources)] as const);
  return {
    settings: Object.fromEntries(found.map(([key, hit]) => [key, valueOf(key, hit)])) as unknown as Settings,
    origins: Object.fromEntries(found.map(([key, hit]) => [key, hit?.origin ?? 'default'])) as Origins,
  };
}
