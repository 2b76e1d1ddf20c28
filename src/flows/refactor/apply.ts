// Carries out one refactoring on top of an overlay. It writes and prints nothing.
import type { Overlay, Refactoring } from '../../core/refactor/refactoring';
import { addParameter } from './add-parameter';
import { RefactorDraft, type RefactorFx } from './draft';
import { moveFile } from './move-file';
import { moveSymbols } from './move-symbols';
import { renameSymbol } from './rename';

/**
 * Gives the overlay with the refactoring added. Throws an AgentError of kind `usage` for a wrong name or path, `reply`
 * where it cannot be done safely, and `policy` for a file that it needs and cannot read.
 */
export async function applyRefactoring(fx: RefactorFx, refactoring: Refactoring, overlay: Overlay): Promise<Overlay> {
  const draft = new RefactorDraft(fx, overlay);
  if (refactoring.kind === 'renameSymbol') await renameSymbol(draft, refactoring);
  else if (refactoring.kind === 'moveSymbols') await moveSymbols(draft, refactoring);
  else if (refactoring.kind === 'moveFile') await moveFile(draft, refactoring);
  else await addParameter(draft, refactoring);
  return draft.finish();
}
