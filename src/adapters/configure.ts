import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { totalmem } from 'node:os';
import { AgentError } from '../core/errors';
import { hubModelOf, modelForMemory } from '../core/model/catalogue';
import { keysIn } from '../core/model/keys';
import { redactor } from '../core/model/secrets';
import type { Backend, Configure, Inspect } from '../effects/configure';
import type { Context } from './context';
import { committerName } from './git/identity';
import { gitIn } from './git/run';
import { interruptible, openBackend } from './model';
import { cacheOf, modelPath } from './model/embedded/cache';
import { download } from './model/embedded/download';
import { installEngine } from './model/embedded/install';

const NO_SUCH_KEY = 5;

export function createInspect(context: Context): Inspect {
  const { env, signal } = context;
  const redactors = [redactor(keysIn(env), 'real')];
  return {
    ollamaHost: env.OLLAMA_HOST,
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

async function install(name: string, context: Context): Promise<string> {
  const path = modelPath(name, context);
  const hubModel = hubModelOf(name);
  // The model first: a refusal should come before a minute of installing.
  if (hubModel) await download(hubModel, path, context);
  else if (!existsSync(path)) throw new AgentError('usage', `there is no model file ${path}`);
  await installEngine(context);
  return path;
}

export function createConfigure(context: Context): Configure {
  const git = gitIn(context.cwd, context.env);
  // A container may allow less than the machine has.
  const memory = (): number => Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return {
    install: (name) => interruptible(context.signal, () => install(name ?? modelForMemory(memory()), context)),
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
