// Splits a file into lines and joins them again byte for byte, with small helpers for lines.
export const BOM = '\uFEFF';

/** A file taken apart so that putting it together again gives the same bytes. */
export interface Document {
  bom: boolean;
  lines: string[];
  /** One for each line. The last line has one too, which `finalNewline` may leave out. */
  endings: string[];
  finalNewline: boolean;
  usualEnding: string;
}

export const isBlank = (line: string): boolean => line.trim() === '';
export const withoutBom = (text: string): string => (text.startsWith(BOM) ? text.slice(1) : text);
export const withoutCr = (line: string): string => (line.endsWith('\r') ? line.slice(0, -1) : line);
export const isProseFile = (path: string): boolean => /\.(md|mdx|markdown|rst|txt|adoc)$|(^|\/)README$/i.test(path);

export const isSourceFile = (path: string): boolean => /\.(?:py|[cm]?[jt]sx?|go|rs|rb|java|c|cpp|h|hs|php)$/.test(path);
export const isPatchFile = (path: string): boolean => /\.(?:diff|patch)$/.test(path);

export function indentOf(line: string): string {
  let end = 0;
  while (line[end] === ' ' || line[end] === '\t') end++;
  return line.slice(0, end);
}

export function parseDocument(text: string): Document {
  const lines = withoutBom(text).split('\n');
  const unterminated = lines.pop() ?? '';
  const endings: string[] = new Array<string>(lines.length).fill('\n');
  let crlfCount = 0;
  if (text.includes('\r')) {
    lines.forEach((line, index) => {
      if (!line.endsWith('\r')) return;
      lines[index] = line.slice(0, -1);
      endings[index] = '\r\n';
      crlfCount++;
    });
  }
  const usualEnding = crlfCount * 2 > lines.length ? '\r\n' : '\n';
  const finalNewline = unterminated === '' && text !== BOM;
  if (!finalNewline) {
    lines.push(unterminated);
    endings.push(endings.at(-1) ?? usualEnding);
  }
  return { bom: text.startsWith(BOM), lines, endings, finalNewline, usualEnding };
}

export function printDocument({ bom, lines, endings, finalNewline }: Document): string {
  const last = endings.at(-1) ?? '';
  const body = endings.every((ending) => ending === last)
    ? lines.join(last)
    : lines.map((line, at) => (at === 0 ? line : endings[at - 1] + line)).join('');
  return (bom ? BOM : '') + body + (finalNewline ? last : '');
}

/** Trimmed lines that say something: blanks and lone brackets are shared by unrelated files. */
export const significant = (lines: readonly string[]): string[] =>
  lines.map((line) => line.trim()).filter((line) => /[\p{L}\p{N}]/u.test(line));

export const wordsOf = (line: string): string[] => line.match(/[\p{L}\p{N}_$]+/gu) ?? [];
export const quoteLine = (line: string): string => JSON.stringify(line.slice(0, 80));

/** Whether a string literal may go on past this line, so that indenting the next one would change its value. */
export const opensMultilineString = (line: string): boolean =>
  /"""|'''|<<[-~<]?["']?[A-Z]|\[=*\[$|\\$/.test(line) ||
  /["`]|[=(,] ?'/.test(line.replace(/(["'`])(?:\\.|(?!\1)[^\\])*\1|(?:\/\/|#) .*/g, ''));

/** What stays of a line when only its value or arguments change. */
export const stemOf = (line: string): string => /^[^=(:]+[=(:]/.exec(line)?.[0] ?? line;

export const sameLines = (a: readonly string[], b: readonly string[]): boolean =>
  a.length === b.length && a.every((line, at) => line === b[at]);

export function groupBy<T, K>(items: readonly T[], keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}
