// Refuses a line such as `// ... rest unchanged`, which stands for code that the model has left out.
import { differences } from '../../text/differences';
import { newSide, oldSide, refusal, textsOf, type BadBlock, type Hunk } from '../edit';
import { isBlank, isProseFile, quoteLine, significant, stemOf, wordsOf } from '../text';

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

export const isPlaceholder = (line: string): boolean => kindOf(line.trim()) !== undefined;

/** The placeholder among the `added` lines of one changed stretch. `next` is the line after them. */
function findStandIn(lost: string[], added: string[], next: string, isProse: boolean): string | undefined {
  const code = significant(added).filter((line) => line !== 'pass' && !kindOf(line));
  const [stems, words] = [new Set(code.map(stemOf)), new Set(code.flatMap(wordsOf))];
  const vanished = lost.filter((line) => !stems.has(stemOf(line)) && !wordsOf(line).every((word) => words.has(word)));
  const suspect = added.find((line) => {
    const kind = kindOf(line);
    return kind && (lost.length > code.length || vanished.length > (kind === 'dots' ? 2 : 0));
  });
  if (suspect !== undefined || isProse) return suspect;
  // In any language, one comment with no code under it, where several lines are lost, stands for them.
  const [comment, other] = added.filter((line) => LINE_COMMENT.test(line));
  if (comment === undefined || other !== undefined || EXPLAINS_REMOVAL.test(comment)) return undefined;
  const below = added[added.indexOf(comment) + 1] ?? next;
  const lostCode = lost.filter((line) => !LINE_COMMENT.test(line) && !/^\/?\*/.test(line));
  return (isBlank(below) || /^[}\])]/.test(below)) && lostCode.length > code.length ? comment : undefined;
}

const standIn = (line: string | undefined): BadBlock | undefined =>
  line === undefined
    ? undefined
    : refusal(`the line ${quoteLine(line)} stands for code that is left out; write that code in full`);

export function placeholderIn(
  oldLines: readonly string[],
  newLines: readonly string[],
  path: string,
): BadBlock | undefined {
  const [before = [], after = []] = [oldLines, newLines].map((lines) => lines.map((line) => line.trim()));
  const [original, present, isProse] = [new Set(before), new Set(after), isProseFile(path)];
  const fresh = after.filter((line) => !original.has(line));
  const plain = isProse ? undefined : fresh.find((line) => kindOf(line) === 'plain');
  if (plain !== undefined || !fresh.some((line) => kindOf(line) || LINE_COMMENT.test(line))) return standIn(plain);
  const lostAmong = (lines: string[]): string[] =>
    significant(lines).filter((line) => line !== 'pass' && !present.has(line));
  for (const { old, fresh: span } of differences(before, after)) {
    const added = after.slice(span.start, span.end).filter((line) => isBlank(line) || !original.has(line));
    const line = findStandIn(lostAmong(before.slice(old.start, old.end)), added, after[span.end] ?? '', isProse);
    if (line !== undefined) return standIn(line);
  }
  // A note such as "the other functions are unchanged" may stand far from what it means.
  const shrank = lostAmong(before).length > significant(fresh).length;
  return shrank ? standIn(fresh.find((line) => (kindOf(line) ?? 'dots') !== 'dots')) : undefined;
}

/** Git's diffs hold real code, comments and all, so there only a wordy placeholder alone in place of code counts. */
export function placeholderInHunk(hunk: Hunk, path: string): BadBlock | undefined {
  if (!hunk.fromGit) return placeholderIn(textsOf(oldSide(hunk)), textsOf(newSide(hunk)), path);
  const changed = (sign: string): string[] => significant(textsOf(hunk.lines.filter((line) => line.sign === sign)));
  const added = changed('+');
  if (changed('-').length <= added.length || added.length > 3) return undefined;
  return standIn(
    added.find((text) => (kindOf(text) ?? 'dots') !== 'dots' && (added.length === 1 || /\.{3}|…/.test(text))),
  );
}
