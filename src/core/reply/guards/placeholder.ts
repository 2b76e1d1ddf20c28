import { newSide, oldSide, refusal, textsOf, type BadBlock, type Hunk } from '../edit';
import { isBlank, isProseFile, significant, stemOf } from '../text';

/** How plainly a line says that something is left out: only dots, words that may mean it, or nothing else. */
type Kind = 'dots' | 'hint' | 'plain';

const LONGEST_PLACEHOLDER = 160;
const LONGEST_LISTED_STRETCH = 200;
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
    /\b(?:(?:stays?|remains?|kept|left) as[ -](?:it |they )?(?:is|was|are|were)|not (?:modified|changed|shown)|un(?:modified|touched)|as above)\W*$/,
    /不变|不變|省略|変更なし|без изменений|sin cambios|unverändert|inchangé/,
    /^no changes?(?: \w+){0,3}$|^(?:snip|elided|truncated|abridged)\b|\b(?:keep|leave|insert) (?:the |all |your )*(?:existing|original|rest)\b/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);
const PLAIN = /^\W*(?:(?:the|rest|of|existing|code|file|unchanged|remains?|same|here|previous|content)\b\W*){2,}$/i;
const TRAILING_COMMENT = /\{ ?(\.{3}|…) ?\}|[{:] ?(\/\*.*\*\/)|^(?:pass|\.{3}) +(#.*)|\): (\.{3})$/;

const SPREAD = /^[[(]\.{3}(?![\w .]+[\])]$)[\w$([]/;
const LINE_COMMENT = /^(?:\/\/|#|--|\{?\/\*|<!--) /;
const EXPLAINS_REMOVAL =
  /\b(?:remov|delet|drop|moved|deprecat|obsolete|no longer|no-?op|nothing|intentional|unused|disabled|not needed)/i;

function kindOf(written: string): Kind | undefined {
  if (written.length > LONGEST_PLACEHOLDER || SPREAD.test(written)) return undefined;
  const line = written.replace(/^([*_]{1,2})([[(].+)\1$/, '$2');
  if (!/^\W|\.{3}|…|#|\/\*|^rem /i.test(line)) return undefined;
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

const wordsOf = (line: string): string[] => line.match(/\w+/g) ?? [];

/** A comment without dots, above a line that extends the one line lost, describes that line. */
function describesNextLine([comment = '', next = '']: string[], lost: string[]): boolean {
  const [words, kept] = [wordsOf(lost[0] ?? ''), new Set(wordsOf(next))];
  return lost.length === 1 && !/\.{3}|…/.test(comment) && words.length > 1 && words.every((word) => kept.has(word));
}

/** Whatever its words or language, a comment with no code under it, where several lines are lost, stands for them. */
function loneComment(stretch: string[], added: string[], lost: string[], endsText: boolean): string | undefined {
  const [comment, other] = added.filter((line) => LINE_COMMENT.test(line));
  if (comment === undefined || other !== undefined || EXPLAINS_REMOVAL.test(comment)) return undefined;
  const next = stretch[stretch.indexOf(comment) + 1];
  const standsAlone = next === undefined ? endsText : isBlank(next) || /^[}\])]/.test(next);
  const lostCode = lost.filter((line) => !LINE_COMMENT.test(line) && !/^\/?\*/.test(line));
  return standsAlone && lostCode.length > added.length ? comment : undefined;
}

/** Cuts both texts at the lines they share just once, and finds a suspect in a stretch that lost code. */
function findLoss(
  before: string[],
  after: string[],
  kinds: (Kind | undefined)[],
  isProse: boolean,
): string | undefined {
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
    // Reordered lines make stretches overlap, so long ones are not listed.
    const lost = oldTo - oldFrom > LONGEST_LISTED_STRETCH ? [] : before.slice(oldFrom, oldTo).filter(isLost);
    const suspect = kinds
      .slice(newFrom, at)
      .findIndex(
        (kind, offset) =>
          kind &&
          (shrank || vanished > (kind === 'dots' ? 2 : 0)) &&
          !describesNextLine(after.slice(newFrom + offset, newFrom + offset + 2), lost),
      );
    if (suspect >= 0) return after[newFrom + suspect];
    const stretch = after.slice(newFrom, at);
    const lone = isProse ? undefined : loneComment(stretch, stretch.filter(isNew), lost, line === undefined);
    if (lone !== undefined) return lone;
    [oldFrom, newFrom] = [oldTo, at];
  }
  // A note such as "the other functions are unchanged" may stand far from what it means.
  const shrankOverall = lostIn(0, before.length) > gainedIn(0, after.length) + 1;
  return shrankOverall ? after[kinds.findIndex((kind) => kind && kind !== 'dots')] : undefined;
}

const standIn = (line: string): BadBlock =>
  refusal(`the line ${JSON.stringify(line)} stands for code that is left out; write that code in full`);

/** A new line that says something is left out, where something is. */
export function placeholderInFile(
  oldLines: readonly string[],
  newLines: readonly string[],
  path: string,
): BadBlock | undefined {
  const after = newLines.map((line) => line.trim());
  const suspects = after.map(kindOf);
  if (!suspects.some(Boolean) && !after.some((line) => LINE_COMMENT.test(line))) return undefined;
  const before = oldLines.map((line) => line.trim());
  const [inBefore, inAfter] = [tally(before), tally(after)];
  const kinds = after.map((line, at) =>
    (inAfter.get(line) ?? 0) > (inBefore.get(line) ?? 0) ? suspects[at] : undefined,
  );
  const line =
    findLoss(before, after, kinds, isProseFile(path)) ??
    (isProseFile(path) ? undefined : after[kinds.indexOf('plain')]);
  return line === undefined ? undefined : standIn(line);
}

/** Git's diffs hold real code, comments and all, so there only a wordy placeholder alone in place of code counts. */
export function placeholderInHunk(hunk: Hunk, path: string): BadBlock | undefined {
  if (!hunk.fromGit) return placeholderInFile(textsOf(oldSide(hunk)), textsOf(newSide(hunk)), path);
  const changed = (sign: string): string[] => significant(textsOf(hunk.lines.filter((line) => line.sign === sign)));
  const added = changed('+');
  const line = added.find(
    (text) => ['plain', 'hint'].includes(kindOf(text) ?? '') && (added.length === 1 || /\.{3}|…/.test(text)),
  );
  return line !== undefined && changed('-').length > added.length && added.length <= 3 ? standIn(line) : undefined;
}
