// Carries out one refactoring on top of an overlay. It writes and prints nothing.
import { AgentError } from '../../core/errors';
import { familyOf } from '../../core/names/dialects';
import type { MoveSymbols, Overlay, Refactoring } from '../../core/refactor/refactoring';
import { ownName } from '../../core/syntax/definitions';
import { addParameter } from './add-parameter';
import { RefactorDraft, type RefactorFx } from './draft';
import { moveIntoClass } from './into-class';
import { moveFile } from './move-file';
import { moveSymbols } from './move-symbols';
import { moveOutOfClass } from './out-of-class';
import { renameSymbol } from './rename';

type Step = (draft: RefactorDraft) => Promise<void>;

/** Methods leave their class, all go to the other file, and there they join the new class. */
function stepsOfMove(move: MoveSymbols): Step[] {
  const { path, destination, owner } = move;
  const isPython = familyOf(path) === 'python';
  if (owner !== undefined && (!isPython || (destination !== path && move.names.includes('*'))))
    throw new AgentError('usage', 'only Python functions move into a class, and * only within their own file');
  const methods = isPython ? [...new Set(move.names)].filter((name) => name.includes('.')) : [];
  const names = isPython ? move.names.map(ownName) : move.names;
  const steps: Step[] = methods.map((name) => (draft) => moveOutOfClass(draft, { path, name }));
  if (destination !== path || (methods.length === 0 && owner === undefined))
    steps.push((draft) => moveSymbols(draft, { ...move, names }));
  if (owner !== undefined) steps.push((draft) => moveIntoClass(draft, { path: destination, names, owner }));
  return steps;
}

function stepsOf(refactoring: Refactoring): Step[] {
  switch (refactoring.kind) {
    case 'renameSymbol':
      return [(draft) => renameSymbol(draft, refactoring)];
    case 'moveSymbols':
      return stepsOfMove(refactoring);
    case 'moveFile':
      return [(draft) => moveFile(draft, refactoring)];
    case 'addParameter':
      return [(draft) => addParameter(draft, refactoring)];
  }
}

/**
 * Gives the overlay with the refactoring added. Throws an AgentError of kind `usage` for a wrong name or path, `reply`
 * where it cannot be done safely, and `policy` for a file that it needs and cannot read.
 */
export async function applyRefactoring(fx: RefactorFx, refactoring: Refactoring, overlay: Overlay): Promise<Overlay> {
  let result = overlay;
  for (const step of stepsOf(refactoring)) {
    const draft = new RefactorDraft(fx, result);
    await step(draft);
    result = await draft.finish();
  }
  return result;
}
