// Moves a file, and mends its importers and its own relative imports.
import { AgentError, messageOf } from '../../core/errors';
import { applyReplacements } from '../../core/lsp/positions';
import { familyOf } from '../../core/names/dialects';
import { joinPath } from '../../core/names/modules/paths';
import { readStyle } from '../../core/refactor/import-style';
import { isInAny, isPython, type Module } from '../../core/refactor/layout';
import { findPrecedent } from '../../core/refactor/needs';
import { checkIdentifier } from '../../core/refactor/new-name';
import { redirectImports } from '../../core/refactor/redirect';
import type { MoveFile } from '../../core/refactor/refactoring';
import { rebaseSpecifiers, type Relocation } from '../../core/refactor/relocation';
import { fileOfModule, locateModule } from '../../core/refactor/resolver';
import { replaceExtent, type TextEdit, type OffsetRange } from '../../core/refactor/source';
import { dottedNameOf, isIndexFile, moduleWordOf, relativePath, writeSpecifier } from '../../core/refactor/specifiers';
import { baseName, folderOf } from '../../core/text/paths';
import { shellWord, showPath } from '../../core/text/quoting';
import { avoidCycles } from './cycles';
import type { RefactorDraft } from './draft';
import { addImports, createPackages, findImporters, readModule } from './modules';
import { mendDottedMentions, mendPathMentions } from './moved-mentions';
import { ambiguityError } from './references';

export function checkModuleName(path: string): void {
  if (path.endsWith('.py')) checkIdentifier(moduleWordOf(path), 'python');
}

/** The strings in a JavaScript module that name the moved file. */
const findPaths = ({ resolver, from }: Relocation, { source, layout }: Module): OffsetRange[] =>
  layout.paths.filter((at) => fileOfModule(locateModule(resolver.project, source.path, source.slice(at))) === from);

function respellPath({ resolver, from, to }: Relocation, { source }: Module, at: OffsetRange): TextEdit {
  const [, specifier = '', query = ''] = /^([^?]*)(.*)$/s.exec(source.slice(at)) ?? [];
  return replaceExtent(at, writeSpecifier(resolver.project, source.path, to, { specifier, target: from }) + query);
}

