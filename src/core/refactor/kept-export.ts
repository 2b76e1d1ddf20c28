// Lets a package go on exporting a renamed definition under its old name.
import { AgentError } from '../errors';
import type { Binding, Use } from '../names/facts';
import type { References } from './references';
import { isCode, type Site } from './sites';
import { isIndexFile, moduleWordOf } from './specifiers';

/** The imports by which an `__init__.py` or an index file passes the definition on. */
export function findPackageExports({ ours, name }: References): Set<Binding> {
  const exports = [...ours].filter(({ target, path, scope }) => target && isIndexFile(path) && scope.kind === 'module');
  if (exports.length > 0) return new Set(exports);
  throw new AgentError('usage', `no __init__.py or index file exports ${name} by name`, ['rename it plainly']);
}

/** Whether a place still says the old name: it takes the definition from the package, or only speaks of it. */
export function keepsOldName({ resolver, declarations }: References, exports: Set<Binding>, site: Site): boolean {
  const seen = new Set<Binding>();
  const isKept = (binding: Binding): boolean =>
    exports.has(binding) || (!seen.has(binding) && !!seen.add(binding) && leadsToKept(binding.target));
  function leadsToKept(use: Use | undefined): boolean {
    const found = use && resolver.lookUp(use);
    return found?.kind === 'bindings' && found.bindings.some(isKept);
  }
  if (isCode(site)) return site.use ? leadsToKept(site.use) : site.bindings.some(isKept);
  const [{ site: home }] = declarations;
  return site.path !== home.path && !site.source.before(site.offset).endsWith(`${moduleWordOf(home.path)}.`);
}

/** What the package's own import says in place of the old name; undefined at any other place. */
export function spellKeptImport(exports: Set<Binding>, site: Site, newName: string): string | undefined {
  const binding = site.bindings.find((one) => exports.has(one));
  return binding && `${newName}${site.shorthand ? ':' : ' as'} ${binding.name}`;
}
