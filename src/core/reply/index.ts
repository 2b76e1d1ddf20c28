// Parses a model's reply into edits, operations and remarks. apply.ts carries them out.
import { inMebibytes, LIMITS } from '../limits';
import type { BadBlock, Edit, Numbered, ShownTexts } from './edit';
import { settleUnnamed } from './guards/unnamed';
import { MASK } from './mask';
import type { Operation } from './operations';
import { saysNoChanges } from './read/markers';
import { resolvePaths } from './read/paths';
import { hasRivalAnswers, listCaveats } from './read/prose';
import { scanReply } from './read/scan';
import type { Problem, ReplyResult } from './result';
import { Shown } from './shown';

export { answerOf } from './read/reasoning';
export type { FileChange, FileMode, Problem, ReplyResult } from './result';

export const NO_EDIT = 'the reply holds no edit';

export interface EditsReply {
  kind: 'edits';
  edits: Numbered<Edit>[];
  operations: Numbered<Operation>[];
  problems: Numbered<BadBlock>[];
  remarks: string[];
}

const unusable = (reason: string): Extract<ReplyResult, { kind: 'unusable' }> => ({
  kind: 'unusable',
  problems: [{ reason }],
});

/** A UTF-16 unit takes one to three bytes, so most replies are judged without encoding them. */
const isTooLarge = (reply: string): boolean =>
  reply.length > LIMITS.replyBytes ||
  (reply.length * 3 > LIMITS.replyBytes && new TextEncoder().encode(reply).length > LIMITS.replyBytes);

/** The phrase as the prompt spells it, before or after an explanation. */
const NO_CHANGES = /^[\s*_`#>]*NO CHANGES\b[\s*_`.:,–—-]*|(?<=[.:!] )[*_`]*NO CHANGES[\s*_`.]*$/;

export function readReply(reply: string, files: ShownTexts): EditsReply | Exclude<ReplyResult, { kind: 'changes' }> {
  if (isTooLarge(reply)) return unusable(`the reply is larger than ${inMebibytes(LIMITS.replyBytes)}`);
  if (MASK.test(reply) && [...files.values()].some((text) => new RegExp(`^${MASK.source}$`, 'm').test(text)))
    return unusable('the reply holds a Unicode noncharacter');
  const shown = new Shown(files);
  const scanned = scanReply(reply, shown);
  const { blocks, remarks } = scanned;
  const caveats = listCaveats(scanned, shown).map((text) => text.replace(NO_CHANGES, '').trim());
  const said = caveats.filter((text) => text !== '' && !saysNoChanges([text]));
  if (blocks.every((block) => block.kind === 'unnamed')) {
    if (saysNoChanges([...remarks.map(({ text }) => text), ...blocks.flatMap(({ lines }) => lines)]))
      return { kind: 'unchanged' };
    const edges = [remarks[0], remarks.at(-1)];
    if (edges.some((remark) => NO_CHANGES.test(remark?.text ?? ''))) return { kind: 'unchanged', remarks: said };
  }
  if (hasRivalAnswers(scanned, shown))
    return unusable('it is unclear which edits are the answer; send only the final ones');
  const numbered = settleUnnamed(blocks, shown).flatMap((block, at) => (block ? [{ ...block, block: at + 1 }] : []));
  if (numbered.length === 0) return unusable(NO_EDIT);
  const all = resolvePaths(numbered, shown);
  return {
    kind: 'edits',
    edits: all.filter((block) => block.kind !== 'refusal' && block.kind !== 'operation'),
    operations: all.filter((block) => block.kind === 'operation'),
    problems: all.filter((block) => block.kind === 'refusal'),
    remarks: said,
  };
}

/** One line, for the user and the model alike. */
export function describeProblem({ path, block, reason }: Problem): string {
  const where = [path, block === undefined ? undefined : `block ${block}`].filter(Boolean).join(', ');
  // The path and quoted lines come from the model, and must not drive the terminal.
  return (where ? `${where}: ${reason}` : reason).replace(/[\p{Cc}\u2028\u2029]/gu, '\uFFFD');
}
