import { newSide, oldSide, refusal, textsOf, type Hunk, type Refusal } from '../edit';
import { isProseFile, significant, stemOf } from '../text';

/** How plainly a line says that something is left out: only dots, words that may mean it, or nothing else. */
type Kind = 'dots' | 'hint' | 'plain';

const LONGEST_PLACEHOLDER = 160;
const COMMENT_OPENING = /^(?:\{? ?\/[/*]+|#+|--|;+|%+|<!--|\(\*|\{-|"""|\*|rem |[[(<])/i;
const COMMENT_CLOSING = /(?:\*\/ ?\}?|-->|\*\)|-\}|"""|[\])>])$/;
const ELLIPSIS = /^(?:\.{3}|…)|(?:\.{3}|…)$/;
const OMISSION =
  /\b(?:rest|remain\w*|existing|unchanged|same|previous|original|other|omitted|truncated|snip|more|etc|before|above|so on|code)\b/i;
const PHRASE = new RegExp(
  [
    /^(?:the )?(?:rest|remainder) of\b/,
    /^(?:keep |all |your |the )*(?:existing|previous|original|other|remaining) (?:\w+ ){0,2}(?:code|content|implementation|logic|functions|methods|imports|lines|tests|here)\b/,
    /\b(?:unchanged|omitted(?: for brevity)?|for brevity|(?:remains?|stays?) the same|as before|same as above|(?:code|implementation) (?:goes )?here)\W*$/,
    /^no changes?(?: \w+){0,3}$|^(?:snip|elided|truncated|abridged)\b|\b(?:keep|leave|insert) (?:the |all |your )*(?:existing|original|rest)\b/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);
const PLAIN = /^\W*(?:(?:the|rest|of|existing|code|file|unchanged|remains?|same|here|previous|content)\b\W*){2,}$/i;
const TRAILING_COMMENT = /\{ ?(\.{3}|…) ?\}|[{:] ?(\/\*.*\*\/)|^(?:pass|\.{3}) +(#.*)|\): (\.{3})$/;

function kindOf(line: string): Kind | undefined {
  if (line.length > LONGEST_PLACEHOLDER || !/^\W|\.{3}|…|#|\/\*|^rem /i.test(line)) return undefined;
  const text = TRAILING_COMMENT.exec(line)?.slice(1).find(Boolean) ?? line;
  const isComment = COMMENT_OPENING.test(text);
  const words = (isComment ? text.replace(COMMENT_OPENING, '').replace(COMMENT_CLOSING, '') : text).trim();
  if (/^(?:\.{3,6}|…),?$/.test(words)) return 'dots';
  // Without a comment mark, `...rest` is spread syntax and `and more...` is a sentence.
  const hasDots = isComment ? ELLIPSIS.test(words) : /^(?:\.{3}|…) /.test(words);
  if (hasDots && words.split(' ').length < 12 && PLAIN.test(words.replace(/\W+/g, ' '))) return 'plain';
  if ((hasDots && OMISSION.test(words)) || (isComment && PHRASE.test(words))) return 'hint';
  return hasDots && /^(?:\.{3}|…)/.test(words) ? 'dots' : undefined;
}

function tally(lines: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of lines) counts.set(line, (counts.get(line) ?? 0) + 1);
  return counts;
}

const isCode = (line: string): boolean => line !== 'pass' && significant([line]).length > 0;

/** Running totals, so that any stretch of lines is counted at once. */
function countUpTo(lines: readonly string[], counts: (line: string) => boolean): (from: number, to: number) => number {
  const totals = [0];
  for (const line of lines) totals.push((totals.at(-1) ?? 0) + Number(counts(line)));
  return (from, to) => (totals[to] ?? 0) - (totals[from] ?? 0);
}

/** Cuts both texts at the lines they share just once, and finds a suspect in a stretch that lost code. */
function findLoss(before: string[], after: string[], kinds: (Kind | undefined)[]): string | undefined {
  const [inBefore, inAfter] = [tally(before), tally(after)];
  const position = new Map(before.map((line, at) => [line, at]));
  const isLost = (line: string): boolean => isCode(line) && (inAfter.get(line) ?? 0) < (inBefore.get(line) ?? 0);
  const isNew = (line: string): boolean => isCode(line) && !inBefore.has(line) && !kindOf(line);
  const reworded = new Set(after.filter(isNew).map(stemOf));
  const lostIn = countUpTo(before, isLost);
  const vanishedIn = countUpTo(before, (line) => isLost(line) && !reworded.has(stemOf(line)));
  const gainedIn = countUpTo(after, isNew);
  let [oldFrom, newFrom] = [0, 0];
  for (let at = 0; at <= after.length; at++) {
    const line = after[at];
    if (line !== undefined && !(inBefore.get(line) === 1 && inAfter.get(line) === 1 && isCode(line))) continue;
    const oldTo = line === undefined ? before.length : (position.get(line) ?? 0);
    const shrank = lostIn(oldFrom, oldTo) > gainedIn(newFrom, at);
    const vanished = vanishedIn(oldFrom, oldTo);
    const suspect = kinds
      .slice(newFrom, at)
      .findIndex((kind) => kind && (shrank || vanished > (kind === 'dots' ? 2 : 0)));
    if (suspect >= 0) return after[newFrom + suspect];
    [oldFrom, newFrom] = [oldTo, at];
  }
  // A note such as "the other functions are unchanged" may stand far from what it means.
  const shrankOverall = lostIn(0, before.length) > gainedIn(0, after.length) + 1;
  return shrankOverall ? after[kinds.findIndex((kind) => kind && kind !== 'dots')] : undefined;
}

const standIn = (line: string): Refusal =>
  refusal(`the line ${JSON.stringify(line)} stands for code that is left out; write that code in full`);

/** A new line that says something is left out, where something is. */
export function placeholderInFile(
  oldLines: readonly string[],
  newLines: readonly string[],
  path: string,
): Refusal | undefined {
  const after = newLines.map((line) => line.trim());
  const suspects = after.map(kindOf);
  if (!suspects.some(Boolean)) return undefined;
  const before = oldLines.map((line) => line.trim());
  const [inBefore, inAfter] = [tally(before), tally(after)];
  const kinds = after.map((line, at) =>
    (inAfter.get(line) ?? 0) > (inBefore.get(line) ?? 0) ? suspects[at] : undefined,
  );
  const line = findLoss(before, after, kinds) ?? (isProseFile(path) ? undefined : after[kinds.indexOf('plain')]);
  return line === undefined ? undefined : standIn(line);
}

/** Git's diffs hold real code, comments and all, so there only a wordy placeholder alone in place of code counts. */
export function placeholderInHunk(hunk: Hunk, path: string): Refusal | undefined {
  if (!hunk.fromGit) return placeholderInFile(textsOf(oldSide(hunk)), textsOf(newSide(hunk)), path);
  const changed = (sign: string): string[] => significant(textsOf(hunk.lines.filter((line) => line.sign === sign)));
  const added = changed('+');
  const line = added.find((text) => ['plain', 'hint'].includes(kindOf(text) ?? '') && /\.{3}|…/.test(text));
  return line !== undefined && changed('-').length > added.length && added.length <= 3 ? standIn(line) : undefined;
}
