// Turns one reply into a candidate, and has that evaluated.
import type { Outcome } from '../../core/evaluate/select';
import type { Settings } from '../../core/settings';
import { accumulate } from '../../core/task/changes';
import type { Can } from '../../effects';
import type { Evaluate } from '../evaluate/evaluate';
import type { Reply } from './converse';
import type { Dialogue } from './dialogue';
import type { Refactorer } from './operations';
import { placeReply } from './place';
import { restoreComments } from './restore';

/** What a reply answers: the view, and the changes that earlier replies have made to it. */
export type ReplyContext = Pick<Dialogue, 'instruction' | 'view' | 'files' | 'changes' | 'failure'> & {
  /** Absent where a request may change only what it shows, as under `each`. */
  refactorer?: Refactorer;
};

/** An evaluation that may also set the candidate aside. */
export type Judge = (...args: Parameters<Evaluate>) => Promise<Outcome>;

const cutOff = ({ looped }: Reply): Outcome => ({
  kind: 'unusable',
  problems: [{ reason: `the reply was cut off ${looped ? 'since it kept repeating itself' : 'at the token limit'}` }],
});

const NO_REFACTORING: Outcome = {
  kind: 'unusable',
  problems: [{ reason: 'this request cannot reach other files; write the change as edits' }],
};

export async function evaluateReply(
  fx: Can<'syntax'>,
  settings: Pick<Settings, 'gates' | 'skipGate'>,
  evaluate: Judge,
  reply: Reply,
  { instruction, view, files, changes: earlier, failure, refactorer }: ReplyContext,
): Promise<Outcome> {
  if (reply.cutOff) return cutOff(reply);
  const placed = await placeReply(fx, reply.text, files, instruction, refactorer?.followsMoves);
  if (placed.kind !== 'changes') return placed;
  const written = accumulate(view.files, earlier, placed.changes);
  const { refactorings = [], remarks: caveats = [] } = placed;
  if (written.length + refactorings.length === 0) return { kind: 'unchanged' };
  const restores = settings.gates && !settings.skipGate?.includes('collateral');
  const { changes, notes } = restores
    ? await restoreComments(fx, instruction, view.files, written)
    : { changes: written, notes: [] };
  notes.forEach(fx.ui.note);
  const edited = { view, changes, author: reply.model, caveats };
  const candidate =
    refactorings.length === 0 ? edited : ((await refactorer?.apply(edited, refactorings)) ?? NO_REFACTORING);
  if ('kind' in candidate) return candidate;
  if (candidate.changes.length === 0) return { kind: 'unchanged', echoed: true };
  const outcome = await evaluate(candidate, failure);
  // A formatter may undo the whole change.
  return outcome.kind === 'evaluated' && outcome.candidate.changes.length === 0
    ? { kind: 'unchanged', echoed: true }
    : outcome;
}