/** Points the importers at the new file. Throws if one of them takes a moved name in a way that cannot be mended. */
export async function redirectOthers(
  draft: RefactorDraft,
  importers: readonly Module[],
  move: Relocation,
): Promise<void> {
  const { names } = move;
  const plans = await draft.now.map(importers, (module) => {
    const { source, layout } = module;
    const paths = findPaths(move, module);
    if (!isPython(module) && move.keepsOrder)
      return { module, edits: paths.map((at) => respellPath(move, module, at)), additions: [], stuck: [], mocks: [] };
    const { edits, additions, stuck } = redirectImports(module, move);
    const loose = paths.filter(
      ({ start }) =>
        !isInAny(
          layout.imports.filter(({ items }) => items.length > 0),
          start,
        ),
    );
    const isMock = ({ start }: OffsetRange): boolean => /mock\w*\(\s*.$/i.test(source.before(start));
    // In `require('./a').b` and `const { b } = await import('./a')`, the line shows what is taken.
    const takenAt = ({ start, end }: OffsetRange): string[] | undefined =>
      (
        /^['"]\s*\)\)?\.(?!then\b)([\w$]+)/.exec(source.after(end))?.[1] ??
        /\{([^{}]*)\}\s*=\s*(await import|require)\(.$/.exec(source.before(start))?.[1]
      )
        ?.split(',')
        .map((one) => one.trim().replace(/\W.*/, ''));
    for (const at of loose.filter((one) => !names || !isMock(one))) {
      const taken = takenAt(at);
      if (!names || taken?.every((name) => names.has(name))) edits.push(respellPath(move, module, at));
      else if (
        [...names].some((name) =>
          taken
            ? taken.includes(name)
            : source.findWord(name).length > 0 &&
              !layout.imports.some(({ items }) => items.some((item) => item.name === name)),
        )
      )
        stuck.push(at.start);
    }
    return { module, edits, additions, stuck, mocks: names && edits.length > 0 ? loose.filter(isMock) : [] };
  });
  const stuck = plans.flatMap(({ module: { source }, stuck: offsets }) =>
    offsets.map((offset) => ({ source, offset })),
  );
  if (stuck.length > 0)
    throw ambiguityError('these places take the old module as a whole, and may need what moves', stuck, [
      'import the names plainly there first, or move the whole file',
    ]);
  for (const { module, edits, additions, mocks } of plans) {
    for (const { start } of mocks)
      draft.doubt(module.source.placeOf(start), `this mock no longer covers what moved to ${move.to}`);
    await draft.edit(module.source, edits);
    await addImports(draft, module.source.path, additions, readStyle(module));
  }
}

async function moveModule(draft: RefactorDraft, from: string, to: string, family: 'python' | 'js'): Promise<void> {
  const original = await draft.open(from);
  const isModule = familyOf(from) === family;
  if (family === 'python') {
    if (isIndexFile(from))
      throw new AgentError('usage', `${showPath(from)} is a package, which cannot move without its folder`, [
        `move what it defines: git agent move ${shellWord(`${from}::*`)} ${shellWord(to)}`,
      ]);
    checkModuleName(to);
    await createPackages(draft, to);
  }
  // For a moment both exist, so that old imports resolve and new ones can be written.
  await draft.write(to, '');
  const { now } = draft;
  const move: Relocation = { resolver: now.resolver, from, to, keepsOrder: true };
  const importers = await findImporters(draft, from, family);
  if (isModule) draft.requireReadable(from);
  const own = isModule ? await readModule(draft, from) : undefined;
  const edits = own ? await now.run(() => rebaseSpecifiers(move, own, [{ start: 0, end: Infinity }])) : [];
  const dotted = await now.run(() =>
    [from, to].map((path) => dottedNameOf(now.project, path, findPrecedent(move, ...importers))),
  );
  await redirectOthers(draft, importers, move);
  await draft.write(to, undefined);
  await draft.edit(original, edits);
  await draft.move(from, to);
  if (folderOf(from) !== folderOf(to) && /\b(__file__|__dirname|import\.meta\.dirname)\b/.test(original.text))
    draft.doubt(
      original.placeOf(original.text.search(/__file__|__dirname|import\.meta\.dirname/)),
      'this path starts from the folder of its file, which has changed',
    );
  if (family !== 'python') return;
  if (folderOf(from) !== folderOf(to)) await avoidCycles(draft, to, () => false);
  await mendDottedMentions(draft, dotted[0] ?? '', dotted[1] ?? '');
}

/** An include is written from its own folder, or from one that the compiler searches. */
async function moveIncluded(draft: RefactorDraft, from: string, to: string): Promise<void> {
  const { start } = draft;
  const sources = [
    ...(await draft.findHolders(baseName(from), (path) => familyOf(path) === 'c' && path !== from)),
    await draft.open(from),
  ];
  draft.requireReadable(from);
  for (const source of sources) {
    const home = source.path === from ? to : source.path;
    const edits = await start.map(
      [...source.text.matchAll(/(?<=^[ \t]*#\s*include\s*["<])[^">\n]+/gm)],
      ({ 0: written, index }): TextEdit[] => {
        const target = fileOfModule(locateModule(start.project, source.path, `"${written}"`));
        const isRelative = joinPath(folderOf(source.path), written) === target;
        if (!target || (target !== from && !(source.path === from && isRelative))) return [];
        const [path, root] = [target === from ? to : target, joinPath(target.slice(0, -written.length))];
        const searched = relativePath(root, path);
        return [
          {
            start: index,
            end: index + written.length,
            text: isRelative || searched.startsWith('..') ? relativePath(folderOf(home), path) : searched,
          },
        ];
      },
    );
    await draft.edit(source, edits.flat());
  }
  await draft.move(from, to);
}

async function moveByServer(draft: RefactorDraft, from: string, to: string): Promise<void> {
  const revision = {
    commit: draft.overlay.commit,
    overlay: draft.overlay.diffs.map(({ path, after }) => ({ path, text: after })),
  };
  const edit = await draft.fx.languages
    .serverFor(from)
    ?.willRenameFiles(revision, [{ from, to }])
    .catch((error: unknown) => {
      throw error instanceof AgentError
        ? error
        : new AgentError('reply', `the language server cannot move ${showPath(from)}: ${messageOf(error)}`);
    });
  const family = familyOf(from);
  // These find a file by its folder, or by what it declares.
  const isFree =
    family === 'csharp' ||
    ((family === 'go' || from.endsWith('.kt')) && folderOf(from) === folderOf(to)) ||
    family === 'shell';
  if (!edit?.replacements.length && !isFree) {
    const hint =
      from.endsWith('.java') && folderOf(from) === folderOf(to)
        ? `rename its class, and the file follows: git agent rename ${shellWord(`${from}::${moduleWordOf(from)}`)} ${shellWord(moduleWordOf(to))}`
        : 'describe the move to git agent run --find';
    throw new AgentError(
      'reply',
      `the imports of ${showPath(from)} cannot be mended in its language${family === 'rust' ? ' without rust-analyzer, or outside its folder' : ''}`,
      [hint],
    );
  }
  for (const path of new Set(edit?.replacements.map((one) => one.path)))
    await draft.write(
      path,
      applyReplacements((await draft.open(path)).stored, edit?.replacements.filter((one) => one.path === path) ?? []),
    );
  await draft.move(from, to);
}

export async function moveFile(draft: RefactorDraft, { path, destination }: MoveFile): Promise<void> {
  await draft.open(path);
  if ((await draft.start.codebase.paths()).includes(destination))
    throw new AgentError('usage', `${showPath(destination)} already exists`, [
      `to merge the two: git agent move ${shellWord(`${path}::*`)} ${shellWord(destination)}`,
    ]);
  const family = familyOf(path);
  if (family && familyOf(destination) !== family && /\.\w+$/.test(path))
    throw new AgentError(
      'usage',
      `${showPath(destination)} is not a name for a file in the language of ${showPath(path)}`,
      ['to move it into a new folder, end the destination with a slash'],
    );
  // A script may import any file, such as a style sheet.
  if (!family || family === 'python' || family === 'js') await moveModule(draft, path, destination, family ?? 'js');
  else await (family === 'c' ? moveIncluded : moveByServer)(draft, path, destination);
  await mendPathMentions(draft, path, destination);
}
