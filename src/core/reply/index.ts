import { Intent } from '../intent';
import { inMebibytes, LIMITS } from '../limits';
import { planChanges } from './apply/plan';
import type { BadBlock, Edit, ShownTexts, Numbered } from './edit';
import { copiedExamples } from './guards/example';
import { settleUnnamed } from './guards/unnamed';
import { scanAnswer } from './read/answer';
import { saysNoChanges } from './read/markers';
import { resolvePaths } from './read/paths';
import type { Problem, ReplyResult } from './result';
import { Shown } from './shown';

export { answerOf } from './read/answer';
export type { FileChange, FileMode, Problem, ReplyResult } from './result';

export const NO_EDIT = 'the reply holds no edit';

const unusable = (reason: string): ParsedReply => ({ kind: 'unusable', problems: [{ reason }] });

/** A UTF-16 unit takes one to three bytes, so most replies are judged without encoding them. */
const isTooLarge = (reply: string): boolean =>
  reply.length > LIMITS.replyBytes ||
  (reply.length * 3 > LIMITS.replyBytes && new TextEncoder().encode(reply).length > LIMITS.replyBytes);

function toProblem({ path, block, reason, nearest }: Numbered<BadBlock>): Problem {
  return { ...(path !== undefined && { path }), block, reason, ...(nearest !== undefined && { nearest }) };
}

export type ParsedReply =
  { kind: 'edits'; edits: Numbered<Edit | BadBlock>[] } | Exclude<ReplyResult, { kind: 'changes' }>;

/** Finds the edits in a model's reply, and the file that each is for. */
export function readReply(reply: string, files: ShownTexts): ParsedReply {
  if (isTooLarge(reply)) return unusable(`the reply is larger than ${inMebibytes(LIMITS.replyBytes)}`);
  const shown = new Shown(files);
  const { blocks, remarks } = scanAnswer(reply, shown);
  if (
    blocks.every((block) => block.kind === 'unnamed') &&
    saysNoChanges([...remarks.map(({ text }) => text), ...blocks.flatMap(({ lines }) => lines)])
  ) {
    return { kind: 'unchanged' };
  }
  const numbered = settleUnnamed(blocks, shown).flatMap((block, at) => (block ? [{ ...block, block: at + 1 }] : []));
  return numbered.length === 0 ? unusable(NO_EDIT) : { kind: 'edits', edits: resolvePaths(numbered, shown) };
}

/** Gives the new state of each file that the edits change: all of it, exactly, or none of it. */
export function applyEdits(
  numbered: readonly Numbered<Edit | BadBlock>[],
  files: ShownTexts,
  instruction = '',
): ReplyResult {
  const shown = new Shown(files);
  const intent = new Intent(instruction);
  const plan = planChanges(
    numbered.filter((block) => block.kind !== 'refusal'),
    shown,
    intent,
  );
  const problems = [...numbered.filter((block) => block.kind === 'refusal'), ...plan.problems];
  if (problems.length > 0)
    return { kind: 'unusable', problems: problems.sort((a, b) => a.block - b.block).map(toProblem) };
  const copies = copiedExamples(plan.changes, files, intent);
  if (copies.length > 0) return { kind: 'unusable', problems: copies };
  return plan.changes.length > 0 ? { kind: 'changes', changes: plan.changes } : { kind: 'unchanged', echoed: true };
}

/** One line, for the user and the model alike. */
export function describeProblem({ path, block, reason }: Problem): string {
  const where = [path, block === undefined ? undefined : `block ${block}`].filter(Boolean).join(', ');
  // The path and quoted lines come from the model, and must not drive the terminal.
  return (where ? `${where}: ${reason}` : reason).replace(/[\p{Cc}\u2028\u2029]/gu, '\uFFFD');
}
