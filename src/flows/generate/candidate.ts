// Turns one reply into a candidate, and has that evaluated.
import type { Outcome } from '../../core/evaluate/select';
import type { Settings } from '../../core/settings';
import { accumulate } from '../../core/task/changes';
import type { Can } from '../../effects';
import type { Evaluate } from '../evaluate/evaluate';
import type { Reply } from './converse';
import type { Dialogue } from './dialogue';
import { placeReply } from './place';
import { restoreComments } from './restore';

/** What a reply answers: the view, and the changes that earlier replies have made to it. */
export type ReplyContext = Pick<Dialogue, 'instruction' | 'view' | 'files' | 'changes' | 'failure'>;

const cutOff = ({ looped }: Reply): Outcome => ({
  kind: 'unusable',
  problems: [{ reason: `the reply was cut off ${looped ? 'since it kept repeating itself' : 'at the token limit'}` }],
});

export async function evaluateReply(
  fx: Can<'syntax'>,
  settings: Pick<Settings, 'gates' | 'skipGate'>,
  evaluate: Evaluate,
  reply: Reply,
  { instruction, view, files, changes: earlier, failure }: ReplyContext,
): Promise<Outcome> {
  if (reply.cutOff) return cutOff(reply);
  const placed = await placeReply(fx, reply.text, files, instruction);
  if (placed.kind !== 'changes') return placed;
  const written = accumulate(view.files, earlier, placed.changes);
  if (written.length === 0) return { kind: 'unchanged' };
  const restores = settings.gates && !settings.skipGate?.includes('collateral');
  const { changes, notes } = restores
    ? await restoreComments(fx, instruction, view.files, written)
    : { changes: written, notes: [] };
  notes.forEach(fx.ui.note);
  if (changes.length === 0) return { kind: 'unchanged', echoed: true };
  const outcome = await evaluate({ view, changes, author: reply.model, caveats: placed.remarks ?? [] }, failure);
  // A formatter may undo the whole change.
  return outcome.kind === 'evaluated' && outcome.candidate.changes.length === 0
    ? { kind: 'unchanged', echoed: true }
    : outcome;
}
