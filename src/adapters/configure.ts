// Implements the inspect and configure effects, over git config and the cache folder.
import { writeFile } from 'node:fs/promises';
import { keysIn } from '../core/model/keys';
import { redactor } from '../core/model/secrets';
import type { Backend, Configure, Inspect } from '../effects/configure';
import type { Context } from './context';
import { committerName } from './git/identity';
import { gitIn } from './git/run';
import { installServer, locateServer } from './lsp/installed';
import { linkManPages } from './man-pages';
import { interruptible, openBackend } from './model';
import { cacheOf } from './model/embedded/cache';
import { installEngine } from './model/embedded/install';

const NO_SUCH_KEY = 5;

export function createInspect(context: Context, isInRepository: boolean): Inspect {
  const { env, signal } = context;
  const redactors = [redactor(keysIn(env), 'real')];
  return {
    ollamaHost: env.OLLAMA_HOST,
    isInRepository,
    locateServer: (language) => locateServer(language, context),
    identity: () => committerName(gitIn(context.cwd, env)),
    redact: (text) => redactors.reduce((hidden, redact) => redact(hidden), text),
    async connect(changes): Promise<Backend> {
      const backend = await interruptible(signal, () =>
        openBackend({ ...context, settings: { ...context.settings, ...changes } }),
      );
      redactors.push(backend.redact);
      return {
        redact: backend.redact,
        inspect: (model) => interruptible(signal, () => backend.inspect(model)),
        complete: (prompt, options) => interruptible(signal, () => backend.complete(prompt, options)),
      };
    },
  };
}

async function install(name: string | undefined, context: Context): Promise<string> {
  // The model first: a refusal should come before a minute of installing.
  const path = await (await import('./model/embedded/download')).obtainModel(name, context);
  await installEngine(context);
  return path;
}

export function createConfigure(context: Context): Configure {
  const git = gitIn(context.cwd, context.env);
  return {
    install: (name) => interruptible(context.signal, () => install(name, context)),
    installServer: (language) => interruptible(context.signal, () => installServer(language, context)),
    async saveWritableFolders(folders) {
      for (const [at, folder] of folders.entries())
        await git(['config', '--local', at === 0 ? '--replace-all' : '--add', '--', 'agent.dir', folder]);
    },
    linkManPages: async () => linkManPages(context),
    chooseEmbedded: (path) => writeFile(cacheOf(context).choice, `${path}\n`),
    async save(choice, scope) {
      for (const [key, value] of Object.entries(choice)) {
        const change =
          value === undefined ? ['--unset-all', `agent.${key}`] : ['--replace-all', '--', `agent.${key}`, value];
        await git(['config', `--${scope}`, ...change], { allow: (code) => code === NO_SUCH_KEY });
      }
    },
  };
}
