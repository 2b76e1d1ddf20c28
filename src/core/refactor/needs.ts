// Works out what moved code needs from its old file, and what the code that stays needs from it.
import { AgentError } from '../errors';
import { dialectNamed } from '../names/dialects';
import type { Binding } from '../names/facts';
import { showPath } from '../text/quoting';
import { listExportedNames } from './exports';
import {
  isInAny,
  isPython,
  isWildcard,
  listTopUses,
  runsAtLoad,
  variableOf,
  type Import,
  type ImportItem,
  type Module,
  type NameUse,
} from './layout';
import { listModuleUses, locateImport, type Relocation } from './relocation';
import { topName } from './resolver';
import type { Selection } from './selection';
import { covers, type Edit } from './source';
import { rebaseSpecifier, writeSpecifier, type Precedent } from './specifiers';

export interface Needs {
  /** For the destination. */
  imports: Import[];
  /** The source's definitions that it must now export. */
  borrowed: string[];
  /** The destination's own names that moved code uses while the module loads. */
  atLoad: Set<string>;
  /** Within the moved code. */
  edits: Edit[];
}

/** The imports at the top level, or in a block for type checkers there. One in a `try` is a definition like any other. */
export const listTopImports = ({ layout }: Module): ImportItem[] =>
  layout.imports
    .filter(({ start }) => layout.statements.some((one) => one.kind === 'import' && covers(one, start)))
    .flatMap(({ items }) => items)
    .filter(({ isExport }) => !isExport);

export const isOnlyType = ({ source, facts }: Module, name: string): boolean =>
  facts.language === 'typescript' &&
  facts.top.bindings
    .get(name)
    ?.every((binding) => /\b(type|interface)\s+$/.test(source.before(source.offsetOf(binding)))) === true;

/** An import of the repository's own code by one of the modules, to take the style from. */
export function findPrecedent({ resolver }: Relocation, ...modules: Module[]): Precedent | undefined {
  const all = modules.flatMap(({ source, layout }) => {
    const own = layout.imports.flatMap(({ items: [item] }) => {
      const target = item && locateImport(resolver, source.path, item).file;
      return target && !target.endsWith('.json') ? { specifier: item.specifier, target } : [];
    });
    return own.find(({ specifier }) => /^\.+[\w/]/.test(specifier)) ?? own[0] ?? [];
  });
  return all[0];
}

/** How the file at `importer` gets one of a module's top-level names once it is in the file at `path`. */
export function importName(
  { resolver }: Relocation,
  owner: Module,
  local: string,
  importer: string,
  path: string,
  precedent?: Precedent,
): Import {
  const exported = listExportedNames(owner, local).filter((name) => name !== '=');
  const name = exported.includes(local) ? local : (exported[0] ?? local);
  return {
    specifier: writeSpecifier(resolver.project, importer, path, precedent),
    name,
    local,
    isType: isOnlyType(owner, local),
  };
}

const placeOf = ({ path, line }: Pick<Binding, 'path' | 'line'>): string => `${showPath(path)}:${line}`;

/** An import is a copy or is read-only, so a variable that is assigned cannot be split from who assigns it. */
export function checkAssignments(from: Module, { statements, names }: Selection): void {
  const { source, facts } = from;
  const uses = listTopUses(from);
  const isAssigned = ({ name, offset, use }: NameUse): boolean =>
    isPython(from)
      ? use?.isLoose === true && /^\s*global\b/.test(source.before(offset))
      : /^\s*(([-+*/%|&^]|\*\*|\|\||&&|\?\?)?=(?![=>])|\+\+|--)/.test(source.after(offset + name.length)) ||
        /(\+\+|--)$/.test(source.before(offset));
  const assigned = new Set(uses.filter(isAssigned).map(({ name }) => name));
  const split = uses.find(
    ({ name, offset }) =>
      assigned.has(name) && facts.top.bindings.has(name) && names.has(name) !== isInAny(statements, offset),
  );
  if (split)
    throw new AgentError(
      'reply',
      `${placeOf(source.placeOf(split.offset))}: ${split.name} is assigned while the program runs, so two files cannot share it`,
      ['move it together with all that uses it'],
    );
}

/** A module for compatibility writes `bytes = bytes`, so that the built-in can be imported from it. */
function passesOnBuiltIn({ resolver }: Relocation, { facts }: Module, name: string): boolean {
  const target = resolver.resolve(topName(facts, name));
  const [binding] = target.kind === 'bindings' ? target.bindings : [];
  return (
    !!binding &&
    resolver.project.files([binding.path])[0]?.text.split('\n')[binding.line - 1]?.trim() === `${name} = ${name}`
  );
}

