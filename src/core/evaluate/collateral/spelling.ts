// Normalises a line, so that one that says something else can be told from one that is only spelt differently.

const ESCAPE = /\\(?:u\{([\da-f]{1,5})\}|u([\da-f]{4})|U000([\da-f]{5})|x([\da-f]{2}))|&#x([\da-f]{1,5});/gi;
const ENTITIES = new Map(
  Object.entries({ amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", nbsp: ' ', copy: '©', hellip: '…' }),
);
const PLAIN: Record<string, string> = { '©': '(c)', '→': '->', '←': '<-', '≤': '<=', '≥': '>=', '×': 'x', ß: 'ss' };
/** Past this a line is data, and is compared as it is. */
const LONGEST = 2000;

export const decodeEscapes = (line: string): string =>
  line
    .replace(ESCAPE, (_, ...digits: unknown[]) => String.fromCodePoint(parseInt(String(digits.find(Boolean)), 16)))
    .replace(/&#(\d{1,5});/g, (_, code: string) => String.fromCodePoint(Number(code)))
    .replace(/&([a-z]+);/g, (entity, name: string) => ENTITIES.get(name) ?? entity)
    .replace(/&([a-z])(?:acute|grave|uml|circ|tilde|cedil);/gi, '$1')
    .replace(/&[mn]dash;/g, '—')
    .replace(/&[lr][sd]quo;/g, '’')
    .replaceAll('\\t', '\t')
    .replace(/\\(?=["'/])/g, '');

const flattenTypography = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]|\ufe0f|[\u200b-\u200d\u2060\u00ad]/g, '')
    .replace(/[‘’‚“”„«»‹›′″]/g, '"')
    .replace(/[‐-―−]/g, '-')
    .replace(/[©→←≤≥×ß]/g, (char) => PLAIN[char] ?? char);

/** A line's tokens, without quote style, typography and escapes. White space counts only inside quotes. */
export function normalizeLine(line: string): string {
  if (line.length > LONGEST) return line;
  const decoded = /[\\&]/.test(line) ? decodeEscapes(line) : line;
  const plain = (/\P{ASCII}/u.test(decoded) ? flattenTypography(decoded) : decoded)
    .replace(/(?<=\w)--(?=\w)|(?<=\w )--(?= \w)/g, '-')
    .replaceAll("'", '"');
  return plain.match(/"[^"]*"|\w+|\S/g)?.join(' ') ?? '';
}
