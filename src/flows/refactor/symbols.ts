// Reads `NAME` and `PATH::NAME` as a user types them.
import { AgentError } from '../../core/errors';
import type { SymbolName } from '../../core/refactor/refactoring';
import { showPath } from '../../core/text/quoting';
import type { Read } from '../../effects/read';
import { partTyped } from '../view/parts';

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
