// Learns from one mended use how to mend its like, so that the model need not be asked for each.
import { differences } from '../text/differences';
import { splitLines } from '../text/lines';

/** Gives the mended line, or undefined where the line is not alike. */
export type Pattern = (line: string) => string | undefined;

const TOKEN = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[\p{L}\p{N}_$]+|\s+|[^]/gu;
const NAME = /^[\p{L}_$][\p{L}\p{N}_$]*$/u;
const CONSTANT = /^(?:["'\d]|(?:true|false|null|nil|none|undefined)$)/i;

const tokensOf = (line: string): string[] => line.match(TOKEN) ?? [];

/** For each call in the tokens: the name called, how many arguments it has, and where it closes. */
function callsIn(tokens: readonly string[]): { name: string; count: number; close: number }[] {
  const open: { name: string; at: number; commas: number }[] = [];
  return tokens.flatMap((token, at) => {
    const innermost = open.at(-1);
    if ('([{'.includes(token)) open.push({ name: token === '(' ? (tokens[at - 1] ?? '') : '', at, commas: 0 });
    else if (token === ',' && innermost) innermost.commas += 1;
    else if (')]}'.includes(token) && open.pop() && innermost && NAME.test(innermost.name))
      return { name: innermost.name, count: at === innermost.at + 1 ? 0 : innermost.commas + 1, close: at };
    return [];
  });
}

/** One name became another. It is alike where the old name stands once, or as often as in the example. */
function renamePattern(before: readonly string[], after: readonly string[]): Pattern | undefined {
  const changed = before.flatMap((token, at) => (token === after[at] ? [] : [[token, after[at] ?? ''] as const]));
  const [[old, fresh] = ['', '']] = changed;
  const isRename = before.length === after.length && NAME.test(old) && NAME.test(fresh);
  if (!isRename || changed.some((pair) => pair[0] !== old || pair[1] !== fresh)) return undefined;
  return (line) => {
    const tokens = tokensOf(line);
    const count = tokens.filter((token) => token === old).length;
    return count === 1 || count === changed.length
      ? tokens.map((token) => (token === old ? fresh : token)).join('')
      : undefined;
  };
}

/** A call got constant arguments at its end. One that names a variable may mean something else at another place. */
function argumentPattern(before: readonly string[], after: readonly string[]): Pattern | undefined {
  const length = after.length - before.length;
  const call = callsIn(before).find(({ close }) => after.toSpliced(close, length).join('') === before.join(''));
  const added = call && length > 0 ? after.slice(call.close, call.close + length) : [];
  const words = added.filter((token) => token.trim() !== '');
  const isKeyword = (at: number): boolean => /^[=:]$/.test(words[at + 1] ?? '');
  if (
    !call ||
    words.length === 0 ||
    words.some((word, at) => NAME.test(word) && !CONSTANT.test(word) && !isKeyword(at))
  )
    return undefined;
  return (line) => {
    const tokens = tokensOf(line);
    const [like, other] = callsIn(tokens).filter(({ name, count }) => name === call.name && count === call.count);
    return like && !other ? tokens.toSpliced(like.close, 0, ...added).join('') : undefined;
  };
}

/** The patterns that a change shows, if all that it does is to rewrite single lines. */
export function learnPatterns(before: string, after: string): Pattern[] {
  const [older, newer] = [splitLines(before), splitLines(after)];
  const hunks = differences(older, newer);
  if (hunks.some(({ old, fresh }) => old.end - old.start !== fresh.end - fresh.start)) return [];
  return hunks.flatMap(({ old, fresh }) =>
    older.slice(old.start, old.end).map((example, at): Pattern => {
      const mended = newer[fresh.start + at] ?? '';
      const tokens = [tokensOf(example), tokensOf(mended)] as const;
      const general = renamePattern(...tokens) ?? argumentPattern(...tokens);
      return (line) =>
        line.trim() === example.trim() ? line.replace(line.trim(), () => mended.trim()) : general?.(line);
    }),
  );
}
