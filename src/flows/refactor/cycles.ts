// Keeps a move from closing an import cycle that would break: it defers a Python import, or else refuses.
import { AgentError } from '../../core/errors';
import { familyOf } from '../../core/names/dialects';
import {
  deferImport,
  findBreak,
  listLoads,
  withPackages,
  type Load,
  type LoadedModule,
} from '../../core/refactor/cycles';
import { readStyle } from '../../core/refactor/import-style';
import { isIndexFile, moduleWordOf } from '../../core/refactor/specifiers';
import { showPath } from '../../core/text/quoting';
import type { RefactorDraft } from './draft';
import { addImports, readLayout, readModule } from './modules';
import type { Snapshot } from './snapshot';

type Graph = Map<string, LoadedModule>;

/** All that `roots` load. `known` spares the parsing of files whose text is the same. */
async function readGraph(
  draft: RefactorDraft,
  snapshot: Snapshot,
  roots: readonly string[],
  known: Graph,
): Promise<Graph> {
  const { resolver } = snapshot;
  const graph: Graph = new Map();
  const seen = new Set<string>();
  let next = await snapshot.run(() => roots.flatMap((root) => withPackages(resolver, root)));
  while (next.length > 0) {
    const paths = [...new Set(next)].filter((path) => !seen.has(path) && seen.add(path) && familyOf(path));
    next = [];
    for (const source of await snapshot.sources(paths)) {
      const old = known.get(source.path);
      const isSame = old?.source.stored === source.stored;
      const layout = isSame ? old.layout : await readLayout(draft, source);
      const loads = isSame ? old.loads : layout ? await snapshot.run(() => listLoads(resolver, source, layout)) : [];
      if (layout) graph.set(source.path, { source, layout, loads });
      next.push(...loads.flatMap(({ files }) => files));
    }
  }
  return graph;
}

async function defer(draft: RefactorDraft, load: Load): Promise<boolean> {
  const { importer, item } = load;
  if (!importer.endsWith('.py') || isIndexFile(importer)) return false;
  const module = await readModule(draft, importer);
  const deferred = deferImport(module, load);
  // A test that patches the name there, or a file that imports it from there, needs it at the top.
  const word = moduleWordOf(importer);
  if (
    !deferred ||
    (await draft.now.codebase.filesHolding([`${word}.${item.local}`, `${word} import ${item.local}`], true)).some(
      (path) => path.endsWith('.py'),
    )
  )
    return false;
  await draft.edit(module.source, deferred.edits);
  await addImports(draft, importer, deferred.forTypes ? [deferred.forTypes] : [], readStyle(module));
  return true;
}

/** Every new cycle passes through `home`. `isNew` tells the imports that the move has made. */
export async function avoidCycles(draft: RefactorDraft, home: string, isNew: (load: Load) => boolean): Promise<void> {
  let graph: Graph = new Map();
  const brokenBefore = new Set<string>();
  for (;;) {
    const { now, start } = draft;
    const current = (graph = await readGraph(draft, now, [home], graph));
    if (![...graph.values()].some(({ loads }) => loads.some(({ files }) => files.includes(home)))) return;
    const entries = [...graph.keys()].filter((path) => !brokenBefore.has(path));
    const breaks = await now.map(entries, (entry) => findBreak(now.resolver, current, entry));
    const failing = entries.filter((_, index) => breaks[index]);
    const before = await readGraph(draft, start, failing, graph);
    for (const entry of failing)
      if (await start.run(() => findBreak(start.resolver, before, entry))) brokenBefore.add(entry);
    const cycle = breaks.find((one, index) => one && !brokenBefore.has(entries[index] ?? ''));
    if (!cycle) return;

    let isMended = false;
    for (const load of cycle.filter(isNew).reverse()) isMended ||= await defer(draft, load);
    if (isMended) continue;
    const way = [...cycle, ...cycle.slice(0, 1)].map(({ importer }) => showPath(importer)).join(' -> ');
    const { importer = '', item } = cycle.at(-1) ?? {};
    throw new AgentError(
      'reply',
      `the move would make an import cycle, in which ${showPath(importer)} reads ${item?.local} before it exists: ${way}`,
      ['move what the code depends on with it, or choose a file outside the cycle'],
    );
  }
}
