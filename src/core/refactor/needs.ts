// Works out what moved code needs from its old file, and what the code that stays needs from it.
import { AgentError } from '../errors';
import { dialectNamed } from '../names/dialects';
import type { Binding, Use } from '../names/facts';
import { folderOf } from '../text/paths';
import { showPath } from '../text/quoting';
import { listExportedNames } from './exports';
import {
  isInAny,
  isPython,
  isWildcard,
  listTopUses,
  runsAtLoad,
  boundVariableOf,
  type Import,
  type ImportItem,
  type Module,
  type NameUse,
  type Statement,
} from './layout';
import { listModuleUses, locateImport, type Relocation } from './relocation';
import { topName } from './resolver';
import type { MovedDefinitions } from './selection';
import { covers, type TextEdit } from './source';
import { rebaseSpecifier, writeSpecifier, type Precedent } from './specifiers';

export interface Needs {
  /** For the destination. */
  imports: Import[];
  /** The source's definitions that it must now export. */
  borrowed: string[];
  /** The destination's own names that moved code uses while the module loads. */
  atLoad: Set<string>;
  /** Within the moved code. */
  edits: TextEdit[];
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

/** A typical import of the repository's own code by the first of the modules that has any, to take the style from. */
export function findPrecedent({ resolver, from, to }: Relocation, ...modules: Module[]): Precedent | undefined {
  const all = modules.flatMap(({ source, layout }) => {
    const imports = layout.imports.flatMap(({ items: [item] }) => {
      const target = item && locateImport(resolver, source.path, item).file;
      return target && !target.endsWith('.json') ? { specifier: item.specifier, target } : [];
    });
    // Many a Python project imports a file's neighbours relatively, and all else by its full name.
    const isBeside = (path: string): boolean => path.endsWith('.py') && folderOf(path) === folderOf(to);
    const neighbours = isBeside(source.path) && isBeside(from) ? imports.filter(({ target }) => isBeside(target)) : [];
    const own = neighbours.length > 0 ? neighbours : imports;
    const relative = own.filter(({ specifier }) => specifier.startsWith('.'));
    const usual = relative.length * 2 >= own.length ? relative : own.filter((one) => !relative.includes(one));
    return usual.find(({ specifier }) => /\w/.test(specifier)) ?? usual[0] ?? [];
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
export function checkAssignments(from: Module, { statements, names }: MovedDefinitions): void {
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

const clashError = (name: string, binding: Binding): AgentError =>
  new AgentError('reply', `the moved code uses ${name}, which means something else at ${placeOf(binding)}`, [
    'rename one of the two first',
  ]);

const statementOf = ({ source, layout }: Module, binding: Binding): string =>
  source.slice(layout.statements.find((one) => covers(one, source.offsetOf(binding)))?.code ?? { start: 0, end: 0 });

/** Values of which two made by the same line are as good as one. Two equal containers are still two. */
const INTERCHANGEABLE = /logger|TypeVar\(|=\s*(['"\d]|True|False)/i;

class NeedFinder {
  readonly needs: Needs = { imports: [], borrowed: [], atLoad: new Set(), edits: [] };

  constructor(
    private readonly move: Relocation,
    private readonly from: Module,
    private readonly to: Module,
    private readonly statements: readonly Statement[],
    private readonly precedent?: Precedent,
  ) {}

  /** `uses` are those of the name in the moved code. */
  add(name: string, uses: readonly NameUse[]): void {
    const { move, from, to, needs } = this;
    const [own = [], [theirs] = []] = [from.facts.top.bindings.get(name), to.facts.top.bindings.get(name)];
    const items = listTopImports(from).filter((item) => boundVariableOf(item) === name);
    if (uses.some(({ offset }) => runsAtLoad(from.layout, offset))) needs.atLoad.add(name);
    if (own.length === 0) return void (uses.length > 0 && this.addUnbound(name, theirs));
    if (items.length === own.length) {
      // Of `import a.b` and `import a.c`, only those that are written are needed.
      const spelled = items.filter(({ local }) =>
        uses.some(({ offset }) => from.source.text.startsWith(local, offset)),
      );
      for (const item of spelled.length > 0 ? spelled : items) this.addImported(item, uses, theirs);
    } else if (!theirs) {
      needs.imports.push(importName(move, from, name, move.to, move.from, this.precedent));
      needs.borrowed.push(name);
    } else if (!this.meansTheSame(theirs)) throw clashError(name, theirs);
  }

  private copyImport(item: Import): void {
    const { resolver, from, to } = this.move;
    this.needs.imports.push({ ...item, specifier: rebaseSpecifier(resolver.project, item.specifier, from, to) });
  }

  /** A built-in, or a name from a wildcard import. */
  private addUnbound(name: string, theirs: Binding | undefined): void {
    const { move, from, to } = this;
    const isBuiltIn = dialectNamed(from.facts.language).builtins.has(name);
    if (theirs && isBuiltIn && !name.startsWith('__') && !passesOnBuiltIn(move, to, name))
      throw clashError(name, theirs);
    for (const item of isBuiltIn || theirs ? [] : listTopImports(from).filter(isWildcard))
      if (locateImport(move.resolver, move.from, item).file !== move.to) this.copyImport(item);
  }

  private meansTheSame(theirs: Binding): boolean {
    const { move, from, to } = this;
    const [a, b] = [from, to].map(({ facts }) => move.resolver.resolve(topName(facts, theirs.name)));
    if (a?.kind === 'bindings' && b?.kind === 'bindings' && a.bindings[0] === b.bindings[0]) return true;
    const [own] = from.facts.top.bindings.get(theirs.name) ?? [];
    const text = statementOf(to, theirs);
    return (
      !!own &&
      statementOf(from, own) === text &&
      (own.kind === 'variable' ? INTERCHANGEABLE.test(text) : !/^from \.|['"]\./.test(text))
    );
  }

  private respell(uses: readonly NameUse[], local: string): void {
    for (const { name, offset, use } of uses) {
      this.needs.edits.push({
        start: offset,
        end: offset + name.length,
        text: use?.isShorthand ? `${name}: ${local}` : local,
      });
      if (runsAtLoad(this.from.layout, offset)) this.needs.atLoad.add(local);
    }
  }

  /** In the destination itself, `destination.a` is just `a`. */
  private dropQualifiers(): void {
    const { move, from, needs } = this;
    const isMoved = (_: unknown, use: Use): boolean => isInAny(this.statements, from.source.offsetOf(use));
    for (const { start, end, member, use } of listModuleUses(move.resolver, from, move.to, isMoved)) {
      if (!member || from.source.text[end] !== '.')
        throw new AgentError('reply', `${placeOf(use)}: the moved code uses its destination as a whole`, [
          'choose another file',
        ]);
      needs.edits.push({ start, end: end + 1, text: '' });
      if (runsAtLoad(from.layout, start)) needs.atLoad.add(member);
    }
  }

  private identify({ source }: Module, item: Import): string {
    const { file, module } = locateImport(this.move.resolver, source.path, item);
    return item.local === item.specifier && item.name === '*'
      ? boundVariableOf(item)
      : (module ?? `${file ?? item.specifier} ${item.name}`);
  }

  private addImported(item: Import, uses: readonly NameUse[], theirs: Binding | undefined): void {
    const { move, from, to } = this;
    const { file, module } = locateImport(move.resolver, move.from, item);
    if (module === move.to) return this.dropQualifiers();
    if (file === move.to && !module) {
      const local = isPython(to) ? undefined : to.facts.exported.bindings.get(item.name)?.[0]?.target?.name;
      return this.respell(uses, local ?? item.name);
    }
    if (!theirs) return this.copyImport(item);
    const twin = listTopImports(to).find(
      (one) => boundVariableOf(one) === theirs.name && this.identify(to, one) === this.identify(from, item),
    );
    if (twin && ((twin.isType && !item.isType) || twin.local !== item.local)) return this.copyImport(item);
    if (twin || this.meansTheSame(theirs)) return;
    // The destination has another use for the alias, so the moved code takes the real name.
    const isFree = (module: Module): boolean => !module.facts.bindings.some(({ name }) => name === item.name);
    if (/^(\*|default)$/.test(item.name) || ![from, to].every(isFree)) throw clashError(theirs.name, theirs);
    this.copyImport({ ...item, local: item.name });
    this.respell(uses, item.name);
  }
}

/** `extra` are imports of the source that others take through it. */
export function findNeeds(
  move: Relocation,
  from: Module,
  to: Module,
  { statements, names }: MovedDefinitions,
  extra: readonly string[],
  precedent?: Precedent,
): Needs {
  const finder = new NeedFinder(move, from, to, statements, precedent);
  const uses = listTopUses(from).filter(({ offset, name }) => isInAny(statements, offset) && !names.has(name));
  const hasJsx = /\.[jt]sx$/.test(move.from) && statements.some((one) => /<\/|\/>/.test(from.source.slice(one)));
  for (const name of new Set([...uses.map((use) => use.name), ...(hasJsx ? ['React'] : []), ...extra]))
    finder.add(
      name,
      uses.filter((use) => use.name === name),
    );
  const isAnnotated = from.layout.annotations.some(({ start }) => isInAny(statements, start));
  const isNew = to.layout.statements.every(({ kind }) => kind === 'preamble');
  const futures = listTopImports(from).filter(
    ({ specifier, name }) => specifier === '__future__' && (isNew || (name === 'annotations' && isAnnotated)),
  );
  return { ...finder.needs, imports: [...futures, ...finder.needs.imports] };
}
