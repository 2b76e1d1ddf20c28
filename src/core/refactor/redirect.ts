// Points one file's imports, and its uses of a module's members, at the file that they have moved to.
import { rootOf } from '../names/facts';
import { folderOf } from '../text/paths';
import { readStyle, writeImport } from './import-style';
import { listLeadingImports, removeImports } from './imports';
import {
  isInAny,
  isPython,
  isWildcard,
  listTopUses,
  type Import,
  type ImportItem,
  type ImportStatement,
  type Module,
} from './layout';
import { importModuleLike, listModuleUses, locateImport, type ModuleUse, type Relocation } from './relocation';
import { insertAt, replaceExtent, type TextEdit } from './source';
import { dottedNameOf, isIndexFile, moduleWordOf, writeSpecifier } from './specifiers';

export interface Redirection {
  edits: TextEdit[];
  /** To be placed among the file's imports once the edits are made. */
  additions: Import[];
  /** Uses of a moved name that cannot be mended. */
  stuck: number[];
}

class Redirector {
  readonly result: Redirection = { edits: [], additions: [], stuck: [] };
  private readonly path: string;
  private readonly isHome: boolean;
  /** For each item that changes, what takes its place. */
  private readonly changes = new Map<ImportItem, { stays: boolean; fresh: Import[] }>();

  constructor(
    private readonly module: Module,
    private readonly move: Relocation,
  ) {
    const { resolver, from, to, names } = move;
    this.path = module.source.path;
    this.isHome = this.path === to;
    const items = module.layout.imports
      .flatMap((statement) => statement.items)
      .map((item) => ({ item, ...locateImport(resolver, this.path, item) }));
    const wholes = items.filter((one) => one.module === from).map(({ item }) => item);
    const words = new Set([moduleWordOf(from), ...wholes.map(({ local }) => local)]);
    const uses = listModuleUses(
      resolver,
      module,
      from,
      (member, use) => words.has(use.name) || names?.has(member ?? '') === true,
    );
    const loose = new Set(uses);
    for (const item of wholes) {
      const own = uses.filter((one) => module.source.slice(one) === item.local && loose.delete(one));
      this.redirectModule(
        item,
        own.length > 0 || !isPython(module) ? own : uses.filter((one) => module.source.slice(one) === item.local),
        items.find((one) => one.module === to && !one.item.isType && !isInAny(module.layout.bodies, one.item.start))
          ?.item,
      );
    }
    for (const use of loose) this.redirectLooseUse(use);
    for (const { item, file, module: whole } of items) if (file === from && !whole) this.redirectName(item);
    for (const statement of module.layout.imports) this.rewrite(statement);
  }

  private isMoved(member: string | undefined): boolean {
    return !this.move.names || this.move.names.has(member ?? '');
  }

  private localAtHome(name: string): string {
    return this.move.locals?.get(name) ?? name;
  }

  private redirectName(item: ImportItem): void {
    const { resolver, from, to, names, publicNames = [] } = this.move;
    const specifier = writeSpecifier(resolver.project, this.path, to, { specifier: item.specifier, target: from });
    const uses = (name: string): ReturnType<typeof listTopUses> =>
      listTopUses(this.module).filter((use) => use.name === name);
    if (isWildcard(item) && names) {
      const passesOn = item.isExport || isIndexFile(this.path);
      const wanted = [...names].filter(
        (name) =>
          publicNames.includes(name) &&
          !this.module.facts.exported.bindings.has(name) &&
          (passesOn || uses(name).length > 0),
      );
      if (!this.isHome)
        this.changes.set(item, {
          stays: true,
          fresh: wanted.map((name) => ({
            ...item,
            specifier,
            name,
            local: name,
            isType: item.isType || this.move.typeNames?.has(name),
          })),
        });
    } else if (this.isMoved(item.name)) {
      const isExplicit =
        isPython(this.module) && item.name === item.local && / as /.test(this.module.source.slice(item));
      this.changes.set(item, {
        stays: false,
        fresh: this.isHome ? [] : [{ ...item, specifier, isExport: item.isExport || isExplicit }],
      });
      const local = this.localAtHome(item.name);
      if (!this.isHome || !item.local || item.local === local) return;
      if (item.isExport || isInAny(this.module.layout.bodies, item.start)) this.result.stuck.push(item.start);
      for (const { offset, use } of uses(item.local))
        this.result.edits.push({
          start: offset,
          end: offset + item.local.length,
          text: use?.isShorthand ? `${item.local}: ${local}` : local,
        });
    }
  }

  private dropQualifier({ start, end, member = '' }: ModuleUse): void {
    if (this.module.source.text[end] !== '.') this.result.stuck.push(start);
    else this.result.edits.push({ start, end: end + 1 + member.length, text: this.localAtHome(member) });
  }

