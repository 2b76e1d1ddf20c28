// What changes in a module when definitions leave it: its exports, its imports, and what it must take back.
import { AgentError } from '../errors';
import { showPath } from '../text/quoting';
import { listExportedNames, removeExports } from './exports';
import { isCommonJs } from './import-style';
import { removeImports } from './imports';
import { isInAny, isPython, listTopUses, boundVariableOf, type Module, type Statement } from './layout';
import { wholeLines } from './lists';
import { isOnlyType, listTopImports } from './needs';
import { listModuleUses, locateImport, type Relocation } from './relocation';
import type { ThoroughResolver } from './resolver';
import { selectStatements, type MovedDefinitions } from './selection';
import { covers, replaceExtent, type TextEdit } from './source';
import { isIndexFile } from './specifiers';

export interface Departure extends MovedDefinitions {
  /** Each moved name, with each name that importers know it by. */
  exported: { local: string; name: string }[];
  /** The names in `__all__`, or in a list of exports. */
  listed: string[];
  usedByMoved: Set<string>;
  /** Moved names that the module still needs. */
  kept: string[];
  /** The imports that it has no more use for. */
  spare: string[];
}

/** What a package's `__init__.py` imports or lists is its interface, whether it uses that or not. */
const isPackageFile = (module: Module): boolean => isPython(module) && isIndexFile(module.source.path);

export function planDeparture(from: Module, wanted: readonly string[]): Departure {
  const selection = selectStatements(from, wanted);
  const { statements, names, isEverything } = selection;
  const items = from.layout.exportLists.flatMap((list) => list.items);
  const plainItems = items.filter(({ local }) => /^[\w$]+$/.test(local));
  const [usedByMoved, usedByRest] = [new Set<string>(), new Set<string>()];
  for (const { name, offset } of listTopUses(from))
    if (!isInAny(plainItems, offset)) (isInAny(statements, offset) ? usedByMoved : usedByRest).add(name);
  const isListed = (name: string): boolean => items.some(({ local }) => local === name);
  const isSpare = (name: string): boolean =>
    isEverything || (usedByMoved.has(name) && !usedByRest.has(name) && !isListed(name) && !isPackageFile(from));
  return {
    ...selection,
    exported: [...names].flatMap((local) => listExportedNames(from, local).map((name) => ({ local, name }))),
    listed: items.map(({ name }) => name),
    usedByMoved,
    kept: isEverything
      ? []
      : [...names].filter((name) => usedByRest.has(name) || (isPackageFile(from) && isListed(name))),
    spare: listTopImports(from)
      .map(boundVariableOf)
      .filter((name) => name !== '' && isSpare(name)),
  };
}

export function describeRelocation(
  resolver: ThoroughResolver,
  from: Module,
  to: string,
  departure: Departure,
): Relocation {
  const { exported, listed, names, isEverything } = departure;
  const isPublic = (name: string): boolean => {
    if (!isPython(from)) return name !== 'default';
    return from.layout.exportLists.length > 0 ? listed.includes(name) : !name.startsWith('_');
  };
  return {
    resolver,
    from: from.source.path,
    to,
    names: isEverything ? undefined : new Set(exported.map(({ name }) => name)),
    publicNames: exported.map(({ name }) => name).filter(isPublic),
    locals: new Map(exported.map(({ local, name }) => [name, local])),
    typeNames: new Set([...names].filter((name) => isOnlyType(from, name))),
  };
}

/** The moved statements, by name, that make a logger which the destination makes in the same words. One is enough. */
export const findSharedLoggers = (from: Module, to: Module, { statements }: MovedDefinitions): Map<string, Statement> =>
  new Map(
    statements.flatMap((statement) => {
      const text = from.source.slice(statement.code);
      const name = /^(\w+) = [\w.]*getLogger\(__name__\)$/.exec(text)?.[1];
      return name && to.layout.statements.some(({ code }) => to.source.slice(code) === text) ? [[name, statement]] : [];
    }),
  );

