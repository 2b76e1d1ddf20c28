// What is known about a hosted model from its name, for servers that state no window.
import { listHostedModels } from './hosted-models.static';
import { isLocalKind } from '../../core/model/presets';

export interface HostedModel {
  maker: string;
  /** Only for planning: a catalogue can be out of date, so the server alone refuses a prompt. */
  window: number;
}

/** For a model that is newer than the catalogue, or has no window there. These makers' current chat models have at least this. */
const USUAL_WINDOW = 128_000;
const MAKER_BY_KIND = new Map([
  ['openai', 'openai'],
  ['anthropic', 'anthropic'],
  ['gemini', 'google'],
]);

/** Undefined for a model that is not known to be hosted. */
export function findHostedModel(kind: string, model = ''): HostedModel | undefined {
  if (isLocalKind(kind)) return undefined;
  // Gateways put the maker first, and Gemini puts `models/`.
  const name = model.slice(model.lastIndexOf('/') + 1);
  const listed = listHostedModels().find(({ pattern }) => new RegExp(`^(?:${pattern})`, 'i').test(name));
  const maker = listed?.maker ?? MAKER_BY_KIND.get(kind);
  return maker ? { maker, window: listed?.window ?? USUAL_WINDOW } : undefined;
}
