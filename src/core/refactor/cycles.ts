// Plays the loading of modules through, to find an import cycle in which a name is read before it exists.
import { lineage } from '../text/paths';
import { readStyle, writeImport } from './import-style';
import { listLeadingImports, removeImports } from './imports';
import {
  isInAny,
  listTopUses,
  runsAtLoad,
  type Import,
  type ImportItem,
  type ImportStatement,
  type Layout,
  type Module,
} from './layout';
import { locateImport } from './relocation';
import type { ThoroughResolver } from './resolver';
import { covers, insertAt, type TextEdit, type ParsedSource } from './source';

/** An import that runs when its file is loaded. */
export interface Load {
  importer: string;
  item: ImportItem;
  statement: ImportStatement;
  /** The files that it loads, in order: in Python, each package on the way. */
  files: string[];
  /** The last of them is what it binds. */
  isWhole: boolean;
}

export interface LoadedModule {
  source: ParsedSource;
  layout: Layout;
  loads: Load[];
}

export function withPackages({ project }: ThoroughResolver, path: string): string[] {
  const packages = path.endsWith('.py') ? lineage(path).map((folder) => `${folder}/__init__.py`) : [];
  return [...packages.filter((one) => one !== path && project.paths().has(one)), path];
}

export const listLoads = (resolver: ThoroughResolver, { path }: ParsedSource, layout: Layout): Load[] =>
  layout.imports
    .filter(({ start }) => !isInAny(layout.bodies, start))
    .flatMap((statement) =>
      statement.items.flatMap((item) => {
        const { file, module } = item.isType ? {} : locateImport(resolver, path, item);
        const target = module ?? file;
        return target
          ? { importer: path, item, statement, files: withPackages(resolver, target), isWhole: !!module }
          : [];
      }),
    );

/** The loads that lead from the unfinished module to the one that fails, which is the last. */
export function findBreak(
  resolver: ThoroughResolver,
  graph: ReadonlyMap<string, LoadedModule>,
  entry: string,
): Load[] | undefined {
  const started = new Set<string>();
  const stack: Load[] = [];

  function fails(load: Load, { source, layout }: LoadedModule): boolean {
    const { item, statement, isWhole } = load;
    const isUnfinished = (path: string): boolean => stack.some(({ importer }) => importer === path);
    const target = load.files.at(-1) ?? '';
    if (!isUnfinished(target)) return false;
    const eagerUses = (): ReturnType<typeof listTopUses> =>
      listTopUses({ source, layout, facts: resolver.factsOf(source) }).filter(
        ({ name, offset, use }) =>
          name === item.local && !use?.isType && runsAtLoad(layout, offset) && !isInAny(layout.exportLists, offset),
      );
    if (!source.path.endsWith('.py') && !statement.isRequire) {
      // An ES module runs after all its imports, and only its function declarations exist before that.
      const [{ use } = {}] = item.isExport ? [] : eagerUses();
      const found = use && resolver.resolve(use);
      const [binding] = found?.kind === 'bindings' ? found.bindings : [];
      const home = binding && graph.get(binding.path)?.source;
      if (!binding || !home) return found?.kind === 'module';
      return (
        (isUnfinished(binding.path) || !started.has(binding.path)) &&
        !/\bfunction\b/.test(home.before(home.offsetOf(binding)))
      );
    }
    const [home, reached] = [
      graph.get(target),
      stack.find(({ importer }) => importer === target)?.statement.start ?? 0,
    ];
    if (
      isWhole &&
      statement.isRequire &&
      home?.layout.exportLists.some(({ kind, start }) => kind === 'object' && start > reached)
    )
      return true;
    const names = isWhole
      ? eagerUses().map(({ offset }) => /^\.(\w+)/.exec(source.after(offset + item.local.length))?.[1] ?? '')
      : [item.name];
    return names.some((name) =>
      resolver
        .factsOf({ path: target })
        .exported.bindings.get(name)
        ?.every((binding) => (home?.source.offsetOf(binding) ?? 0) >= reached),
    );
  }

  function visit(path: string): Load[] | undefined {
    const file = graph.get(path);
    if (!file || started.has(path)) return undefined;
    started.add(path);
    for (const load of file.loads) {
      stack.push(load);
      const broken = visitAll(load.files);
      if (broken) return broken;
      if (fails(load, file)) return stack.slice(stack.findIndex(({ importer }) => importer === load.files.at(-1)));
      stack.pop();
    }
    return undefined;
  }

  const visitAll = (paths: readonly string[]): Load[] | undefined =>
    paths.reduce<Load[] | undefined>((broken, path) => broken ?? visit(path), undefined);
  return visitAll(withPackages(resolver, entry));
}

/** In order among the imports that open a function, or else above its first statement and that one's comments. */
function insertLocalImport(source: ParsedSource, opening: number, line: string): TextEdit {
  const text = `${source.indentAt(opening)}${line}\n`;
  const lineAt = (offset: number): string => source.after(offset).trim();
  const isImport = (offset: number): boolean => /^(from|import) [^(\\]*$/.test(lineAt(offset));
  let at = source.lineStart(opening);
  if (isImport(at)) {
    while (isImport(at) && lineAt(at) < line) at = source.nextLine(at);
    return insertAt(at, text);
  }
  while (lineAt(source.lineStart(at - 1)).startsWith('#') && !/['"]{3}/.test(lineAt(source.lineStart(at - 1))))
    at = source.lineStart(at - 1);
  return insertAt(at, `${text}\n`);
}

/** Moves a Python import into the functions that use it. Undefined if the module needs it while it loads. */
export function deferImport(
  module: Module,
  { item: { start } }: Load,
): { edits: TextEdit[]; forTypes?: Import } | undefined {
  const { source, layout } = module;
  const statement = listLeadingImports(module).find((one) => covers(one, start));
  const item = statement?.items.find((one) => one.start === start);
  if (!statement || !item || layout.exportLists.some(({ items }) => items.some(({ name }) => name === item.local)))
    return undefined;
  const uses = listTopUses(module)
    .filter(({ name }) => name === item.local)
    .map(({ offset }) => offset);
  const bodies = new Set(uses.flatMap((offset) => layout.bodies.find((body) => covers(body, offset)) ?? []));
  const openings = [...bodies].flatMap(({ opening }) =>
    opening !== undefined && source.before(opening).trim() === '' ? opening : [],
  );
  if (uses.length === 0 || uses.some((offset) => runsAtLoad(layout, offset)) || openings.length < bodies.size)
    return undefined;
  const line = writeImport([item], readStyle(module));
  const local = openings.map((offset) => insertLocalImport(source, offset, line));
  const forTypes = uses.some((offset) => !isInAny(layout.bodies, offset)) ? { ...item, isType: true } : undefined;
  return { edits: [...removeImports(module, statement, [item]), ...local], forTypes };
}
