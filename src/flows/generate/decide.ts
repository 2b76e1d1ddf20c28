// Settles how the model names operations: a large one in its reply, and a small one by answering questions first.
import { AgentError } from '../../core/errors';
import { offerOperations, type Offer } from '../../core/operations/offer';
import { ALL_KINDS, hintedKinds } from '../../core/operations/operands';
import { writeOperation } from '../../core/operations/parse';
import { askOperations, type Decision } from '../../core/operations/questions';
import { promptOf } from '../../core/operations/questions/question';
import { findRemainder } from '../../core/operations/remainder';
import type { View } from '../../core/task/files';
import type { Task } from '../../core/task/task';
import type { Can } from '../../effects';
import { measureRoom } from '../locate/room';
import type { Ask, Reply } from './converse';
import { findOperands } from './operands';

export interface Decided extends Pick<Decision, 'unfinished'> {
  /** For the request for edits. */
  offer?: Offer;
  /** The operations that the answers came to, written as a reply. */
  first?: Reply;
}

export async function decideOperations(
  fx: Can<'read' | 'syntax' | 'post' | 'template'>,
  task: Task,
  view: View,
  ask: Ask,
): Promise<Decided> {
  const { instruction, finds, fix } = task;
  const isAmple = finds === true && (await measureRoom(fx)).isAmple;
  const kinds = (isAmple ? ALL_KINDS : hintedKinds(instruction)).filter((kind) => finds || kind !== 'moveFile');
  // Within one file, an edit does as well.
  if (kinds.length === 0 || fix || (!finds && view.files.filter(({ readOnly }) => !readOnly).length < 2)) return {};
  const operands = await findOperands(fx, task, view, kinds);
  if (isAmple || !(await fx.post.takesGrammar())) return { offer: offerOperations(kinds, operands) };

  const interview = askOperations(kinds, operands);
  let [step, reply] = [interview.next(), undefined as Reply | undefined];
  while (!step.done) {
    reply = await ask(promptOf(await fx.template.builtIn('operation'), step.value), 0);
    // The server has not kept to the grammar, so the reply is read like any other.
    if (!step.value.fits(reply.text.trim())) return { first: reply };
    step = interview.next(reply.text.trim());
  }
  const { refactorings, unfinished } = step.value;
  if (!reply || refactorings.length === 0) return {};
  const lines = refactorings.map(writeOperation);
  lines.forEach((line) => fx.ui.note(line.replace('*** ', '')));
  // A body that is still to be written may bring in any name.
  const newNames = unfinished ? [] : await operands.findNewNames();
  const leftOut = newNames.filter((name) => !lines.some((line) => line.includes(name)));
  if (leftOut.length > 0)
    throw new AgentError(
      'reply',
      `that leaves out ${leftOut.join(', ')}, which the instruction names and no file has`,
      ['check the spelling, or ask for one change at a time, and add the next with --onto'],
    );
  const remainder = unfinished ? undefined : findRemainder(instruction, refactorings);
  if (remainder)
    throw new AgentError('reply', `that leaves out "${remainder}"`, [
      'ask for one change at a time, and add the next with --onto',
    ]);
  return { first: { ...reply, text: lines.join('\n'), isDecided: true }, unfinished };
}
