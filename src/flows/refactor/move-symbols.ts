// Moves top-level definitions into another Python or JavaScript file, with the imports that they need.
import { AgentError } from '../../core/errors';
import { withLineEndingOf } from '../../core/lsp/positions';
import { familyOf } from '../../core/names/dialects';
import { listExportedNames, removeExports } from '../../core/refactor/exports';
import { isCommonJs, readStyle, removeImports } from '../../core/refactor/imports';
import { isInAny, isPython, listTopUses, variableOf, type Module } from '../../core/refactor/layout';
import {
  checkAssignments,
  findNeeds,
  findPrecedent,
  importName,
  isOnlyType,
  listTopImports,
} from '../../core/refactor/needs';
import {
  listModuleUses,
  locateImport,
  rebaseSpecifiers,
  redirectImports,
  type Relocation,
} from '../../core/refactor/redirect';
import type { MoveSymbols } from '../../core/refactor/refactoring';
import { findPlace, insertCode, selectStatements, type Selection } from '../../core/refactor/selection';
import { covers, replaceExtent, Source, type Edit } from '../../core/refactor/source';
import { dottedNameOf, isIndexFile } from '../../core/refactor/specifiers';
import { folderOf } from '../../core/text/paths';
import { showPath } from '../../core/text/quoting';
import { avoidCycles } from './cycles';
import type { Draft } from './draft';
import { addExports, addImports, createPackages, findImporters, readModule } from './modules';
import { redirectOthers, checkModuleName } from './move-file';
import { mendDottedMentions, mendPathMentions } from './moved-mentions';
import { ambiguityError } from './references';

/** Names whose value depends on the file that they stand in. */
const OWN_FILE = /\b(__file__|__dirname|__filename|import\.meta\.(url|dirname))\b/g;

function checkPair(from: Module, to: Module, { names, statements }: Selection, move: Relocation): void {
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
    bindings.find((binding) => !isFromSource(to.source.offsetOf(binding))) ??
    (hidden && { ...to.source.placeOf(hidden.offset), name: hidden.name });
  if (clash)
    throw new AgentError('usage', `the name ${clash.name} is already taken, at ${destination}:${clash.line}`, [
      'rename one of the two first',
    ]);
}

/** The moved statements as one text, with the comments between them where the whole file goes. */
function writeMovedCode(
  { source, layout }: Module,
  { statements, isEverything }: Selection,
  edits: readonly Edit[],
): string {
  const pieces = statements.map((statement, index) => {
    const previous = layout.statements[layout.statements.indexOf(statement) - 1];
    const isAdjacent = previous !== undefined && previous === statements[index - 1];
    const start = previous && (isAdjacent || isEverything) ? previous.end : statement.start;
    const own = edits
      .filter((edit) => covers(statement, edit.start))
      .map((edit) => ({ ...edit, start: edit.start - start, end: edit.end - start }));
    const text = new Source(source.path, source.text.slice(start, statement.end)).apply(own).replace(/\n?$/, '\n');
    return isAdjacent ? text : `${source.path.endsWith('.py') ? '\n\n' : '\n'}${text.replace(/^\n+/, '')}`;
  });
  return pieces.join('').replace(/^\n+/, '');
}

