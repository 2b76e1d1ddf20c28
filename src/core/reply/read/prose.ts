// Reads the prose around a reply's blocks, for caveats and for signs that not all of the blocks are the answer.
// A draft inside unknown reasoning markup, or an edit for a turn that the model made up, is never cut out: it is refused.
import { shorten } from '../../text/wording';
import type { Shown } from '../shown';
import { pathOnLine } from './names';
import type { Scanned } from './scan';

/** A tag or a chat template's control token, at either end of a line. */
const MARKUP =
  /^[<[◁【{]{1,2}[|｜/]?[\p{L}][^<>[\]]{0,60}[>\]▷】}](?!\()|(?:<[|｜/][^<>\s]{1,40}>|[|｜]>|\[\/\w+\]|_turn>)$/u;
const THINKING =
  /think|thought|reason|scratch|analy|draft|reflect|deliberat|monolog|plan|denk|überleg|r[ée]fl[ée]|pens|razon|рассужд|思考|推理|생각/i;
const ROLE =
  /^[#*>\s]*(?:user|human|system|instruction|question|q|task|request|prompt|assistant|ai)\**(?:[:：]|\s*$)|^You may change: /i;
const SPEAKER = /^\W*\p{L}+\W*[:：]/u;
const WITHDRAWAL =
  /^\W*(?:no[,.]|wait\b|actually\b|oops|hmm|sorry|scratch that|on second thought|correction\b|(?:ignore|disregard) (?:that|the (?:above|previous))|alternatively\b|or,)|[a-z]File: /i;

const MOST_CAVEATS = 3;
const LONGEST_CAVEAT = 300;

const proseOf = ({ remarks }: Scanned, shown: Shown): Scanned['remarks'] =>
  remarks.filter(({ text }) => pathOnLine(text, shown) === undefined).map((own) => ({ ...own, text: own.text.trim() }));

/** A tag, or a label of a few words, that announces reasoning. */
function opensWithReasoning([first]: Scanned['remarks']): boolean {
  const label = first?.blocksBefore === 0 ? (MARKUP.exec(first.text)?.[0] ?? first.text) : '';
  return label.split(' ').length <= 6 && THINKING.test(label);
}

export function hasRivalAnswers(scanned: Scanned, shown: Shown): boolean {
  const prose = proseOf(scanned, shown);
  const first = scanned.blocks.findIndex(({ kind }) => kind !== 'unnamed');
  const last = scanned.blocks.findLastIndex(({ kind }) => kind !== 'unnamed');
  const between = prose.filter(({ blocksBefore }) => blocksBefore > first && blocksBefore <= last);
  const tags = prose.filter(({ text, blocksBefore }) => blocksBefore <= first && MARKUP.test(text));
  const isInsideTag = tags.length === 1 && tags[0] === prose[0] && !/.[<[]\//.test(tags[0]?.text ?? '');
  if (opensWithReasoning(prose) && (isInsideTag || (tags.length === 0 && between.length > 0))) return true;
  // A wrapper that opens again, as `<edit>` may, holds one edit of several.
  const wrapper = /^<[\w-]+/.exec(tags[0]?.text ?? '')?.[0];
  const reopens = wrapper !== undefined && between.some(({ text }) => text.startsWith(wrapper));
  return between.some(({ text, blocksBefore }, at) => {
    const next = between[at + 1];
    const isDialogue = next?.blocksBefore === blocksBefore && SPEAKER.test(text) && SPEAKER.test(next.text);
    const closesOpening =
      !/^[\p{L}#]/u.test(prose[0]?.text ?? 'a') &&
      prose[0]?.blocksBefore === 0 &&
      /\bend\b|\//i.test(text) &&
      !/^[\p{L}#*\d-]/u.test(text);
    return isDialogue || ((MARKUP.test(text) || closesOpening) && !reopens) || ROLE.test(text) || WITHDRAWAL.test(text);
  });
}

/** The model's last few sentences, without headings, introductions of blocks, reasoning or made-up turns. */
export function listCaveats(scanned: Scanned, shown: Shown): string[] {
  const prose = proseOf(scanned, shown);
  const hasReasoning =
    opensWithReasoning(prose) || prose.some(({ text, blocksBefore }) => blocksBefore === 0 && MARKUP.test(text));
  const answer = hasReasoning ? prose.filter(({ blocksBefore }) => blocksBefore > 0) : prose;
  const end = answer.findIndex(({ text }) => MARKUP.test(text) || ROLE.test(text));
  return answer
    .slice(0, end < 0 ? undefined : end)
    .filter(({ text }) => /\p{L} \p{L}|[^\0-\x7f]{4}/u.test(text) && !/^#|[:：]\**$/.test(text))
    .slice(-MOST_CAVEATS)
    .map(({ text }) => shorten(text.replace(/^[-*] /, '').replace(/\p{Cc}/gu, ' '), LONGEST_CAVEAT));
}
