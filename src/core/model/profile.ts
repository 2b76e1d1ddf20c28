// Identifies a server, its models and their windows from its answers to the probes.
import * as z from 'zod/mini';
import { lenient } from './json';
import { reasoningOf, thinksOnlyWithoutSystem, type Reasoning } from './window';

/** What is known about a server before the first request. */
export interface Profile {
  /** A preset's name, or `generic`. */
  kind: string;
  models: string[];
  /** The window in use, by model. */
  windows: Map<string, number>;
  /** For a server that runs one model, under any name. */
  window?: number;
  reasoning?: Reasoning;
  thinksOnlyWithoutSystem?: boolean;
  /** llama-server in router mode, which describes a model only when it is named. */
  isRouter?: boolean;
  /** The largest window of each model that the server would load on first use. */
  unloaded?: Map<string, number>;
}

/** The parsed answers to the probes; any may be missing or junk. */
export interface Probes {
  hosted?: string;
  /** The Server header. */
  software?: string;
  models?: unknown;
  llamaProps?: unknown;
  ollamaLoaded?: unknown;
}

const size = lenient(z.int().check(z.gte(1)));
const modelList = z.object({
  data: z.array(
    z.object({
      id: z.string(),
      owned_by: lenient(z.string()),
      created: lenient(z.number()),
      created_at: lenient(z.string()),
      type: lenient(z.string()),
      max_input_tokens: size,
      max_model_len: size,
      context_length: size,
      meta: lenient(z.object({ n_ctx: size })),
    }),
  ),
});
const llamaProps = z.object({
  default_generation_settings: z.object({ n_ctx: size }),
  chat_template: lenient(z.string()),
  role: lenient(z.string()),
});
const ollamaLoaded = z.object({ models: z.array(z.object({ name: z.string(), context_length: size })) });
const ollamaShown = z.object({
  model_info: z.record(z.string(), z.unknown()),
  capabilities: lenient(z.array(z.string())),
});

const KIND_BY_OWNER = new Map([
  ['llamacpp', 'llama.cpp'],
  ['vllm', 'vllm'],
  ['organization_owner', 'lmstudio'],
]);

const knownWindows = (pairs: (readonly [string, number | undefined])[]): Map<string, number> =>
  new Map(pairs.flatMap(([name, window]) => (window ? [[name, window] as const] : [])));

/** What llama-server's /props says. */
export function readLlamaProps(answer: unknown): Partial<Profile> {
  const props = llamaProps.safeParse(answer).data;
  return {
    isRouter: props?.role === 'router',
    window: props?.default_generation_settings.n_ctx,
    reasoning: props?.chat_template === undefined ? undefined : reasoningOf(props.chat_template),
    thinksOnlyWithoutSystem: thinksOnlyWithoutSystem(props?.chat_template ?? ''),
  };
}

export function profileOf(probes: Probes): Profile {
  const listed = modelList.safeParse(probes.models).data?.data ?? [];
  const props = llamaProps.safeParse(probes.llamaProps).data;
  const loaded = ollamaLoaded.safeParse(probes.ollamaLoaded).data?.models;
  const isMlx =
    probes.software?.startsWith('BaseHTTP') && listed.every((model) => !model.owned_by && model.created !== undefined);
  const isAnthropic = listed[0]?.type === 'model' && listed[0].created_at !== undefined;
  const owner = KIND_BY_OWNER.get(listed[0]?.owned_by ?? '');
  return {
    kind:
      probes.hosted ??
      (props && 'llama.cpp') ??
      owner ??
      (loaded && 'ollama') ??
      (isMlx ? 'mlx' : isAnthropic ? 'anthropic' : 'generic'),
    models: listed.map(({ id }) => id),
    windows: knownWindows([
      ...listed.map(
        (model) =>
          [
            model.id,
            model.meta?.n_ctx ?? model.max_model_len ?? model.context_length ?? model.max_input_tokens,
          ] as const,
      ),
      ...(loaded ?? []).map((model) => [model.name, model.context_length] as const),
    ]),
    ...readLlamaProps(probes.llamaProps),
  };
}

export interface OllamaModel {
  /** The largest window that the model supports. */
  ceiling: number;
  reasoning?: Reasoning;
}

export function ollamaModelOf(answer: unknown): OllamaModel | undefined {
  const { model_info = {}, capabilities } = ollamaShown.safeParse(answer).data ?? {};
  const ceiling = size.parse(Object.entries(model_info).find(([key]) => /^[^.]+\.context_length$/.test(key))?.[1]);
  const reasoning = capabilities && (capabilities.includes('thinking') ? 'switchable' : 'never');
  return ceiling ? { ceiling, reasoning } : undefined;
}

/** mlx_lm lists what is on disk, and would load any name that it is sent in place of its own model. */
export const serverDefaultModel = ({ kind, models }: Profile): string | undefined =>
  kind !== 'mlx' && models.length === 1 ? models[0] : undefined;

export const windowOf = ({ window, windows }: Profile, model = ''): number | undefined =>
  window ?? windows.get(model) ?? windows.get(`${model}:latest`);

/** A grammar holds from the first token, so it would garble a model that cannot stop thinking. */
export const takesGrammar = ({ kind, reasoning }: Profile): boolean =>
  kind === 'vllm' || (kind === 'llama.cpp' && reasoning !== 'always');
