// Which environment variable holds the API key for which provider.
import type { Environment } from '../settings';
import type { Address } from './address';

interface Provider {
  variable: string;
  origin: string;
  /** The variable with which the provider's own client is sent elsewhere, and takes the key along. */
  urlVariable?: string;
}

const PROVIDERS: readonly Provider[] = [
  { variable: 'OPENAI_API_KEY', origin: 'https://api.openai.com', urlVariable: 'OPENAI_BASE_URL' },
  { variable: 'ANTHROPIC_API_KEY', origin: 'https://api.anthropic.com' },
  { variable: 'GEMINI_API_KEY', origin: 'https://generativelanguage.googleapis.com' },
  { variable: 'OPENROUTER_API_KEY', origin: 'https://openrouter.ai' },
];

/** Every variable that a key is read from. Their values are never shown, and never given to a check. */
export const KEY_VARIABLES: readonly string[] = ['GIT_AGENT_KEY', ...PROVIDERS.map(({ variable }) => variable)];

export const keysIn = (env: Environment): string[] => KEY_VARIABLES.flatMap((name) => env[name]?.trim() || []);

const originOf = (url = ''): string | undefined => (URL.canParse(url) ? new URL(url).origin : undefined);

/** The variable of the provider at this address. A provider's key goes to no other origin. */
export function keyVariableFor({ base }: Pick<Address, 'base'>, env: Environment): string | undefined {
  const origin = originOf(base);
  const owns = (provider: Provider): boolean =>
    origin === provider.origin ||
    (provider.urlVariable !== undefined && origin === originOf(env[provider.urlVariable]));
  const owners = PROVIDERS.filter(owns);
  // OPENAI_BASE_URL may name another provider, whose own key then comes first.
  return (owners.findLast(({ variable }) => env[variable]) ?? owners.at(-1))?.variable;
}
