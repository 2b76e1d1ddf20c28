// Finds a query's terms, names and literals in one file's text, and scores the hits.
import { termsIn } from './words';
import { patternFor, normalizeKey } from './pattern';
import type { Query } from './query';

/** The weight of each key: its weight in the query, times its rarity in the repository. */
export type TermWeights = ReadonlyMap<string, number>;

export interface Hit {
  line: number;
  key: string;
}

/** What one file holds of a query. */
export interface Scan {
  /** Terms and phrases, in the order of their lines. */
  hits: Hit[];
  /** The query's names that the file defines, each with its line. */
  defined: Hit[];
  /** The query's literals, and its defaults where they are given a constant. */
  quoted: Hit[];
}

const MOST_HITS = 20_000;

// A pattern is enough for ranking, covers every language, and costs a hundredth of a parse.
const DEFINING = new RegExp(
  [
    String.raw`\b(?:def|class|function\*?|fn|func(?: \([^)\n]*\))?|fun|struct|enum|trait|interface|type|newtype|data|module|macro_rules!|#define) +([\w$]+)`,
    String.raw`^(?:export |pub |static )*(?:(?:const|let|var|val) )?([\w$]+) *(?:::|=|: [\w[\], .]+ =) `,
    String.raw`^[ \t]*(?:[\w<>[\]:*&,]+ +){0,5}\*?([\w$]+) ?\([^;\n]{0,200}\)[\w:<>[\], |]{0,80}\{$`,
    String.raw`[. ]([\w$]+)(?: =|:) (?:async )?(?:function\b|\([^)\n]{0,100}\) =>)`,
  ].join('|'),
  'gm',
);

/** The names that a text defines, as far as the pattern can tell. */
export const namesDefinedIn = (text: string): string[] =>
  Array.from(text.replaceAll('\r\n', '\n').matchAll(DEFINING), (match) => match.slice(1).find(Boolean) ?? '');

const GIVEN_CONSTANT = /\b(\w{1,60})['"]?(?:: \w+)? ?[:=] ?(?:-?\d|['"]|(?:[Tt]rue|[Ff]alse)\b)/g;

function* matchesByLine(text: string, pattern: RegExp): Generator<[number, RegExpExecArray]> {
  let [line, next, count] = [1, text.indexOf('\n'), 0];
  for (const match of text.matchAll(pattern)) {
    for (; next >= 0 && next < match.index; next = text.indexOf('\n', next + 1)) line += 1;
    if ((count += 1) > MOST_HITS) return;
    yield [line, match];
  }
}

export function scannerFor({ terms, phrases, names, literals, defaults }: Query): (text: string) => Scan {
  const patterns = [terms, phrases]
    .filter(({ size }) => size > 0)
    .map((keys) => new RegExp(patternFor([...keys.keys()]), 'g'));
  return (original) => {
    const text = original.replaceAll('\r\n', '\n');
    const hits = patterns.flatMap((pattern) =>
      Array.from(matchesByLine(text, pattern), ([line, match]) => ({ line, key: normalizeKey(match[0]) })),
    );
    const defined = [...matchesByLine(text, DEFINING)]
      .map(([line, match]) => ({ line, key: match.slice(1).find(Boolean) ?? '' }))
      .filter(({ key }) => names.has(key));
    const held = literals.filter((literal) => text.includes(literal));
    const quoted = (held.length > 0 ? text.split('\n') : []).flatMap((line, at) =>
      held.filter((literal) => line.includes(literal)).map((key) => ({ line: at + 1, key })),
    );
    const assigned = (defaults.length > 0 ? [...matchesByLine(text, GIVEN_CONSTANT)] : [])
      .map(([line, [, name = '']]) => ({ line, key: termsIn(name).at(-1) ?? '' }))
      .filter(({ key }) => defaults.includes(key));
    return { hits: hits.sort((a, b) => a.line - b.line), defined, quoted: [...quoted, ...assigned] };
  };
}

/** As in BM25, a key's repeats add less and less. */
export function scoreHits(hits: readonly Hit[], weights: TermWeights, damping = 1.2): number {
  const counts = new Map<string, number>();
  for (const { key } of hits) counts.set(key, (counts.get(key) ?? 0) + 1);
  return [...counts].reduce((sum, [key, count]) => sum + ((weights.get(key) ?? 0) * count) / (count + damping), 0);
}

const WINDOW_LINES = 24;

/** The score of the best few lines: terms that stand together say more than the same terms spread over a file. */
export function bestWindow(hits: readonly Hit[], weights: TermWeights): number {
  const windows = new Map<number, Hit[]>();
  for (const hit of hits) {
    const step = Math.floor(hit.line / (WINDOW_LINES / 2));
    for (const at of [step, step - 1])
      windows
        .set(at, windows.get(at) ?? [])
        .get(at)
        ?.push(hit);
  }
  return [...windows.values()].reduce((best, own) => Math.max(best, scoreHits(own, weights, 0.5)), 0);
}

/** The score of the terms in a path, a name or a commit's subject. */
export const scoreWords = (text: string, weights: TermWeights): number =>
  [...new Set(termsIn(text))].reduce((sum, term) => sum + (weights.get(term) ?? 0), 0);
