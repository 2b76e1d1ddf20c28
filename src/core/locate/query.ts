// Turns an instruction or a log into terms, names, literals and paths to search for.
import { essenceOf, withoutAsides } from '../check/output';
import { firstLine } from '../text/wording';
import { isStopWord, stem, termsIn, wordsIn } from './words';
import { callsIn } from './calls';
import { placesInLog } from './log-places';

/** A path that a text names, as it spells it. */
export interface Mention {
  path: string;
  line?: number;
}

/** What a text gives to search for. */
export interface Query {
  /** The first line, which says what the text is about. */
  summary: string;
  /** Stems, with their weights. */
  terms: Map<string, number>;
  /** Runs of words, each joined by spaces: those of a name such as `parseArgs`, and neighbours in the text. */
  phrases: Map<string, number>;
  /** Words that may be a definition's name, with how sure that is. */
  names: Map<string, number>;
  /** Text in quotes, which the code may hold letter for letter. */
  literals: string[];
  /** Stems of the things whose default the text speaks of. */
  defaults: string[];
  /** What a failing test calls, where the text is about one. */
  called: Set<string>;
  /** Innermost first, where the text is a trace. */
  mentions: Mention[];
}

const LONGEST_TEXT = 6000;
const MOST_TERMS = 40;
const MOST_PHRASES = 60;
const MOST_LITERALS = 12;
const MOST_MENTIONS = 200;
/** How much more the first line counts, being the summary. */
const FIRST_LINE = 2;
/** From this certainty on, a word is taken to be a name. One that a failing test calls has at least this. */
export const SURE_NAME = 0.8;

const TOKEN = /[\p{L}\p{N}_$]+(?:-[\p{L}\p{N}_]+)*/gu;

function mentionsIn(text: string): Mention[] {
  const found = new Map<string, Mention>();
  for (const { path, line } of placesInLog(text)) {
    // A long log names many files in passing; those with a line number are where something happened.
    if (line === undefined && found.size >= MOST_MENTIONS) continue;
    if (found.size < MOST_MENTIONS * 10) found.set(`${path}:${line}`, { path, line });
  }
  // Python prints the innermost frame last, and most others first.
  return /most recent call last|^E {3}/m.test(text) ? [...found.values()].reverse() : [...found.values()];
}

const QUOTED =
  /(?<![\p{L}\p{N}])(?:"([^"\n]{4,80})"|'([^'\n]{4,80})'|`([^`\n]{4,80})`|“([^”\n]{4,80})”)(?![\p{L}\p{N}])/gu;

/** A lone lower-case word or a path is searched for well enough as a term or a mention. */
const literalsIn = (text: string): string[] =>
  [...new Set(Array.from(text.matchAll(QUOTED), (match) => match.slice(1).find(Boolean)?.trim() ?? ''))]
    .filter((literal) => /\p{L}{3}/u.test(literal) && !/^[a-z]+$|^[\w./-]+\/[\w.-]+$/.test(literal))
    .slice(0, MOST_LITERALS);

const DEFAULT_OF = /\bdefault (?:value )?(?:(?:of|for) )?(?:the )?`?(\w+)|(\w+)`? (?:should |must )?defaults? to\b/gi;

/** Sentence patterns in which a plain word is an identifier, as `tail` is in "tail should". */
const PLACES_OF_NAMES = [
  /(?:^|[.;:] )(\w+)(?:(?:,| and| or) (\w+))? (?:should|must|needs|does|returns|raises|throws|fails|crashes)\b/gi,
  /(?:^(?:make|let|have)|\b(?:in|inside)) (\w+)(?: and (\w+))?/gi,
  /\b(\w+) (?:function|method)\b/gi,
];

const namedBySentence = (sentence: string): string[] =>
  PLACES_OF_NAMES.flatMap((pattern) => [...sentence.matchAll(pattern)]).flatMap((match) => match.slice(1));

const raise = (weights: Map<string, number>, key: string, weight: number): unknown =>
  weights.set(key, Math.max(weight, weights.get(key) ?? 0) + (weights.has(key) ? weight / 5 : 0));

const heaviest = (weights: Map<string, number>, most: number): Map<string, number> =>
  new Map([...weights].sort((a, b) => b[1] - a[1] || b[0].length - a[0].length).slice(0, most));

function readLine(query: Query, line: string, weight: number): void {
  let previous: string | undefined;
  for (const { 0: token, index } of line.matchAll(TOKEN)) {
    const words = token.length > 60 || /^[\da-f]{7,}$/.test(token) ? [] : wordsIn(token);
    const [before, after] = [line[index - 1] ?? '', line.slice(index + token.length, index + token.length + 2)];
    const isCode = words.length > 1 || /[`.:'"]/.test(before) || /^(?:[(`]|\.\w|::)/.test(after);
    for (const word of words.filter((own) => !isStopWord(own) && !/^\d$/.test(own)))
      raise(query.terms, stem(word), weight);
    if (words.length > 1) raise(query.phrases, words.join(' '), weight);
    const single = words.length === 1 && !isStopWord(words[0] ?? '') ? words[0] : undefined;
    if (token.length > 1 && (isCode || single))
      query.names.set(token, Math.max((isCode ? 1 : 0.3) * Math.min(1, weight), query.names.get(token) ?? 0));
    if (single && previous) raise(query.phrases, `${previous} ${stem(single)}`, weight / 2);
    previous = single;
  }
}

/** Each of `hints` is code up to a line that the text points at, as in a failing test. Its names count too. */
export function queryOf(given: string, hints: readonly string[] = []): Query {
  const text = withoutAsides(given);
  const summary = firstLine(text.slice(0, 300));
  const query: Query = {
    summary,
    terms: new Map(),
    phrases: new Map(),
    names: new Map(),
    literals: literalsIn(text.slice(0, LONGEST_TEXT)),
    defaults: [...summary.matchAll(DEFAULT_OF)].flatMap((match) => termsIn(match[1] ?? match[2] ?? '').slice(-1)),
    called: callsIn(hints.join('\n')),
    mentions: mentionsIn(text),
  };
  const essence = text.length > LONGEST_TEXT ? `${text.slice(0, 300)}\n${essenceOf(text)}` : text;
  for (const [at, line] of essence.trim().split('\n').entries()) readLine(query, line, at === 0 ? FIRST_LINE : 1);
  for (const name of namedBySentence(summary)) if (query.names.has(name)) query.names.set(name, 1);
  for (const hint of hints)
    for (const [at, line] of hint.trimEnd().split('\n').reverse().entries()) readLine(query, line, at === 0 ? 1 : 0.5);
  for (const name of query.called) query.names.set(name, Math.max(SURE_NAME, query.names.get(name) ?? 0));
  return { ...query, terms: heaviest(query.terms, MOST_TERMS), phrases: heaviest(query.phrases, MOST_PHRASES) };
}
