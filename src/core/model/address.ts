// Parses a server's URL, and hides the credentials in it.
import { AgentError } from '../errors';

export interface Address {
  /** What `/chat/completions` and `/models` hang from. */
  base: string;
  /** The base without `/v1`, where servers keep their native endpoints. */
  root: string;
  hostname: string;
  /** Goes with every request, as Azure's `?api-version=` must. */
  query: string;
  /** `user:password`, if the URL held them. */
  login?: string;
  /** The parts of the URL that must never be shown. */
  secrets: string[];
}

const CHAT_PATH = /\/chat\/completions$/;
const COMPLETE_BASE = /\/(v\d\w*|deployments)(\/|$)/;
const SECRET_PARAMETER = /([?&][^=&]*(?:key|token|secret|sig|pass|auth)[^=&]*=)([^&#]+)/gi;

/** Also for text that is no valid URL, since that is what an error has to quote. */
export const withoutCredentials = (url: string): string =>
  url.replace(/^(\w+:\/\/)?.*@/s, '$1***@').replace(SECRET_PARAMETER, '$1***');

const percentDecoded = (text: string): string =>
  new URLSearchParams(`v=${text.replace(/[+&]/g, encodeURIComponent)}`).get('v') ?? '';

export function parseAddress(text: string): Address {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw new AgentError('usage', `'${withoutCredentials(text)}' is not an http or https URL`, [
      'agent.url looks like http://127.0.0.1:8080/v1',
    ]);
  }
  const typed = url.pathname.replace(/\/+$/, '');
  const path = CHAT_PATH.test(typed) || COMPLETE_BASE.test(typed) ? typed.replace(CHAT_PATH, '') : `${typed}/v1`;
  const hidden = [
    url.password || url.username,
    ...[...url.search.matchAll(SECRET_PARAMETER)].map(([, , value]) => value ?? ''),
  ];
  return {
    base: url.origin + path,
    root: url.origin + path.replace(/\/v1$/, ''),
    hostname: url.hostname,
    query: url.search,
    login: url.username || url.password ? percentDecoded(`${url.username}:${url.password}`) : undefined,
    secrets: hidden.filter(Boolean).flatMap((secret) => [secret, percentDecoded(secret)]),
  };
}

export const isLoopback = (hostname: string): boolean =>
  /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:7f[\da-f]{2}:[\da-f]+\])$/.test(hostname);
