// Adds to and removes from a comma-separated list in source text, keeping its layout and its comments.
import { insertAt, type TextEdit, type OffsetRange, type ParsedSource } from './source';

const startsLine = (source: ParsedSource, { start }: OffsetRange): boolean =>
  source.before(start).trim() === '' && source.text.charAt(source.lineStart(start) - 2) !== '\\';

const hasOwnLine = (source: ParsedSource, item: OffsetRange): boolean =>
  startsLine(source, item) && /^\s*,?\s*((#|\/\/).*)?$/.test(source.after(item.end));

export const wholeLines = (source: ParsedSource, { start, end }: OffsetRange): OffsetRange => ({
  start: source.lineStart(start),
  end: source.nextLine(end - 1),
});

export function removeFromList<T extends OffsetRange>(
  source: ParsedSource,
  items: readonly T[],
  gone: readonly T[],
): TextEdit[] {
  if (gone.every((item) => hasOwnLine(source, item)))
    return gone.map((item) => ({ ...wholeLines(source, item), text: '' }));
  const lastKept = items.findLastIndex((item) => !gone.includes(item));
  return items.flatMap((item, index): TextEdit | [] => {
    if (!gone.includes(item)) return [];
    const comma = lastKept < 0 ? (/^\s*,/.exec(source.after(item.end))?.[0].length ?? 0) : 0;
    if (index < lastKept || lastKept < 0)
      return { start: item.start, end: items[index + 1]?.start ?? item.end + comma, text: '' };
    return { start: items[index - 1]?.end ?? item.start, end: item.end, text: '' };
  });
}

/** `index` is the place that the new item takes. `close` is the offset of the closing bracket of an empty list. */
export function insertInList(
  source: ParsedSource,
  items: readonly OffsetRange[],
  text: string,
  index = items.length,
  close = 0,
): TextEdit[] {
  const [next, last] = [items[index], items.at(-1)];
  if (!last) return [insertAt(close, text)];
  const isTall = items.every((item) => startsLine(source, item)) && (items.length > 1 || hasOwnLine(source, last));
  const indent = source.indentAt((next ?? last).start);
  if (next) return [insertAt(next.start, isTall ? `${text},\n${indent}` : `${text}, `)];
  if (!isTall) return [insertAt(last.end, `, ${text}`)];
  if (!hasOwnLine(source, last)) return [insertAt(last.end, `,\n${indent}${text}`)];
  const hasComma = /^\s*,/.test(source.after(last.end));
  return [
    ...(hasComma ? [] : [insertAt(last.end, ',')]),
    insertAt(source.nextLine(last.end), `${indent}${text}${hasComma ? ',' : ''}\n`),
  ];
}

/** Constants, then classes, then the rest, as isort has it. */
const rankByCase = (name: string): string =>
  `${/^[A-Z\d_]{2,}$/.test(name) ? 0 : /^[A-Z]/.test(name) ? 1 : 2}${name.toLowerCase()}`;

/** Where `name` belongs if the names are sorted in one of the usual ways, and else at the end. */
export function findSortedIndex(names: readonly string[], name: string): number {
  const keyOf = [rankByCase, (one: string) => one.toLowerCase(), String].find((key) =>
    names.every((one, index) => index === 0 || key(names[index - 1] ?? '') <= key(one)),
  );
  const index = keyOf ? names.findIndex((one) => keyOf(one) > keyOf(name)) : -1;
  return index < 0 ? names.length : index;
}
