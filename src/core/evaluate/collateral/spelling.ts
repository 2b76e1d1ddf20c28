// Tells a line that says something else from one that is only spelt differently.

const ESCAPE = /\\(?:u\{([\da-f]{1,5})\}|u([\da-f]{4})|U000([\da-f]{5})|x([\da-f]{2}))|&#x([\da-f]{1,5});/gi;
const ENTITIES: Record<string, string> = {
  amp: '&',
  lt: '<',
  gt: '>',
  quot: '"',
  apos: "'",
  nbsp: ' ',
  mdash: '-',
  ndash: '-',
  hellip: '...',
  copy: '©',
  rsquo: "'",
  lsquo: "'",
  ldquo: '"',
  rdquo: '"',
};
const PLAIN: Record<string, string> = { '©': '(c)', '→': '->', '←': '<-', '≤': '<=', '≥': '>=', '×': 'x', ß: 'ss' };
const TRAILING_COMMENT = /(?<=\S)\s+(?:(?:#|\/\/|--)\s.*|\/\*.*\*\/)\s*$/;
/** Past this a line is data, and is compared as it is. */
const LONGEST = 2000;

export const withoutSpace = (line: string): string => line.replace(/[\s\u200b-\u200d\u2060\u00ad]+/g, '');

/** A comment without the backticks around its words. A fence stays. */
export const withoutCodeMarks = (line: string): string => line.replace(/(?<!`)``?(?!`)/g, '');

function decoded(line: string): string {
  return line
    .replace(ESCAPE, (_, ...digits: unknown[]) => String.fromCodePoint(parseInt(String(digits.find(Boolean)), 16)))
    .replace(/&#(\d{1,5});/g, (_, code: string) => String.fromCodePoint(Number(code)))
    .replace(/&([a-z]+);/g, (entity, name: string) => (Object.hasOwn(ENTITIES, name) ? ENTITIES[name] : entity) ?? '')
    .replace(/&([a-z])(?:acute|grave|uml|circ|tilde|cedil);/gi, '$1')
    .replace(/\\t|\\(?=["'/])/g, '');
}

/** What is left of a line without its quote style, typography, escapes and white space. */
export function essenceOfLine(line: string): string {
  if (line.length > LONGEST) return line;
  const text = /[\\&]/.test(line) ? decoded(line) : line;
  const plain = /\P{ASCII}/u.test(text)
    ? text
        .normalize('NFKD')
        .replace(/[\u0300-\u036f\ufe0f]/g, '')
        .replace(/[‘’‚“”„«»‹›′″]/g, '"')
        .replace(/[‐-―−]/g, '-')
        .replace(/[©→←≤≥×ß]/g, (char) => PLAIN[char] ?? char)
    : text;
  return withoutSpace(plain.replace(/(?<=\w\s?)--(?=\s?\w)(?<!\s--)|(?<=\w )--(?= \w)/g, '-')).replaceAll("'", '"');
}

export const withoutTrailingComment = (line: string): string =>
  line.length > LONGEST || /^\s*(?:#|\/\/|--|\*)/.test(line) ? line : line.replace(TRAILING_COMMENT, '');
