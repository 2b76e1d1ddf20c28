// Decides when to offer the model a ready-made `*** Replace Text:` line, the shortest reply that there is.
import { textsAt } from '../view/extent';
import { editableRanges } from '../view/surroundings';
import type { File } from './tags';

// A small model takes whatever it is offered, also for `After "a" add "b"` or `Set "timeout" to "30s"`. So the offer is
// made only for a short instruction that ends in a quoted phrase and its successor. Any other gets changed lines.
const QUOTED = '["\'`“]([^"\'`“”\\n]+)["\'`”]';
const SWAP = new RegExp(`^((?:[\\p{L}]+ ){0,5})${QUOTED} (to|into|by|with|->|→) ${QUOTED}\\.?$`, 'u');

export interface Swap {
  /** The reply that makes the change. */
  line: string;
  /** How the prompt offers it. */
  hint: string;
}

export function findSwap(instruction: string, files: readonly File[]): Swap | undefined {
  const [, lead = '', old = '', link, fresh = ''] = SWAP.exec(instruction.trim()) ?? [];
  if (!old.includes(' ') || (link === 'with' && !/^replace /i.test(lead))) return undefined;
  const [path, rival] = files
    .filter(({ readOnly }) => !readOnly)
    .flatMap((file) =>
      textsAt(file.text, editableRanges(file))
        .join('')
        .split(old)
        .slice(1, 3)
        .map(() => file.path),
    );
  if (path === undefined || rival !== undefined) return undefined;
  const [from, to] = [JSON.stringify(old), JSON.stringify(fresh)];
  return {
    line: `*** Replace Text: ${path} ${from} -> ${to}`,
    hint: `If ${from} must be replaced by ${to}, begin with "*** Replace Text: ". If ${from} must stay, begin with "File: ".`,
  };
}
