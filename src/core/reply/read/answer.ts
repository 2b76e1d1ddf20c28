import { wordsIn } from '../../locate/words';
import { refusal } from '../edit';
import { Shown } from '../shown';
import { splitReply } from './cursor';
import { pathOnLine } from './names';
import { afterReasoning, opensReasoning } from './reasoning';
import { scanReply, type Remark, type Scanned } from './scan';

// A reply may hold more than its answer: reasoning before it, and turns that the model made up after it. Both are known
// by their shape. Names only decide whether the extra text can be dropped; where they do not, the reply is refused.

const THINKING =
  /think|thought|reason|scratch|analy|draft|reflect|deliberat|monolog|plan|denk|überleg|r[ée]fl[ée]|pens|razon|рассужд|思考|推理|생각/i;
const CONTROL_TOKEN = /<[|｜][^<>\s]{1,40}>|<[^<>\s]{1,40}[|｜]>|<\/?s>|<\/?\w*(?:turn|eos|eot)\w*>|\[\/?INST\]/;
const ROLE = /^(?:user|human|system|instruction|question|q|task|request|prompt|assistant|ai)$/i;
const LABEL = /^[#*>\s]*[[<]?(\p{L}+)(?:[\]>]|\**[:：]|\**\s*$)\**(.*)$/u;
const TAG = /^[<[◁【{]{1,2}[|｜]?([\p{L}][\p{L}\d_:.▁ -]{0,40}?)(?: \w+=[^>]*)?[|｜]?[>\]▷】}]{1,2}/u;
const ANSWER_LABEL = /final|answer|response|solution|output|result|antwort|r[ée]ponse|respuesta|ответ|答案|回答/i;
const WITHDRAWAL =
  /^\W*(?:no[,.]|wait\b|actually\b|oops|hmm|sorry|scratch that|on second thought|correction\b|(?:ignore|disregard) (?:that|the (?:above|previous))|alternatively\b|or,)/i;
const GLUED_HEADER = /[a-z]File: /;
const LONGEST_LABEL = 60;

const UNCLEAR = 'it is unclear which edits are the answer; send only the final ones';

const isShort = (text: string): boolean => text.length <= LONGEST_LABEL && wordsIn(text).length <= 6;

/** The remark that closes what the reply's first line opens: a tag, or a short label whose words come again. */
function closerOf([first, ...rest]: readonly Remark[], shown: Shown): { remark: Remark; end: number } | undefined {
  if (!first || first.blocksBefore > 0 || pathOnLine(first.text, shown) !== undefined) return undefined;
  const opening = first.text.trim();
  const name = TAG.exec(opening)?.[1];
  const label = name ?? (isShort(opening) ? opening : '');
  const words = wordsIn(label).filter((word) => word.length > 2 || /\P{ASCII}/u.test(word));
  const isThinking = THINKING.test(name === undefined ? label : opening.slice(0, LONGEST_LABEL));
  for (const remark of rest.filter(({ blocksBefore }) => blocksBefore > 0)) {
    const text = remark.text.trimEnd();
    const tag =
      name === undefined
        ? undefined
        : [...text.matchAll(/[<[◁【{]{1,2}([^<>[\]◁▷]{1,50})[>\]▷】}]{1,2}/gu)].find(
            ([, inner = '']) => inner !== name && wordsIn(inner).some((word) => words.includes(word)),
          );
    if (tag) return { remark, end: tag.index + tag[0].length };
    const own = isShort(text) && pathOnLine(text, shown) === undefined ? wordsIn(text) : [];
    // Numbered headings and the sentences of a step-by-step answer share words too, but are no brackets.
    const echoes =
      own.length > 0 &&
      !/\d|:$/.test(text) &&
      text.trim() !== opening &&
      words.filter((word) => own.includes(word)).length * 2 >= Math.max(1, words.length) &&
      !/^[\p{L}#]/u.test(opening.replace(/^[\p{Lu} ]+$|.*(?:\.{3}|…)$|^\P{ASCII}+$/u, ''));
    if (echoes || (isThinking && own.length > 0 && ANSWER_LABEL.test(text))) return { remark, end: text.length };
  }
  return undefined;
}

/** The remark at which the model stops answering, and plays the next turn. */
function nextTurn(remarks: readonly Remark[]): Remark | undefined {
  return remarks.find(({ text, blocksBefore }) => {
    const line = text.trim();
    const isTurn =
      CONTROL_TOKEN.exec(line)?.index === 0 ||
      ROLE.test(LABEL.exec(line)?.[1] ?? '') ||
      line.startsWith('You may change: ');
    return blocksBefore > 0 && isTurn;
  });
}

/** Signs between two blocks that those above are not meant, or those below not asked for. */
function hasSecondThoughts({ blocks, remarks }: Scanned, shown: Shown): boolean {
  const between = remarks.filter(({ blocksBefore }) => blocksBefore > 0 && blocksBefore < blocks.length);
  const labels = between.map(({ text }) =>
    pathOnLine(text, shown) === undefined ? /^\W*\p{L}+\W*[:：](.*)$/u.exec(text) : null,
  );
  const pathAt = (index: number): string | undefined => {
    const block = blocks[index];
    return block && 'path' in block ? block.path : undefined;
  };
  return between.some(({ text, blocksBefore }, at) => {
    const goesOn = blocks.slice(blocksBefore).some(({ kind }) => kind !== 'unnamed');
    // Two speakers' labels, in any language: the second says nothing, or the file is then changed once more.
    const [said, answered] = [labels[at]?.[1]?.trim(), labels[at + 1]?.[1]?.trim()];
    const isDialogue =
      said &&
      between[at + 1]?.blocksBefore === blocksBefore &&
      (answered === '' || (answered !== undefined && pathAt(blocksBefore - 1) === pathAt(blocksBefore)));
    const retracts = WITHDRAWAL.test(text) && pathAt(blocksBefore - 1) === pathAt(blocksBefore);
    return goesOn && (isDialogue || retracts || GLUED_HEADER.test(text) || CONTROL_TOKEN.test(text));
  });
}

const MOST_CUTS = 3;

/** Scans a reply, without the reasoning before its answer and the invented turns after it. */
export function scanAnswer(reply: string, shown: Shown, cutsLeft = MOST_CUTS): Scanned {
  const scanned = scanReply(reply, shown);
  const { blocks, remarks } = scanned;
  const unclear = { ...scanned, blocks: [refusal(UNCLEAR)] };
  const lines = (): string[] => reply.split('\n');
  const again = (kept: string[]): Scanned =>
    cutsLeft > 0 ? scanAnswer(kept.join('\n'), shown, cutsLeft - 1) : unclear;

  const closer = closerOf(remarks, shown);
  const opening = remarks[0]?.text.trim() ?? '';
  const isThinking = THINKING.test(opening.slice(0, LONGEST_LABEL));
  if (closer && isThinking)
    return again([closer.remark.text.slice(closer.end), ...lines().slice(closer.remark.at + 1)]);
  // A wrapper that opens again holds one edit of several.
  const reopens = remarks.some(
    ({ text }, at) => at > 0 && TAG.exec(text.trim())?.[1] === (TAG.exec(opening)?.[1] ?? '\0'),
  );
  if (closer && !reopens && blocks.slice(closer.remark.blocksBefore).some(({ kind }) => kind !== 'unnamed'))
    return unclear;
  if (
    !closer &&
    isThinking &&
    TAG.test(opening) &&
    blocks.length > 0 &&
    !remarks.slice(1).some(({ text }) => /^\W*\//.test(text))
  )
    return unclear;

  const turn = nextTurn(remarks);
  if (turn && turn.blocksBefore < blocks.length) {
    // After a token that only ends a turn, the model may have gone on with the same answer, or only now begun it.
    const isUsers = remarks.some(
      ({ text, blocksBefore }) =>
        blocksBefore === turn.blocksBefore && /^\W*(?:\w+\W+){0,3}?(?:user|human|INST)\b/i.test(text),
    );
    return isUsers ? again([...lines().slice(0, turn.at), '']) : unclear;
  }
  return hasSecondThoughts(scanned, shown) ? unclear : scanned;
}

/** A reply that is only words, without its reasoning. */
export function answerOf(reply: string): string {
  const { lines } = splitReply(reply);
  const end = lines.findLastIndex((line) => afterReasoning(line) !== undefined);
  if (end < 0) return opensReasoning(reply) ? '' : lines.join('\n');
  return [afterReasoning(lines[end] ?? ''), ...lines.slice(end + 1)].join('\n').trim();
}
