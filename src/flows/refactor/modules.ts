// Reads Python and JavaScript modules, finds their importers, and adds imports and exports to them.
import { AgentError } from '../../core/errors';
import { hasGeneratedName } from '../../core/locate/roles';
import { familyOf } from '../../core/names/dialects';
import { addExport } from '../../core/refactor/exports';
import type { Style } from '../../core/refactor/import-style';
import { addImport, hasImport, listTypeImports, removeImports } from '../../core/refactor/imports';
import type { Import, Layout, Module } from '../../core/refactor/layout';
import { readJavaScriptLayout } from '../../core/refactor/layout-javascript';
import { readPythonLayout } from '../../core/refactor/layout-python';
import { readBlockAt, type PythonBlock } from '../../core/refactor/python-functions';
import { locateModule } from '../../core/refactor/resolver';
import type { ParsedSource } from '../../core/refactor/source';
import { isIndexFile, moduleWordOf } from '../../core/refactor/specifiers';
import { folderOf, isWithin } from '../../core/text/paths';
import { showPath } from '../../core/text/quoting';
import type { RefactorDraft } from './draft';

export const readLayout = ({ fx }: RefactorDraft, source: ParsedSource): Promise<Layout | undefined> =>
  fx.syntax.readTree(source.path, source.stored, (root, { name }) =>
    (name === 'python' ? readPythonLayout : readJavaScriptLayout)(root, source),
  );

export const readBlock = (
  { fx }: RefactorDraft,
  source: ParsedSource,
  offset: number,
): Promise<PythonBlock | undefined> =>
  fx.syntax.readTree(source.path, source.stored, (root) => readBlockAt(root, source, offset));

export async function readModule(draft: RefactorDraft, path: string): Promise<Module> {
  const source = await draft.open(path);
  const [facts, layout] = [await draft.now.facts(path), await readLayout(draft, source)];
  if (facts && layout) return { source, facts, layout };
  throw new AgentError('reply', `${showPath(path)} may need a change, but cannot be parsed`);
}

/** The modules of a family that may import the file at `path`. `isWanted` spares the parsing of the others. */
export async function findImporters(
  draft: RefactorDraft,
  path: string,
  family: 'python' | 'js',
  isWanted: (source: ParsedSource) => boolean = () => true,
): Promise<Module[]> {
  const word = moduleWordOf(path);
  const isKin = (one: string): boolean => familyOf(one) === family && one !== path && !hasGeneratedName(one);
  const named = word === '.' ? [] : await draft.findHolders(word, isKin);
  const escaped = word.replace(/\W/g, '\\$&');
  const pattern = new RegExp(
    family === 'js'
      ? `['"][^'"\\n]*${escaped}[^'"\\n]*['"]`
      : `\\b(from|import)\\s.*\\b${escaped}\\b|^\\s+${escaped}\\b.*[,)]|^\\s+${escaped}$|\\.${escaped}\\.`,
    'm',
  );
  // An index file is also imported as `.` or `..`, or by the name of its package.
  const below = isIndexFile(path)
    ? (await draft.start.codebase.paths()).filter(
        (one) => isKin(one) && (family === 'js' || isWithin(folderOf(path), one)),
      )
    : [];
  const spelled =
    below.length === 0 ? [] : await draft.start.codebase.filesHolding(family === 'js' ? ["'.", '".'] : ['from .']);
  const near = await draft.start.sources(spelled.filter((one) => isKin(one) && isWithin(folderOf(path), one)));
  const sources = [
    ...named.filter(({ text }) => pattern.test(text)),
    ...near.filter(({ text }) => /from \.+ import|['"][./]+(index[.\w]*)?['"]/.test(text)),
  ];
  if (isIndexFile(path) && family === 'js') sources.push(...(await draft.findHolders('index', isKin)));
  const modules: Module[] = [];
  for (const one of new Set(sources.filter(isWanted).map((source) => source.path)))
    modules.push(await readModule(draft, one));
  return modules;
}

/** One at a time, since each takes its place among those before it. */
export async function addImports(
  draft: RefactorDraft,
  path: string,
  imports: readonly Import[],
  style: Style,
): Promise<void> {
  for (const wanted of imports) {
    const source = await draft.open(path);
    const layout = await readLayout(draft, source);
    if (!layout || hasImport({ layout }, wanted)) continue;
    const outline = { source, layout };
    if (
      style.isPython &&
      wanted.isType &&
      listTypeImports(outline).length === 0 &&
      !hasImport(outline, TYPE_CHECKING)
    ) {
      await addImports(draft, path, [TYPE_CHECKING, wanted], style);
      continue;
    }
    // What only a type checker saw is now needed when the program runs.
    const weaker = layout.imports.find(
      ({ items }) =>
        !wanted.isType &&
        !wanted.isExport &&
        items.some((item) => item.isType && !item.isExport && item.local === wanted.local),
    );
    if (weaker) {
      await draft.edit(
        source,
        removeImports(
          outline,
          weaker,
          weaker.items.filter(({ local }) => local === wanted.local),
        ),
      );
      await addImports(draft, path, [wanted], style);
      continue;
    }
    const { start } = draft;
    const isOwn = (specifier: string): boolean =>
      locateModule(start.project, path, style.isPython ? specifier.replace(/\..*/, '') : specifier).kind === 'module';
    await draft.edit(source, await start.run(() => addImport(outline, wanted, style, isOwn)));
  }
}

const TYPE_CHECKING: Import = { specifier: 'typing', name: 'TYPE_CHECKING', local: 'TYPE_CHECKING' };

export async function addExports(
  draft: RefactorDraft,
  path: string,
  exports: readonly { local: string; name: string }[],
  style: Style,
): Promise<void> {
  for (const { local, name } of exports) {
    const module = await readModule(draft, path);
    await draft.edit(module.source, addExport(module, local, name, style));
  }
}

/** A new folder inside a Python package becomes a package too. */
export async function createPackages(draft: RefactorDraft, path: string): Promise<void> {
  if (!path.endsWith('.py')) return;
  const paths = await draft.start.codebase.paths();
  const fresh: string[] = [];
  let folder = folderOf(path);
  for (; folder !== '.' && !paths.some((one) => isWithin(folder, one)); folder = folderOf(folder))
    fresh.push(`${folder}/__init__.py`);
  if (paths.includes(`${folder}/__init__.py`))
    for (const file of fresh.filter((one) => one !== path)) await draft.write(file, '');
}