  private chooseLocal(item: ImportItem): string {
    const { facts, source } = this.module;
    const word = moduleWordOf(this.move.to).replace(/\W+(\w?)/g, (_, letter: string) => letter.toUpperCase());
    const isAliased = !isPython(this.module) || / as /.test(source.slice(item));
    const isTaken = (name: string): boolean =>
      name !== item.local &&
      [
        ...facts.bindings.filter(({ scope }) => !/class|object/.test(scope.kind)),
        ...facts.uses.filter(({ kind }) => kind === 'name'),
      ].some((one) => one.name === name);
    if (!this.move.names) return isAliased || isTaken(word) ? item.local : word;
    return isTaken(word) || word === item.local ? `${word}${isPython(this.module) ? '_module' : 'Module'}` : word;
  }

  private redirectModule(item: ImportItem, uses: readonly ModuleUse[], existing: ImportItem | undefined): void {
    const moved = uses.filter(({ member }) => this.isMoved(member));
    if (item.isExport && this.move.names) return void this.result.stuck.push(item.start);
    if (this.move.names && moved.length === 0) return;
    const stays = moved.length < uses.length;
    if (this.isHome) {
      moved.forEach((use) => this.dropQualifier(use));
      return void this.changes.set(item, { stays, fresh: [] });
    }
    const fresh = existing ?? importModuleLike(this.move, this.path, item, this.chooseLocal(item));
    this.changes.set(item, { stays, fresh: existing ? [] : [fresh] });
    if (fresh.local === item.local) return;
    const quoted = this.module.layout.quotedNames
      .map(({ offset }) => ({ start: offset, end: offset + item.local.length }))
      .filter(
        (one) =>
          this.module.source.slice(one) === item.local &&
          this.isMoved(/^\.(\w+)/.exec(this.module.source.after(one.end))?.[1]),
      );
    this.result.edits.push(...[...moved, ...quoted].map((use) => replaceExtent(use, fresh.local)));
    if (stays) return;
    for (const { items } of this.module.layout.exportLists)
      for (const { start, end } of items.filter(({ name }) => name === item.local && isPython(this.module)))
        this.result.edits.push({ start: start + 1, end: end - 1, text: fresh.local });
  }

  /** The module is reached without an import of its own, as `pkg.mod` is after `import pkg`. */
  private redirectLooseUse(found: ModuleUse): void {
    const { resolver, from, to, names } = this.move;
    if (!this.isMoved(found.member) || (!names && (!isPython(this.module) || found.use.name !== moduleWordOf(from))))
      return;
    if (this.isHome) return this.dropQualifier(found);
    if (!isPython(this.module) || found.use.kind === 'name') return void (names && this.result.stuck.push(found.start));
    const dotted = dottedNameOf(resolver.project, to);
    const isSibling = folderOf(from) === folderOf(to) && rootOf(found.use).name !== dotted.replace(/\..*/, '');
    this.result.edits.push(
      isSibling
        ? { start: found.end - found.use.name.length, end: found.end, text: moduleWordOf(to) }
        : replaceExtent(found, dotted),
    );
    this.result.additions.push({ specifier: dotted, name: '*', local: dotted });
  }

  private rewrite(statement: ImportStatement): void {
    const { module, result, move } = this;
    const { source, layout } = module;
    const gone = statement.items.filter((item) => this.changes.get(item)?.stays === false);
    const fresh = statement.items.flatMap((item) => this.changes.get(item)?.fresh ?? []);
    const [first] = fresh;
    const isWhole = gone.length === statement.items.length;
    // An import that has a comment, or stands below code, is where it is for a reason.
    const isFree =
      listLeadingImports(module).includes(statement) &&
      !/#|\/[/*]/.test(
        source.text.slice(statement.start, source.nextLine(statement.end)).replace(statement.specifier, ''),
      ) &&
      !fresh.some(isWildcard);
    const hasPeer = layout.imports.some((one) => one.isTop && one !== statement && one.specifier === first?.specifier);
    const isSorted = isFree && (hasPeer || !isWhole || (isPython(module) && !move.keepsOrder));
    if (!first || isSorted) {
      result.edits.push(...removeImports(module, statement, gone));
      return void result.additions.push(...fresh);
    }
    const keepsNames =
      fresh.length === gone.length &&
      fresh.every(
        (one, index) =>
          one.specifier === first.specifier && one.name === gone[index]?.name && one.local === gone[index].local,
      );
    if (isWhole && keepsNames) return void result.edits.push(replaceExtent(statement.specifierAt, first.specifier));
    const [style, indent] = [
      { ...readStyle(module), isCommonJs: statement.isRequire === true },
      source.indentAt(statement.start),
    ];
    const groups = fresh.some(({ name }) => name === '*') ? fresh.map((one) => [one]) : [fresh];
    const lines = groups.map((items) => writeImport(items, style, indent)).join(`\n${indent}`);
    if (isWhole) return void result.edits.push(replaceExtent(statement, lines));
    const isInline = source.before(statement.start).trim() !== '';
    result.edits.push(
      ...removeImports(module, statement, gone),
      isInline
        ? insertAt(statement.end, `; ${lines}`)
        : insertAt(statement.end + source.after(statement.end).length, `\n${indent}${lines}`),
    );
  }
}

export const redirectImports = (module: Module, move: Relocation): Redirection => new Redirector(module, move).result;
