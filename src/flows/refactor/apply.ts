// Carries out one operation on top of an overlay. It writes and prints nothing.
import { AgentError } from '../../core/errors';
import type { Operation, Overlay } from '../../core/refactor/operation';
import type { Can } from '../../effects';

export type RefactorFx = Can<'read' | 'syntax' | 'languages'>;

/**
 * Gives the overlay with the operation added. Throws an AgentError of kind `usage` for a wrong name or path, `reply`
 * where it cannot be done safely, and `policy` for a file that it needs and cannot read.
 */
export async function applyOperation(_fx: RefactorFx, { kind }: Operation, _overlay: Overlay): Promise<Overlay> {
  throw new AgentError('usage', `${kind} is not built yet`);
}
