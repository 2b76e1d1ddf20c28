// Picks the uses that a change may have broken: those on its new lines, and those of a definition that it altered.
import type { FileDiff } from '../evaluate/gate';
import { sharedLines } from '../text/differences';
import { baseName, folderOf } from '../text/paths';
import { dialectNamed } from './dialects';
import { enclosingScope, type Binding, type FileFacts, type LexicalScope, type Use } from './facts';
import { bindingsInScope } from './resolver';

/** A definition or import of the old text that is gone, or has other parameters. */
export interface Alteration {
  name: string;
  path: string;
  /** Absent where the name is that of a deleted file. */
  binding?: Binding;
  /** What to search other files for. Absent if they cannot use it. */
  word?: string;
}

export interface SuspectUse {
  use: Use;
  isNew: boolean;
  /** The same use before the change, or for a new one, its likes in the old text. */
  earlier: Use[];
  alterations: Alteration[];
}

const CONSTRUCTOR = /^(constructor|__init__|__construct|initialize)$/;
const MOST_LIKES = 3;

const scopeKey = (scope: LexicalScope | undefined, facts: FileFacts): string =>
  !scope
    ? ''
    : scope === facts.exported
      ? 'export'
      : `${scope.kind === 'block' ? '' : (scope.name ?? scope.kind)}<${scopeKey(scope.parent, facts)}`;

const bindingKey = (binding: Binding, facts: FileFacts): string =>
  JSON.stringify([
    binding.name,
    scopeKey(binding.scope, facts),
    binding.parameters,
    binding.isPrototype,
    binding.target?.name,
    binding.target?.receiver?.name,
  ]);

/** The word by which a file is imported. */
export function moduleWord(path: string): string {
  const stem = baseName(path).replace(/\..*/, '');
  return /^(index|__init__|mod|init)$/.test(stem) || path.endsWith('.go') ? baseName(folderOf(path)) : stem;
}

function isShared({ scope, kind, target, path }: Binding, facts: FileFacts): boolean {
  if (scope.kind === 'object') return kind === 'function';
  if (enclosingScope(scope, 'function') && scope.kind !== 'class') return false;
  if (target)
    return scope === facts.exported && (facts.exported !== facts.top || /(__init__\.py|(lib|mod)\.rs)$/.test(path));
  return scope.kind === 'class' || scope.kind === 'module';
}

export function listAlterations(before: FileFacts | undefined, after: FileFacts | undefined): Alteration[] {
  if (!before) return [];
  const { path } = before;
  const left = new Map<string, number>();
  for (const key of after?.bindings.map((binding) => bindingKey(binding, after)) ?? [])
    left.set(key, (left.get(key) ?? 0) + 1);
  const gone = before.bindings.filter((binding) => {
    const key = bindingKey(binding, before);
    const count = left.get(key) ?? 0;
    left.set(key, count - 1);
    return count <= 0;
  });
  const alterations = gone.flatMap((binding): Alteration[] => {
    const name = CONSTRUCTOR.test(binding.name) ? (binding.scope.name ?? '') : binding.name;
    const isPrivate = binding.scope === before.top && before.exported !== before.top;
    // An importer may give an export any name, above all the default one.
    const exportedAs = before.bindings.filter(
      ({ scope, target }) => isPrivate && scope === before.exported && target?.name === name,
    );
    const names = isPrivate ? exportedAs.map((one) => one.name) : isShared(binding, before) ? [name] : [];
    const words = names.map((one) => ({
      name: one,
      path,
      binding,
      word: /^(default|=)$/.test(one) ? moduleWord(path) : one,
    }));
    return [...(names.includes(name) ? [] : [{ name, path, binding }]), ...words];
  });
  return after ? alterations : [{ name: moduleWord(path), path, word: moduleWord(path) }, ...alterations];
}

export type AlterationsByName = ReadonlyMap<string, readonly Alteration[]>;

function alterationsOf(use: Use, facts: FileFacts, byName: AlterationsByName): Alteration[] {
  const imported = use.kind === 'name' ? bindingsInScope(use, dialectNamed(facts.language))?.[0]?.target : undefined;
  const names =
    use.kind === 'module'
      ? [...use.name.split(/[/."<>]/), moduleWord(`${folderOf(use.path)}/index`)]
      : [
          use.name,
          imported?.kind === 'module' ? '=' : imported?.name,
          use.name === 'new' ? use.receiver?.name : undefined,
        ];
  return [...new Set(names)]
    .flatMap((name) => byName.get(name ?? '') ?? [])
    .filter(
      ({ word, path, binding }) => (word !== undefined || path === use.path) && (use.kind !== 'module' || !binding),
    );
}

export const suspectsInUnchanged = (facts: FileFacts, byName: AlterationsByName): SuspectUse[] =>
  facts.uses
    .map((use) => ({ use, isNew: false, earlier: [use], alterations: alterationsOf(use, facts, byName) }))
    .filter(({ alterations }) => alterations.length > 0);

export function suspectsInChanged(
  diff: FileDiff,
  before: FileFacts | undefined,
  after: FileFacts,
  byName: AlterationsByName,
): SuspectUse[] {
  const linesOf = (text = ''): string[] => text.split('\n').map((line) => line.trim());
  const oldLines = new Map(
    sharedLines(linesOf(diff.before), linesOf(diff.after)).map(([old, fresh]) => [fresh + 1, old + 1]),
  );
  const keyOf = ({ kind, name, receiver }: Use): string => `${kind} ${name} ${receiver?.name}`;
  const likes = new Map<string, Use[]>();
  for (const use of before?.uses ?? []) if (!likes.get(keyOf(use))?.push(use)) likes.set(keyOf(use), [use]);
  const isRewritten = (use: Use): boolean => !oldLines.has(use.line);
  return after.uses.flatMap((use) => {
    const alterations = alterationsOf(use, after, byName);
    // The arguments of a call that begins on an old line may be on new ones.
    if (!isRewritten(use) && alterations.length === 0 && !use.call) return [];
    const alike = likes.get(keyOf(use)) ?? [];
    const same = alike.filter(({ line }) => line === oldLines.get(use.line));
    const isNew = !same.some(({ call }) => JSON.stringify(call) === JSON.stringify(use.call));
    if (!isNew && alterations.length === 0) return [];
    const nearest = alike.toSorted((a, b) => Math.abs(a.line - use.line) - Math.abs(b.line - use.line));
    return { use, isNew, earlier: isNew ? nearest.slice(0, MOST_LIKES) : same, alterations };
  });
}
