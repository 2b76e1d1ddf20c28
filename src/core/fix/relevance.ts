// Scores pieces of code by the words that they share with a failure (TF-IDF).
import { termsIn, wordsIn } from '../locate/words';

export interface FailureWords {
  /** The output, the failing test and the user's advice. */
  text: string;
  /** The names of the failing tests and the user's advice, which say most nearly what is wrong. */
  title: string;
}

const TITLE_WEIGHT = 3;
/** Keeps a piece of very few words from winning by its brevity alone. */
const LENGTH_PADDING = 20;

/** Neighbouring words of one identifier count as a term too, since `flag_value` says more than its halves. */
function countTerms(text: string): Map<string, number> {
  const pairs = (text.match(/\w+/g) ?? []).flatMap((name) => {
    const words = wordsIn(name);
    return words.slice(1).map((word, at) => `${words[at]} ${word}`);
  });
  const counts = new Map<string, number>();
  for (const term of [...termsIn(text), ...pairs]) counts.set(term, (counts.get(term) ?? 0) + 1);
  return counts;
}

/** From 0 to 1, for each text. */
export function scoreRelevance(texts: readonly string[], failure: FailureWords): number[] {
  const [wanted, title] = [countTerms(failure.text), countTerms(failure.title)];
  const counts = texts.map(countTerms);
  const holders = new Map<string, number>();
  for (const own of counts) for (const term of own.keys()) holders.set(term, (holders.get(term) ?? 0) + 1);
  const weigh = ([term, count]: [string, number]): number =>
    (title.has(term) ? TITLE_WEIGHT : Number(wanted.has(term))) *
    Math.log(1 + texts.length / (holders.get(term) ?? 1)) ** 2 *
    (1 + Math.log(count));
  const scores = counts.map(
    (own) => [...own].reduce((sum, entry) => sum + weigh(entry), 0) / Math.sqrt(own.size + LENGTH_PADDING),
  );
  const best = scores.reduce((a, b) => Math.max(a, b), Number.MIN_VALUE);
  return scores.map((score) => score / best);
}
