// Builds the effects that a command lists, each from its adapter.
import type { Context } from '../adapters/context';
import type { Location, Repository } from '../adapters/git/repository';
import { AgentError } from '../core/errors';
import type { Can, EffectName, Effects } from '../effects';
import type { Shell } from '../effects/ui';

export interface Wiring {
  context: Context;
  location: Location;
  session: string | undefined;
  shell: Shell;
}

/** Outside a repository, an effect that needs one fails when it is first used. */
function inRepository<T extends object>({ repository }: Location, make: (repo: Repository) => T): T {
  if (!(repository instanceof AgentError)) return make(repository);
  const refuse = (_: T, name: string | symbol): undefined => {
    if (name === 'then') return undefined;
    throw repository;
  };
  return new Proxy({} as T, { get: refuse });
}

const repositoryIfAny = ({ repository }: Location): Repository | undefined =>
  repository instanceof AgentError ? undefined : repository;

// Each adapter is loaded only by the commands that need it.
const MAKERS: { [K in EffectName]: (wiring: Wiring) => Promise<Effects[K]> } = {
  async read({ location, context }) {
    const [{ createFiles }, { createHistory }] = await Promise.all([
      import('../adapters/git/files'),
      import('../adapters/git/history'),
    ]);
    return inRepository(location, (repo) => ({ ...createFiles(repo, context), ...createHistory(repo, context) }));
  },
  async diff({ location, context }) {
    const { createDiff } = await import('../adapters/git/diff');
    return inRepository(location, (repo) => createDiff(repo, context));
  },
  search: async ({ location }) => inRepository(location, (await import('../adapters/git/search')).createSearch),
  syntax: async ({ context }) => (await import('../adapters/syntax')).installedSyntax(context),
  async input({ location, context }) {
    const { createInput } = await import('../adapters/input');
    return createInput(repositoryIfAny(location), context);
  },
  async state({ location, session }) {
    const { createState } = await import('../adapters/store/session');
    return inRepository(location, (repo) => createState(repo, session));
  },
  async template({ location, context }) {
    const { createTemplate } = await import('../adapters/templates');
    return createTemplate(repositoryIfAny(location), context);
  },
  post: async ({ context }) => (await import('../adapters/model')).createPost(context),
  async replies({ location, context }) {
    const { createReplies } = await import('../adapters/store/replies');
    return inRepository(location, (repo) => createReplies(repo, context));
  },
  async journal({ location, context }) {
    const { createJournal } = await import('../adapters/store/journal');
    return inRepository(location, (repo) => createJournal(repo, context));
  },
  async save({ location, context }) {
    const { createSave } = await import('../adapters/git/save');
    return inRepository(location, (repo) => createSave(repo, context));
  },
  async worktree({ location, context }) {
    const { createWorktree } = await import('../adapters/worktree');
    return inRepository(location, (repo) => createWorktree(repo, context));
  },
  async verify({ location, context }) {
    const { createVerify } = await import('../adapters/check/verify');
    return inRepository(location, (repo) => createVerify(repo, context));
  },
  embedded: async ({ context }) => ({
    chosen: async () => (await import('../adapters/model/embedded/cache')).chosenModel(context),
  }),
  async languages({ location, context }) {
    const { createLanguages } = await import('../adapters/lsp');
    return inRepository(location, (repo) => createLanguages(repo, context));
  },
  async inspect({ location, context }) {
    const { createInspect } = await import('../adapters/configure');
    return createInspect(context, repositoryIfAny(location) !== undefined);
  },
  configure: async ({ context }) => (await import('../adapters/configure')).createConfigure(context),
  shell: async ({ shell }) => shell,
};

/** Holds only what `needs` lists, so that not even a cast finds more. */
export async function effectsFor<K extends EffectName>(needs: readonly K[], wiring: Wiring): Promise<Can<K>> {
  const made = await Promise.all(needs.map(async (name) => [name, await MAKERS[name](wiring)] as const));
  return { ...Object.fromEntries(made), ui: wiring.context.ui } as Can<K>;
}