/** What a new file starts with: the source's `'use strict'`, and its licence and docstring if the source goes. */
function writeOpening({ source, layout }: Module, { isEverything }: Selection): string {
  const end = layout.statements.find(({ kind }) => kind !== 'preamble')?.start ?? 0;
  const opening = isEverything
    ? source.text.slice(0, end).trimEnd()
    : (/^['"]use \w+['"];?$/m.exec(source.text.slice(0, end))?.[0] ?? '');
  return opening && `${opening}\n`;
}

export async function moveSymbols(draft: Draft, { path, names: wanted, destination }: MoveSymbols): Promise<void> {
  const family = familyOf(path);
  await draft.open(path);
  if ((family !== 'python' && family !== 'js') || /\.(vue|svelte)$/.test(path))
    throw new AgentError('usage', 'definitions can be moved only in Python, JavaScript and TypeScript', [
      'for other languages, describe the move to git agent run',
    ]);
  if (familyOf(destination) !== family || destination === path || /\.(vue|svelte)$/.test(destination))
    throw new AgentError(
      'usage',
      `the destination must be another file in the language of ${showPath(path)}, not ${showPath(destination)}`,
    );
  const isNew = !(await draft.start.codebase.paths()).includes(destination);
  const original = await readModule(draft, path);
  const selection = selectStatements(original, wanted);
  const { statements, names, isEverything } = selection;
  if (isNew) {
    checkModuleName(destination);
    await createPackages(draft, destination);
    await draft.write(destination, withLineEndingOf(original.source.stored, writeOpening(original, selection)));
  }
  const { now } = draft;
  const [from, to] = [await readModule(draft, path), await readModule(draft, destination)];
  const chosen = {
    ...selection,
    statements: from.layout.statements.filter(({ start }) => statements.some((one) => one.start === start)),
  };
  const exported = [...names].flatMap((local) => listExportedNames(from, local).map((name) => ({ local, name })));
  const listed = from.layout.exportLists.flatMap(({ items }) => items.map(({ name }) => name));
  const move: Relocation = {
    resolver: now.resolver,
    from: path,
    to: destination,
    names: isEverything ? undefined : new Set(exported.map(({ name }) => name)),
    publicNames: exported
      .map(({ name }) => name)
      .filter((name) =>
        !isPython(from)
          ? name !== 'default'
          : from.layout.exportLists.length > 0
            ? listed.includes(name)
            : !name.startsWith('_'),
      ),
    locals: new Map(exported.map(({ local, name }) => [name, local])),
    typeNames: new Set([...names].filter((name) => isOnlyType(from, name))),
  };
  await now.run(() => checkPair(from, to, chosen, move));
  checkAssignments(from, chosen);

  const uses = listTopUses(from).filter(
    ({ offset }) =>
      !isInAny(
        from.layout.exportLists.filter(({ items }) => items.every(({ local }) => /^[\w$]+$/.test(local))),
        offset,
      ),
  );
  const [usedByMoved, usedByRest] = [true, false].map(
    (side) => new Set(uses.filter(({ offset }) => isInAny(statements, offset) === side).map(({ name }) => name)),
  ) as [Set<string>, Set<string>];
  const spare = listTopImports(from)
    .map(variableOf)
    .filter(
      (name) =>
        name &&
        (isEverything ||
          (usedByMoved.has(name) &&
            !usedByRest.has(name) &&
            !from.layout.exportLists.some(({ items }) => items.some(({ local }) => local === name)))),
    );
  const words = [...exported.map(({ name }) => name), ...names, ...spare];
  const mayMatter = ({ text }: Source): boolean =>
    isEverything ||
    /(import|export) (type )?\*/.test(text) ||
    words.some((word) => word === 'default' || text.includes(word));
  const importers = (await findImporters(draft, path, family, mayMatter)).filter(
    ({ source }) => source.path !== destination,
  );
  draft.requireReadable(path);
  // What other files take from the source, although it only imports that itself.
  const passedOn = (
    await now.map([...importers, to], (module) => [
      ...module.layout.imports
        .flatMap(({ items }) => items)
        .filter(
          (item) => spare.includes(item.name) && locateImport(now.resolver, module.source.path, item).file === path,
        )
        .map(({ name }) => name),
      ...listModuleUses(now.resolver, module, path, (member) => spare.includes(member ?? '')).map(
        ({ member = '' }) => member,
      ),
    ])
  ).flat();
  const precedent = await now.run(() => findPrecedent(move, to, from, ...importers));
  const needs = await now.run(() => findNeeds(move, from, to, chosen, isEverything ? passedOn : [], precedent));
  const inner = await now.run(() => [...needs.edits, ...rebaseSpecifiers(move, from, statements)]);
  const arrival = await now.run(() => redirectImports(to, move));
  if (arrival.stuck.length > 0)
    throw ambiguityError(
      'these uses of the old module cannot be mended',
      arrival.stuck.map((offset) => ({ source: to.source, offset })),
      ['import the names plainly there first'],
    );
  const kept = [...names].filter(
    (name) => !isEverything && (usedByRest.has(name) || (isIndexFile(path) && isPython(from) && listed.includes(name))),
  );
  const ownPrecedent = await now.run(() => findPrecedent(move, from, to, ...importers));
  const returning = await now.run(() =>
    kept.map((name) => importName(move, from, name, path, destination, ownPrecedent)),
  );
  const dotted = await now.run(() => [path, destination].map((one) => dottedNameOf(now.project, one, precedent)));
  for (const found of folderOf(path) === folderOf(destination) ? [] : from.source.text.matchAll(OWN_FILE))
    if (isInAny(statements, found.index))
      draft.doubt({ path: destination, line: 1 }, `the moved code uses ${found[0]}, which now means another folder`);

  await redirectOthers(draft, importers, move);
  const style = readStyle(to, from);
  const place = findPlace(
    to,
    new Set([
      ...names,
      ...listTopImports(to)
        .filter(({ name }) => move.locals?.has(name))
        .map(({ local }) => local),
    ]),
    needs.atLoad,
  );
  await draft.edit(to.source, arrival.edits);
  const cleared = await readModule(draft, destination);
  const after =
    place &&
    to.layout.statements.slice(to.layout.statements.indexOf(place)).filter(({ kind }) => kind !== 'import').length;
  const target = after ? cleared.layout.statements.filter(({ kind }) => kind !== 'import').at(-after) : undefined;
  const filled = cleared.source.apply([insertCode(cleared, target, writeMovedCode(from, chosen, inner))]);
  await draft.write(destination, isNew ? withLineEndingOf(from.source.stored, filled) : filled);
  await addImports(draft, destination, [...needs.imports, ...arrival.additions], style);
  await addExports(
    draft,
    destination,
    isPython(from) ? exported.filter(({ name }) => listed.includes(name)) : [...exported, ...returning],
    style,
  );

  const unused = spare.filter((name) => !passedOn.includes(name) && !(isIndexFile(path) && isPython(from)));
  if (isEverything) await draft.write(path, undefined);
  else {
    await leaveSource(draft, from, chosen, unused, kept);
    await addImports(draft, path, returning, readStyle(from, to));
    await addExports(
      draft,
      path,
      isPython(from)
        ? []
        : needs.borrowed
            .filter((name) => listExportedNames(from, name).length === 0)
            .map((name) => ({ local: name, name })),
      readStyle(from, to),
    );
  }
  const added = new Set(needs.imports.map(({ local }) => local));
  await avoidCycles(draft, destination, ({ importer, item, files }) =>
    importer === destination ? added.has(item.local) : files.at(-1) === destination && names.has(item.name),
  );

  // A patch of `old.name` must follow the code that looks the name up.
  const fate = (member: string, { path: holder }: Source): 'moved' | 'both' | undefined => {
    const isCode = holder.endsWith('.py');
    if (names.has(member)) return kept.includes(member) && isCode ? 'both' : 'moved';
    return isCode && usedByMoved.has(member) && from.facts.top.bindings.has(member)
      ? unused.includes(member)
        ? 'moved'
        : 'both'
      : undefined;
  };
  if (family === 'python')
    await mendDottedMentions(draft, dotted[0] ?? '', dotted[1] ?? '', isEverything ? undefined : fate);
  if (isEverything) await mendPathMentions(draft, path, destination);
}

/** Takes out the moved statements, their exports, and the imports that only they used. */
async function leaveSource(
  draft: Draft,
  from: Module,
  { statements, names }: Selection,
  unused: readonly string[],
  kept: readonly string[],
): Promise<void> {
  const { source, layout } = from;
  const top = listTopImports(from);
  const isUnused = (item: (typeof top)[number]): boolean => top.includes(item) && unused.includes(variableOf(item));
  const emptied = layout.statements.filter((one) => {
    const items = layout.imports.filter(({ start }) => covers(one.code, start)).flatMap((statement) => statement.items);
    return one.kind === 'import' && items.length > 0 && items.every(isUnused);
  });
  const isPublic = (name: string): boolean => isPython(from) && isIndexFile(source.path) && kept.includes(name);
  await draft.edit(source, [
    ...[...statements, ...emptied].map((statement) => replaceExtent(statement)),
    ...layout.imports
      .filter(({ start }) => !isInAny(emptied, start))
      .flatMap((statement) => removeImports(from, statement, statement.items.filter(isUnused))),
    ...removeExports(from, ({ local }) => names.has(local) && !isPublic(local)),
  ]);
}
