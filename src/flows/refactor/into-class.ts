// Makes top-level Python functions into static methods of a class in their file, and mends their uses.
import { AgentError } from '../../core/errors';
import { removeImports } from '../../core/refactor/imports';
import { isInAny, listTopUses, runsAtLoad, type Module } from '../../core/refactor/layout';
import { findSortedIndex, removeFromList } from '../../core/refactor/lists';
import { checkIdentifier } from '../../core/refactor/new-name';
import { findMangled, shiftBlock, type PythonBlock } from '../../core/refactor/python-functions';
import { isCode, type Site } from '../../core/refactor/sites';
import { covers, insertAt, replaceExtent, type OffsetRange, type TextEdit } from '../../core/refactor/source';
import { groupBy } from '../../core/reply/text';
import { showPath } from '../../core/text/quoting';
import { findAliasSites } from './aliases';
import type { RefactorDraft } from './draft';
import { readBlock, readModule } from './modules';
import { ambiguityError, findReferences, requireSure, sitesJudged } from './references';

export interface Grouping {
  path: string;
  /** `*` is every function. */
  names: readonly string[];
  owner: string;
}

/** A place that means one of the functions, by its own name or by an alias. */
interface FunctionUse {
  site: Site;
  name: string;
}

async function readFunctions(draft: RefactorDraft, module: Module, names: readonly string[]): Promise<PythonBlock[]> {
  const { source, facts, layout } = module;
  const blocks: PythonBlock[] = [];
  for (const name of names) {
    const bindings = facts.top.bindings.get(name) ?? [];
    for (const binding of bindings.length > 0 ? bindings : [undefined]) {
      const block = binding && (await readBlock(draft, source, source.offsetOf(binding)));
      if (block?.kind !== 'function' || !layout.statements.some(({ code }) => code.start === block.head))
        throw new AgentError('usage', `${name} is not a function at the top level of ${showPath(source.path)}`);
      const mangled = findMangled(block);
      if (mangled)
        throw new AgentError('reply', `${name} uses ${mangled}, which means another name inside a class`, [
          'rename that first',
        ]);
      blocks.push(block);
    }
  }
  return blocks.sort((a, b) => a.start - b.start);
}

/** The first of `places` at which the class has what its methods need to be defined, and exists before it is used. */
function choosePlace(module: Module, names: readonly string[], blocks: PythonBlock[], places: number[]): number {
  const { source, facts, layout } = module;
  const early = listTopUses(module).filter(
    ({ offset }) => runsAtLoad(layout, offset) && !isInAny(layout.exportLists, offset),
  );
  const fits = (place: number): boolean =>
    early.every(({ name, offset }) => {
      if (!isInAny(blocks, offset)) return !names.includes(name) || offset >= place;
      const [binding] = facts.top.bindings.get(name) ?? [];
      return !names.includes(name) && (!binding || source.offsetOf(binding) < place);
    });
  const place = places.find(fits);
  if (place !== undefined) return place;
  throw new AgentError('reply', `${showPath(source.path)} would use the class while it loads, before it is complete`, [
    'leave out the functions that run while the file loads, or reorder it first',
  ]);
}

/** In an import and in `__all__`, the class takes the functions' place. Elsewhere it is written before their names. */
function mendUses(module: Module, uses: readonly FunctionUse[], owner: string): TextEdit[] {
  const { source, layout } = module;
  const isUsed = (item: OffsetRange): boolean => uses.some(({ site }) => covers(item, site.offset));
  function swap<T extends OffsetRange & { name: string }>(
    items: readonly T[],
    write: (first: T) => string,
    remove: (gone: T[]) => TextEdit[],
  ): TextEdit[] {
    const [first, ...others] = items.filter(isUsed);
    if (!first) return [];
    if (items.some(({ name }) => name === owner)) return remove([first, ...others]);
    // The names that stay move up or down by one, so that a sorted list stays sorted.
    const slots = items.filter((item) => !others.includes(item));
    const kept = slots.filter((item) => item !== first);
    const isSorted =
      findSortedIndex(
        slots.map(({ name }) => name),
        '',
      ) === 0;
    const at = isSorted
      ? findSortedIndex(
          kept.map(({ name }) => name),
          owner,
        )
      : slots.indexOf(first);
    const texts = kept.map((item) => source.slice(item)).toSpliced(at, 0, write(first));
    return [...slots.map((slot, index) => replaceExtent(slot, texts[index])), ...remove(others)];
  }
  const lists = [...layout.imports, ...layout.exportLists];
  return [
    ...layout.imports.flatMap((statement) =>
      swap(
        statement.items,
        () => owner,
        (gone) => removeImports(module, statement, gone),
      ),
    ),
    ...layout.exportLists.flatMap(({ items }) =>
      swap(
        items,
        (first) => source.slice(first).replace(first.name, owner),
        (gone) => removeFromList(source, items, gone),
      ),
    ),
    ...uses
      .filter(({ site }) => !isInAny(lists, site.offset) && site.bindings.length === 0)
      .filter(({ site }) => isCode(site) || isDotted(site))
      .map(({ site, name }) => qualify(site, name, owner)),
  ];
}

