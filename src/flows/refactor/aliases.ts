// Finds the uses of a definition that go by another name, as after `import a as b`.
import { familyOf } from '../../core/names/dialects';
import type { Binding, Use } from '../../core/names/facts';
import type { References } from '../../core/refactor/references';
import type { Site } from '../../core/refactor/sites';
import { readSites } from './definitions';
import type { RefactorDraft } from './draft';
import { findImporters } from './modules';

export async function findAliasSites(draft: RefactorDraft, references: References): Promise<Site[]> {
  const { start } = draft;
  const { resolver, name, dialect } = references;
  const isOurs = (use: Use | undefined): boolean => {
    const target = use && resolver.resolve(use);
    // `const f = require('./f')`, where the module is the function.
    const whole =
      target?.kind === 'module'
        ? resolver.project.facts(target.paths)[0]?.exported.bindings.get('=')?.[0]?.target
        : undefined;
    return !!target && references.isOurs(whole ? resolver.resolve(whole) : target);
  };
  const words = new Set([name]);
  const searched = new Set<string>();
  const found: Site[] = [];
  async function collect(bindings: readonly Binding[]): Promise<void> {
    const aliases = bindings.filter((one) => one.target && one.name !== one.target.name);
    const areOurs = await start.map(aliases, ({ target }) => isOurs(target));
    for (const { name: word, path } of aliases.filter((_, index) => areOurs[index])) {
      if (word !== 'default' && word !== '=') words.add(word);
      else if (!searched.has(path) && searched.add(path))
        await collect((await findImporters(draft, path, 'js')).flatMap(({ facts }) => facts.bindings));
    }
  }
  const bindingsAt = (sites: readonly Site[]): Binding[] =>
    [...new Set(sites.flatMap(({ facts }) => facts ?? []))].flatMap(({ bindings }) =>
      bindings.filter(({ target }) => words.has(target?.name ?? '')),
    );

  await collect(bindingsAt(references.sites));
  for (const word of words) {
    const sites =
      word === name
        ? references.sites
        : await readSites(draft, await draft.findHolders(word, (path) => familyOf(path) === dialect.family), word);
    const areOurs = await start.map(
      sites,
      ({ use, bindings }) => isOurs(use) || bindings.some(({ target }) => isOurs(target)),
    );
    const own = sites.filter((_, index) => areOurs[index]);
    found.push(...own);
    await collect(bindingsAt(own));
  }
  return found;
}
