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
  if (unterminated !== '') {
    lines.push(unterminated);
    endings.push(endings.at(-1) ?? usualEnding);
  }
  return { bom: text.startsWith(BOM), lines, endings, finalNewline: unterminated === '', usualEnding };
}

export function printDocument({ bom, lines, endings, finalNewline }: Document): string {
  const bareLine = finalNewline ? -1 : lines.length - 1;
  return (bom ? BOM : '') + lines.map((line, index) => (index === bareLine ? line : line + endings[index])).join('');
}

export const linesOf = (text: string): string[] => parseDocument(text).lines;

/** Trimmed lines that say something: blanks and lone brackets are shared by unrelated files. */
export const significant = (lines: readonly string[]): string[] =>
  lines.map((line) => line.trim()).filter((line) => /[\p{L}\p{N}]/u.test(line));

export function groupBy<T, K>(items: readonly T[], keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}