const isDotted = ({ source, offset }: Site): boolean => /\w[.:]$/.test(source.before(offset));

const qualify = ({ source, offset }: Site, name: string, owner: string): TextEdit => ({
  start: offset,
  end: offset + (/^[\p{L}\p{N}_]+/u.exec(source.after(offset))?.[0].length ?? 0),
  text: `${owner}.${name}`,
});

async function redirectUses(draft: RefactorDraft, { path, names, owner }: Grouping): Promise<void> {
  const uses: FunctionUse[] = [];
  for (const name of names) {
    const judged = await findReferences(draft, { path, name });
    requireSure(draft, judged);
    const sites = [...sitesJudged(judged, 'ours'), ...(await findAliasSites(draft, judged.references))];
    uses.push(...sites.map((site) => ({ site, name })));
    for (const site of sitesJudged(judged, 'doubtful'))
      draft.doubt(site, `${name} was left here, and may mean what is now ${owner}.${name}`);
  }
  for (const [holder, own] of groupBy(uses, ({ site }) => site.path)) {
    const source = await draft.open(holder);
    if (!holder.endsWith('.py')) {
      const dotted = own.filter(({ site }) => isDotted(site));
      await draft.edit(
        source,
        dotted.map(({ site, name }) => qualify(site, name, owner)),
      );
      continue;
    }
    const module = await readModule(draft, holder);
    const { facts, layout } = module;
    const isStuck = (site: Site): boolean =>
      site.context === 'string'
        ? !isDotted(site) && !isInAny(layout.exportLists, site.offset)
        : holder !== path && site.bindings.length > 0 && !isInAny(layout.imports, site.offset);
    const stuck = own.map(({ site }) => site).filter(isStuck);
    if (stuck.length > 0)
      throw ambiguityError('these places name a function in a way that a method cannot be named', stuck, [
        'use the function plainly there first',
      ]);
    const rival = facts.bindings.find(({ name, scope }) => name === owner && (holder !== path || scope !== facts.top));
    const isOwnImport = layout.imports.some(
      (statement) =>
        statement.items.some(({ local }) => local === owner) && own.some(({ site }) => covers(statement, site.offset)),
    );
    if (rival && !isOwnImport)
      throw new AgentError('usage', `${showPath(holder)}:${rival.line}: the name ${owner} is taken`);
    await draft.edit(source, mendUses(module, own, owner));
  }
}

export async function moveIntoClass(draft: RefactorDraft, { path, owner, ...wanted }: Grouping): Promise<void> {
  checkIdentifier(owner, 'python');
  const original = await readModule(draft, path);
  const functions = original.facts.bindings.filter(
    ({ scope, kind }) => scope === original.facts.top && kind === 'function',
  );
  const names = [...new Set(wanted.names.includes('*') ? functions.map(({ name }) => name) : wanted.names)];
  if (names.length === 0) throw new AgentError('usage', `${showPath(path)} has no function at its top level`);

  /** The functions, the class if it exists, and the places where the methods may go. */
  async function survey(module: Module): Promise<{ blocks: PythonBlock[]; home?: PythonBlock; places: number[] }> {
    const blocks = await readFunctions(draft, module, names);
    const [binding] = module.facts.top.bindings.get(owner) ?? [];
    if (!binding) return { blocks, places: blocks.map(({ start }) => start) };
    const home = await readBlock(draft, module.source, module.source.offsetOf(binding));
    const taken = names.find((name) => binding.body?.bindings.has(name));
    if (home?.kind !== 'class' || taken || module.source.before(home.body).trim() !== '')
      throw new AgentError(
        'usage',
        `${showPath(path)}:${binding.line}: ${owner} ${taken ? `already has ${taken}` : 'is no class that can take methods'}`,
      );
    return { blocks, home, places: [home.end] };
  }
  const before = await survey(original);
  const choice = before.places.indexOf(choosePlace(original, names, before.blocks, before.places));
  await redirectUses(draft, { path, names, owner });

  const module = await readModule(draft, path);
  const { source } = module;
  const { blocks, home, places } = await survey(module);
  const indent = source.indentAt(home?.body ?? blocks[0]?.body ?? 0) || '    ';
  const methods = blocks.map((block) =>
    source.excerpt(block, [insertAt(block.head, `${indent}@staticmethod\n`), ...shiftBlock(source, block, '', indent)]),
  );
  const place = places[choice] ?? 0;
  const text = methods.map((method) => method.replace(/\n?$/, '\n')).join('\n');
  const opening = home ? `${source.text[place - 1] === '\n' ? '' : '\n'}\n` : `class ${owner}:\n`;
  await draft.edit(source, [
    ...(home ? [insertAt(place, opening + text)] : []),
    ...blocks.map((block) => replaceExtent(block, !home && block.start === place ? opening + text : '')),
  ]);
}
