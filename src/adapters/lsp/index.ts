// The languages effect: gives each file the installed server for its language.
import { delimiter, isAbsolute } from 'node:path';
import { serverLanguageOf, type ServerLanguage } from '../../core/lsp/servers';
import { spellingIn } from '../../core/text/search-path';
import type { Languages, LanguageServer } from '../../effects/languages';
import type { Context } from '../context';
import type { Repository } from '../git/repository';
import { isWindows } from '../programs';
import { locateServer } from './installed';
import { pathBelow } from './mirror';
import { createServer } from './server';

const ANSWER_SECONDS = 30;

/** A program inside the repository is the project's code, even where the user's PATH leads to it. */
function withoutProjectPrograms(root: string, context: Context): Context {
  const name = spellingIn(context.env, 'PATH', isWindows);
  const folders = context.env[name]?.split(delimiter) ?? [];
  const kept = folders.filter((folder) => isAbsolute(folder) && folder !== root && !pathBelow(root, folder));
  return { ...context, env: { ...context.env, [name]: kept.join(delimiter) } };
}

export function createLanguages(repo: Repository, given: Context, seconds = ANSWER_SECONDS): Languages {
  const servers = new Map<ServerLanguage, LanguageServer | undefined>();
  return {
    serverFor(path) {
      const language = serverLanguageOf(path);
      if (language && !servers.has(language)) {
        const context = given.settings.trustProject ? given : withoutProjectPrograms(repo.root, given);
        const location = locateServer(language, context);
        servers.set(language, location ? createServer(repo, context, { language, location, seconds }) : undefined);
      }
      return language && servers.get(language);
    },
  };
}