/** Throws if the destination cannot take the definitions. */
export function checkDestination(from: Module, to: Module, moved: MovedDefinitions, move: Relocation): void {
  const { names, statements } = moved;
  const shared = findSharedLoggers(from, to, moved);
  const [source, destination] = [showPath(move.from), showPath(move.to)];
  const broken = [from, to].find(({ facts }) => facts.hasErrors);
  if (broken)
    throw new AgentError(
      'reply',
      `${showPath(broken.source.path)} does not parse, so its statements cannot be told apart`,
    );
  if (!isPython(from) && (isCommonJs(to) ?? isCommonJs(from)) !== (isCommonJs(from) ?? isCommonJs(to)))
    throw new AgentError('reply', `of ${source} and ${destination}, one is an ES module and the other CommonJS`, [
      'choose a file of the same kind',
    ]);
  const exported = [...names].flatMap((name) => listExportedNames(from, name));
  const assignsExports = statements.some(({ code }) => /^(module\.)?exports\b/.test(from.source.slice(code)));
  if (exported.includes('=') || (assignsExports && /^module\.exports\s*=/m.test(to.source.text)))
    throw new AgentError(
      'reply',
      `${exported.includes('=') ? source : destination} assigns module.exports as a whole`,
      [`move the file instead: git agent move ${source} ${destination}`],
    );
  const isFromSource = (offset: number): boolean =>
    to.layout.imports.some(({ items }) =>
      items.some((item) => covers(item, offset) && locateImport(move.resolver, move.to, item).file === move.from),
    );
  const bindings = [
    ...[...names].flatMap((name) => to.facts.top.bindings.get(name) ?? []),
    ...(isPython(to)
      ? []
      : exported
          .flatMap((name) => to.facts.exported.bindings.get(name) ?? [])
          .filter(({ target }) => !names.has(target?.name ?? ''))),
  ];
  const hidden = listTopUses(to).find(
    ({ name }) => names.has(name) && !to.facts.top.bindings.has(name) && to.facts.top.sources.length === 0,
  );
  const clash =
    bindings.find((binding) => !shared.has(binding.name) && !isFromSource(to.source.offsetOf(binding))) ??
    (hidden && { ...to.source.placeOf(hidden.offset), name: hidden.name });
  if (clash)
    throw new AgentError('usage', `the name ${clash.name} is already taken, at ${destination}:${clash.line}`, [
      'rename one of the two first',
    ]);
}

/** Those of `names` that an importer takes from the source. */
export function listTaken({ resolver, from }: Relocation, importer: Module, names: readonly string[]): string[] {
  const items = importer.layout.imports.flatMap((statement) => statement.items);
  const imported = items.filter(
    (item) => names.includes(item.name) && locateImport(resolver, importer.source.path, item).file === from,
  );
  const members = listModuleUses(resolver, importer, from, (member) => names.includes(member ?? ''));
  return [...imported.map(({ name }) => name), ...members.flatMap(({ member }) => member ?? [])];
}

/** Takes out the moved statements, their exports, and the `unused` imports. */
export function removeDeparted(
  from: Module,
  { statements, names, kept }: Departure,
  unused: readonly string[],
): TextEdit[] {
  const { layout } = from;
  const gone = listTopImports(from).filter((item) => unused.includes(boundVariableOf(item)));
  const emptied = layout.statements.filter(({ code, kind }) => {
    const items = layout.imports.filter(({ start }) => covers(code, start)).flatMap((statement) => statement.items);
    return kind === 'import' && items.length > 0 && items.every((item) => gone.includes(item));
  });
  const thinned = layout.imports.filter(({ start }) => !isInAny(emptied, start));
  // A comment above an import is seldom about that import alone.
  const importLines = emptied.map(({ code }) => wholeLines(from.source, code));
  return [
    ...[...statements, ...importLines].map((extent) => replaceExtent(extent)),
    ...thinned.flatMap((statement) =>
      removeImports(
        from,
        statement,
        statement.items.filter((item) => gone.includes(item)),
      ),
    ),
    ...removeExports(from, ({ local }) => names.has(local) && !(isPackageFile(from) && kept.includes(local))),
  ];
}
