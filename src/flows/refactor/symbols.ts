// Reads `NAME` and `PATH::NAME` as a user types them, and finds the file of a name whose path is missing or wrong.
import { AgentError } from '../../core/errors';
import type { Overlay, SymbolName } from '../../core/refactor/refactoring';
import { showPath } from '../../core/text/quoting';
import type { Read } from '../../effects/read';
import { partTyped } from '../view/parts';
import { chooseDefinition, findSites, listDefinitions } from './definitions';
import { RefactorDraft, type RefactorFx } from './draft';

export function parseSymbol(read: Read, typed: string): SymbolName {
  const part = partTyped(read, typed);
  if (part && 'name' in part) return part;
  const path = /^(.*[./].*?)::/.exec(typed)?.[1];
  if (path)
    throw new AgentError('usage', `${showPath(path)} does not exist`, ['a path starts from the current folder']);
  if (typed.includes('/') || part)
    throw new AgentError('usage', `'${typed}' is not a name`, ['write NAME, Class.NAME or PATH::NAME']);
  return { name: typed };
}

/** The given path if that file defines the name, and else the one file that does. */
export async function findDefiningFile(fx: RefactorFx, symbol: SymbolName, overlay: Overlay): Promise<string> {
  const draft = new RefactorDraft(fx, overlay);
  const sites = await findSites(draft, symbol);
  const [here] = symbol.path === undefined ? [] : await listDefinitions(draft, sites, symbol);
  return (here ?? (await chooseDefinition(draft, sites, { name: symbol.name })))[0].site.path;
}
