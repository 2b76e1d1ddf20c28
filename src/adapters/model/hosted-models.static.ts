// The names and windows of hosted models, from Pydantic's catalogue. The build runs this file and bundles only the result.
import { findProvider, type MatchLogic } from '@pydantic/genai-prices';
import { literalPattern } from '../../core/text/patterns';

/** Makers of closed models, which have the same window through any gateway. */
const MAKERS = ['openai', 'anthropic', 'google', 'x-ai'];
/** Open weights run anywhere, with whatever window their server was given. */
const OPEN_WEIGHTS = /gpt-oss|gemma|llama|qwen/i;

/** The catalogue's rule for a model's names, as a regular expression to be tried at the start of a name. */
function patternOf(rule: MatchLogic): string {
  if ('or' in rule) return `(?:${rule.or.map(patternOf).join('|')})`;
  if ('and' in rule) return rule.and.map((part) => `(?=${patternOf(part)})`).join('');
  if ('equals' in rule) return `${literalPattern(rule.equals)}$`;
  if ('starts_with' in rule) return literalPattern(rule.starts_with);
  if ('ends_with' in rule) return `.*${literalPattern(rule.ends_with)}$`;
  return 'contains' in rule ? `.*${literalPattern(rule.contains)}` : `.*(?:${rule.regex})`;
}

export const listHostedModels = (): { maker: string; pattern: string; window?: number }[] =>
  MAKERS.flatMap((maker) =>
    (findProvider({ providerId: maker })?.models ?? [])
      .filter(({ id }) => !OPEN_WEIGHTS.test(id))
      .map(({ match, context_window: window }) => ({ maker, pattern: patternOf(match), window })),
  );
