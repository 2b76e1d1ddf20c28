// Reads the quoted texts of an instruction, in the quotation marks of any language.

export interface Quote {
  text: string;
  /** It is in backticks, or is the argument of a call, so it more likely cites code than gives text to write. */
  isCode: boolean;
}

const FENCED = /^\s*(```|~~~)[^]*?^\s*\1/gm;
const QUOTED = new RegExp(
  [
    /`([^`\n]+)`|"([^"\n]+)"|„([^“”"\n]+)[“”"]|[“”]([^”\n]+)”|«\s*([^»\n]+?)\s*»|»([^«\n]+)«|「([^」\n]+)」|『([^』\n]+)』/,
    // An apostrophe inside a word neither opens nor closes a quote.
    /(?<![\wÀ-ɏ])['‘‚]((?:[^'’‘\n]|(?<=\w)['’](?=\w))+)['’‘](?![\wÀ-ɏ])/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);
const MOST_QUOTES = 20;

export function findQuotes(instruction: string): Quote[] {
  const prose = instruction.replace(FENCED, '');
  const quotes = new Map<string, Quote>();
  for (const match of prose.matchAll(QUOTED)) {
    const text = match.slice(1).find(Boolean) ?? '';
    const isArgument = /\w\([^()]*$/.test(prose.slice(Math.max(0, match.index - 200), match.index));
    if (/[\p{L}\p{N}]/u.test(text)) quotes.set(text, { text, isCode: match[1] !== undefined || isArgument });
  }
  return [...quotes.values()].slice(0, MOST_QUOTES);
}

export const countWords = (text: string): number =>
  [...new Intl.Segmenter('und', { granularity: 'word' }).segment(text)].filter(({ isWordLike }) => isWordLike).length;

/** How much an instruction says besides its quotes and paths. */
export const countUnquotedWords = (instruction: string): number =>
  countWords(
    instruction
      .slice(0, 2000)
      .replace(QUOTED, ' ')
      .replace(/[\w./-]*\w[./]\w+/g, ' '),
  );
