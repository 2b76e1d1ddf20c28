// `setup languages`: installs the language servers that come from npm, and reports on all of them.
import { AgentError } from '../../core/errors';
import { INSTALLABLE_LANGUAGES, SERVER_LANGUAGES, SERVERS, type ServerLanguage } from '../../core/lsp/servers';
import { asLines, table } from '../../core/text/wording';
import type { Can } from '../../effects';

export interface ServerStatus {
  language: ServerLanguage;
  server: string;
  location: string | null;
}

const SERVED_WITH = new Map([
  ['javascript', 'typescript'],
  ['c++', 'c'],
  ['cpp', 'c'],
]);

function parseLanguage(word: string): ServerLanguage {
  const name = word.toLowerCase();
  const language = SERVER_LANGUAGES.find((known) => known === (SERVED_WITH.get(name) ?? name));
  if (language) return language;
  throw new AgentError('usage', `there is no language server for '${word}'`, [
    `choose from: ${SERVER_LANGUAGES.join(', ')}`,
  ]);
}

export async function setUpLanguages(
  { inspect, configure }: Can<'inspect' | 'configure'>,
  words: readonly string[],
): Promise<ServerStatus[]> {
  const wanted = words.length > 0 ? words.map(parseLanguage) : INSTALLABLE_LANGUAGES;
  const absent = wanted.find((language) => !SERVERS[language].packages && !inspect.locateServer(language));
  if (absent) {
    throw new AgentError('usage', `setup installs servers only for ${INSTALLABLE_LANGUAGES.join(' and ')}`, [
      `for ${absent}, install ${SERVERS[absent].name} and put it on PATH`,
    ]);
  }
  for (const language of wanted) await configure.installServer(language);
  return SERVER_LANGUAGES.map((language) => ({
    language,
    server: SERVERS[language].name,
    location: inspect.locateServer(language) ?? null,
  }));
}

export const formatServers = (servers: readonly ServerStatus[]): string =>
  asLines(
    table(
      servers.map(({ language, server, location }) => [
        language,
        server,
        location ?? (SERVERS[language].packages ? 'not installed' : 'not on PATH'),
      ]),
    ),
  );
