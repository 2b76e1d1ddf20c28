// Lists the definitions and uses of a name, for `refs`.
import type { GateAnnotation } from '../../core/evaluate/gate';
import type { SymbolName } from '../../core/refactor/refactoring';
import { isCode, type Site } from '../../core/refactor/sites';
import { byPath } from '../../core/text/paths';
import { findAliasSites } from './aliases';
import { findSites, listDefinitions } from './definitions';
import { RefactorDraft, type RefactorFx } from './draft';
import { judgeSites, sitesJudged } from './references';

export interface Reference {
  path: string;
  line: number;
  /** In bytes from 1, as git grep counts. */
  column: number;
  text: string;
  /** What is `possible` cannot be told from a use of a namesake. */
  kind: 'definition' | 'use' | 'possible';
}

function describeSite({ source, offset, path, line }: Site, kind: Reference['kind']): Reference {
  const before = source.before(offset);
  return { path, line, column: new TextEncoder().encode(before).length + 1, text: before + source.after(offset), kind };
}

/** A name with several definitions gives the references of them all, and one with none every use in code. */
export async function listReferences(
  fx: RefactorFx,
  symbol: SymbolName,
): Promise<{ references: Reference[]; doubts: readonly GateAnnotation[] }> {
  const draft = new RefactorDraft(fx, { diffs: [] });
  if (symbol.path !== undefined) await draft.open(symbol.path);
  const sites = await findSites(draft, symbol);
  const definitions = await listDefinitions(draft, sites, symbol);
  const found = new Map<string, Reference>();
  const add = (some: readonly Site[], kind: Reference['kind']): void => {
    for (const site of some) {
      const key = `${site.offset}:${site.path}`;
      if ((found.get(key)?.kind ?? 'possible') === 'possible') found.set(key, describeSite(site, kind));
    }
  };
  add(
    definitions.flat().map(({ site }) => site),
    'definition',
  );
  for (const definition of definitions) {
    const judged = await judgeSites(draft, sites, definition);
    add(
      sitesJudged(judged, 'ours').filter(({ context }) => context !== 'comment' && context !== 'text'),
      'use',
    );
    add(await findAliasSites(draft, judged.references), 'use');
    add(sitesJudged(judged, 'ambiguous'), 'possible');
  }
  if (definitions.length === 0 && symbol.path === undefined && !/[.:]/.test(symbol.name))
    add(sites.filter(isCode), 'use');
  const references = [...found.values()].sort(
    (a, b) => byPath(a.path, b.path) || a.line - b.line || a.column - b.column,
  );
  return { references, doubts: (await draft.finish()).doubts ?? [] };
}