/** `extra` are imports of the source that others take through it. */
export function findNeeds(
  move: Relocation,
  from: Module,
  to: Module,
  { statements, names }: Selection,
  extra: readonly string[],
  precedent?: Precedent,
): Needs {
  const { resolver } = move;
  const needs: Needs = { imports: [], borrowed: [], atLoad: new Set(), edits: [] };
  const uses = listTopUses(from).filter(({ offset, name }) => isInAny(statements, offset) && !names.has(name));
  const [imports, present] = [listTopImports(from), listTopImports(to)];
  const code = statements.map((one) => from.source.slice(one)).join('');
  const implied = !isPython(from) && /\.[jt]sx$/.test(move.from) && /<\/|\/>/.test(code) ? ['React'] : [];
  const refuse = (name: string, binding: Binding): AgentError =>
    new AgentError('reply', `the moved code uses ${name}, which means something else at ${placeOf(binding)}`, [
      'rename one of the two first',
    ]);
  const identify = (module: Module, item: Import): string => {
    const { file, module: whole } = locateImport(resolver, module.source.path, item);
    return item.local.includes('.') || item.local === item.specifier
      ? variableOf(item)
      : (whole ?? `${file ?? item.specifier} ${item.name}`);
  };
  const textOf = ({ source, layout }: Module, binding: Binding): string =>
    source.slice(layout.statements.find((one) => covers(one, source.offsetOf(binding)))?.code ?? { start: 0, end: 0 });
  const isSame = (name: string, own: Binding, theirs: Binding): boolean => {
    const [a, b] = [from, to].map(({ facts }) => resolver.resolve(topName(facts, name)));
    if (a?.kind === 'bindings' && b?.kind === 'bindings' && a.bindings[0] === b.bindings[0]) return true;
    // Each module has its own logger or the like, made by the same line. Two equal containers are still two.
    return (
      textOf(from, own) === textOf(to, theirs) &&
      (own.kind !== 'variable' || /logger|\bDisplay\(|TypeVar\(|=\s*(['"\d]|True|False)/i.test(textOf(from, own)))
    );
  };

  for (const name of new Set([...uses.map((use) => use.name), ...implied, ...extra])) {
    const [own, theirs] = [from.facts.top.bindings.get(name)?.[0], to.facts.top.bindings.get(name)?.[0]];
    const here = uses.filter((use) => use.name === name);
    if (here.some(({ offset }) => runsAtLoad(from.layout, offset))) needs.atLoad.add(name);
    if (!own) {
      if (theirs && dialectNamed(from.facts.language).builtins.has(name) && !passesOnBuiltIn(move, to, name))
        throw refuse(name, theirs);
      const isLent = !dialectNamed(from.facts.language).builtins.has(name) && !theirs && !implied.includes(name);
      for (const item of isLent ? imports.filter(isWildcard) : [])
        if (locateImport(resolver, move.from, item).file !== move.to)
          needs.imports.push({
            ...item,
            specifier: rebaseSpecifier(resolver.project, item.specifier, move.from, move.to),
          });
      continue;
    }
    const bound = imports.filter((item) => variableOf(item) === name);
    const isImported = bound.length === from.facts.top.bindings.get(name)?.length;
    const spelled = bound.filter(({ local }) => here.some(({ offset }) => from.source.text.startsWith(local, offset)));
    if (!isImported) {
      if (theirs && !isSame(name, own, theirs)) throw refuse(name, theirs);
      if (theirs) continue;
      needs.imports.push(importName(move, from, name, move.to, move.from, precedent));
      needs.borrowed.push(name);
    }
    for (const item of isImported ? (spelled.length > 0 ? spelled : bound) : []) {
      const { file, module } = locateImport(resolver, move.from, item);
      if (module === move.to) {
        for (const { start, end, member } of listModuleUses(resolver, from, move.to, (_, use) =>
          isInAny(statements, from.source.offsetOf(use)),
        )) {
          if (!member || from.source.text[end] !== '.') throw refuse(name, own);
          needs.edits.push({ start, end: end + 1, text: '' });
          if (runsAtLoad(from.layout, start)) needs.atLoad.add(member);
        }
      } else if (file === move.to && !module) {
        const local = isPython(to)
          ? item.name
          : (to.facts.exported.bindings.get(item.name)?.[0]?.target?.name ?? item.name);
        if (local !== name)
          needs.edits.push(
            ...here.map(({ offset, use }) => ({
              start: offset,
              end: offset + name.length,
              text: use?.isShorthand ? `${name}: ${local}` : local,
            })),
          );
        if (needs.atLoad.has(name)) needs.atLoad.add(local);
      } else {
        const twin = present.find((one) => variableOf(one) === name && identify(to, one) === identify(from, item));
        if (theirs && !twin && !isSame(name, own, theirs)) throw refuse(name, theirs);
        const isLacking =
          !theirs ||
          (twin && ((twin.isType && !item.isType) || (item.local.includes('.') && twin.local !== item.local)));
        if (isLacking)
          needs.imports.push({
            ...item,
            specifier: rebaseSpecifier(resolver.project, item.specifier, move.from, move.to),
          });
      }
    }
  }
  const futures = imports.filter(
    ({ specifier, name }) =>
      specifier === '__future__' &&
      (to.layout.statements.length === 0 ||
        (name === 'annotations' && from.layout.annotations.some(({ start }) => isInAny(statements, start)))),
  );
  return { ...needs, imports: [...futures, ...needs.imports] };
}
