// Points one file's imports, and its uses of a module's members, at the file that they have moved to.
import { rootOf, type Use } from '../names/facts';
import { folderOf } from '../text/paths';
import { listLeadingImports, readStyle, removeImports, writeImport } from './imports';
import {
  isInAny,
  isPython,
  isWholeModule,
  isWildcard,
  listTopUses,
  type Import,
  type ImportItem,
  type ImportStatement,
  type Module,
} from './layout';
import { REFLECTION } from './mentions';
import { fileOfModule, locateModule, type ThoroughResolver } from './resolver';
import { covers, insertAt, replaceExtent, type Edit, type Extent } from './source';
import { dottedNameOf, isIndexFile, moduleWordOf, rebaseSpecifier, writeSpecifier } from './specifiers';

export interface Relocation {
  /** It sees both files. */
  resolver: ThoroughResolver;
  from: string;
  to: string;
  /** The names that leave, as importers know them. Absent where the whole file goes. */
  names?: ReadonlySet<string>;
  /** Those of them that a wildcard passes on. */
  publicNames?: readonly string[];
  /** The local name in the destination of what is exported under another. */
  locals?: ReadonlyMap<string, string>;
  /** Those that are only types. */
  typeNames?: ReadonlySet<string>;
  /** Each import stays on its line, so that modules load in the same order. */
  keepsOrder?: boolean;
}

export interface Redirection {
  edits: Edit[];
  /** To be placed among the file's imports once the edits are made. */
  additions: Import[];
  /** Uses of a moved name that cannot be mended. */
  stuck: number[];
}

export const joinSpecifier = (specifier: string, name: string): string =>
  specifier.endsWith('.') ? specifier + name : `${specifier}.${name}`;

/** The file that an import reads from, and the file that it binds as a whole, if it does. */
export function locateImport(
  { project }: ThoroughResolver,
  path: string,
  item: Import,
): { file?: string; module?: string } {
  const target = locateModule(project, path, item.specifier);
  const file = fileOfModule(target);
  if (item.name === '*') return { file, module: isWholeModule(item) ? file : undefined };
  const isPackage = /\.pyi?$/.test(path) && target.kind === 'module' && target.folder !== undefined;
  return {
    file,
    module: isPackage ? fileOfModule(locateModule(project, path, joinSpecifier(item.specifier, item.name))) : undefined,
  };
}

/** The import of the module at `to` as a whole, written as `item` imports the one at `from`. */
export function importModuleLike(
  { resolver, from, to }: Relocation,
  importer: string,
  item: Import,
  local: string,
): Import {
  const written = item.name === '*' ? item.specifier : joinSpecifier(item.specifier, item.name);
  const specifier = writeSpecifier(resolver.project, importer, to, { specifier: written, target: from });
  if (item.name === '*')
    return { ...item, specifier, local: item.local === item.specifier && item.local.includes('.') ? specifier : local };
  const [, parent = '', name = ''] = /^(.*?)(\w+)$/.exec(specifier) ?? [];
  if (!parent || !name) return { ...item, specifier: dottedNameOf(resolver.project, to), name: '*', local };
  return { ...item, specifier: /^\.+$/.test(parent) ? parent : parent.slice(0, -1), name, local };
}

interface ModuleUse extends Extent {
  use: Use;
  /** The member that is taken from it. */
  member?: string;
}

/** The expressions that stand for the module at `path`, such as `mod` or `pkg.mod`. */
export function listModuleUses(
  resolver: ThoroughResolver,
  { source, facts, layout }: Module,
  path: string,
  isWanted: (member: string | undefined, use: Use) => boolean,
): ModuleUse[] {
  return facts.uses.flatMap((use) => {
    const offset = source.offsetOf(use);
    if (use.kind === 'module' || rootOf(use).kind !== 'name' || use.call) return [];
    const [start, end] = [source.offsetOf(rootOf(use)), offset + use.name.length];
    const [taken = '', member] =
      /^(?:\??\.|\[['"]|\s*,\s*['"])([\p{L}\p{N}_$]+)/u.exec(source.text.slice(end, end + 200)) ?? [];
    const isMember =
      /^[?.[]/.test(taken) ||
      REFLECTION.test(source.text.slice(Math.max(0, start - 40), end + taken.length - (member?.length ?? 0)));
    const found = { start, end, use, member: isMember ? member : undefined };
    return isWanted(found.member, use) &&
      !isInAny(layout.imports, offset) &&
      fileOfModule(resolver.containerOf(use)) === path
      ? found
      : [];
  });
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

/** Respells the relative imports inside `extents` for the file at `to`. */
export function rebaseSpecifiers(
  { resolver, from, to }: Relocation,
  module: Module,
  extents: readonly Extent[],
): Edit[] {
  const { source, layout } = module;
  const specifiers = isPython(module) ? layout.imports.map(({ specifierAt }) => specifierAt) : layout.paths;
  if (folderOf(from) === folderOf(to)) return [];
  return specifiers
    .filter((at) => source.text[at.start] === '.' && extents.some((extent) => covers(extent, at.start)))
    .map((at) => replaceExtent(at, rebaseSpecifier(resolver.project, source.slice(at), from, to)));
}
