// The questions that turn an instruction into operations.
import type { AddParameter, Refactoring } from '../../refactor/refactoring';
import { ownName } from '../../syntax/definitions';
import type { Operands, OperationKind } from '../operands';
import { askClass, askMove } from './move';
import { askParameter, statesEffect } from './parameter';
import type { Interview } from './question';
import { askRename } from './rename';

export interface Decision {
  /** Empty where the instruction asks for something else. */
  refactorings: Refactoring[];
  /** The function whose body must still be changed, to use its new parameter. */
  unfinished?: AddParameter;
}

export function* askOperations(kinds: readonly OperationKind[], operands: Operands): Interview<Decision> {
  const has = (kind: OperationKind): boolean => kinds.includes(kind);
  const added = has('addParameter') ? yield* askParameter(operands) : undefined;
  if (added) return { refactorings: [added], unfinished: statesEffect(operands.instruction) ? added : undefined };
  const grouped = has('moveIntoClass') ? yield* askClass(operands) : [];
  if (grouped.length > 0) return { refactorings: grouped };

  const renames = has('renameSymbol') ? yield* askRename(operands, has('keepExport')) : [];
  const moves = yield* askMove(operands, kinds);
  // The rename comes first, so a move must know the definition by its new name.
  const renamed = (path: string, name: string): string => {
    const rename = renames.find((one) => one.path === path && one.name === name);
    return rename ? name.slice(0, -ownName(name).length) + rename.newName : name;
  };
  const following = moves.map((move) =>
    move.kind === 'moveFile' ? move : { ...move, names: move.names.map((name) => renamed(move.path, name)) },
  );
  return { refactorings: [...renames, ...following] };
}
