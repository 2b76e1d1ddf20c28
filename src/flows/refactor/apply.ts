// Carries out one operation on top of an overlay. It writes and prints nothing.
import { AgentError } from '../../core/errors';
import type { Operation, Overlay } from '../../core/refactor/operation';
import { Draft, type RefactorFx } from './draft';
import { renameSymbol } from './rename';

/**
 * Gives the overlay with the operation added. Throws an AgentError of kind `usage` for a wrong name or path, `reply`
 * where it cannot be done safely, and `policy` for a file that it needs and cannot read.
 */
export async function applyOperation(fx: RefactorFx, operation: Operation, overlay: Overlay): Promise<Overlay> {
  const draft = new Draft(fx, overlay);
  if (operation.kind === 'renameSymbol') await renameSymbol(draft, operation);
  else throw new AgentError('usage', `${operation.kind} is not built yet`);
  return draft.finish();
}
