// Cuts source files into excerpts, and ranks those by coverage, the trace, the words of the failure and recent changes.
import { termsIn } from '../locate/words';
import { indentOf, isBlank, wordsOf } from '../reply/text';
import { allDefinitions, ownName } from '../syntax/definitions';
import type { Outline } from '../syntax/outline';
import { contains, overlaps, splitLines, subtractRanges, textAt, type LineRange } from '../text/lines';

/** A file, with what is known against its lines. */
export interface Evidence {
  path: string;
  text: string;
  outline?: Outline;
  /** The score of each line that the failing tests ran. */
  coverage: ReadonlyMap<number, number>;
  /** Lines that the output names. */
  traced: readonly number[];
  recent: readonly LineRange[];
  /** What the search by words chose. */
  found: readonly LineRange[];
}

export interface Excerpt {
  path: string;
  range: LineRange;
  /** The definition that it is, or is part of. */
  name?: string;
  score: number;
}

type Piece = Pick<Excerpt, 'range' | 'name'>;

export const linesOfRange = ([first, last]: LineRange): number[] =>
  Array.from({ length: last - first + 1 }, (_, at) => first + at);

/** Cuts a long stretch where the code is least indented, so that a statement mostly stays whole. */
function cutToSize(lines: readonly string[], [first, last]: LineRange, chars: number): LineRange[] {
  if (last - first < 4 || textAt(lines, [first, last]).length <= chars) return [[first, last]];
  const quarter = Math.ceil((last - first) / 4);
  const cost = (line: number): number => {
    const text = lines[line - 1] ?? '';
    const continues = isBlank(text) || /^\s*([)\]}]|(else|elif|except|finally)\b)/.test(text);
    return continues ? Infinity : indentOf(text).length * 1000 + Math.abs(line - (first + last) / 2);
  };
  const cut = linesOfRange([first + quarter, last - quarter]).reduce((a, b) => (cost(b) < cost(a) ? b : a));
  return [...cutToSize(lines, [first, cut - 1], chars), ...cutToSize(lines, [cut, last], chars)];
}

/** Definitions that fit in `chars`, the pieces of longer ones, and the code between them. */
export function cutIntoPieces(text: string, outline: Outline | undefined, chars: number): Piece[] {
  const lines = splitLines(text);
  const definitions = outline ? allDefinitions(outline) : [];
  const pieces: Piece[] = [];
  const add = (ranges: readonly LineRange[], name?: string): void => {
    for (const range of ranges.filter((own) => !isBlank(textAt(lines, own))))
      pieces.push(...cutToSize(lines, range, chars).map((own) => ({ range: own, name })));
  };
  let taken = 0;
  for (const { name, range } of definitions) {
    if (range[1] <= taken) continue;
    const members = definitions.flatMap((inner) =>
      inner.name.startsWith(`${name}.`) && contains(range, inner.range) ? [inner.range] : [],
    );
    // A short function keeps its inner functions. A class is its methods.
    const isClass = /\b(class|impl|trait|object)\b/.test(textAt(lines, [range[0], members[0]?.[0] ?? 0]));
    if (!isClass && textAt(lines, range).length <= chars) taken = range[1];
    add(taken === range[1] ? [range] : subtractRanges([range], members), name);
  }
  const defined = definitions.map(({ range }) => range);
  add(subtractRanges([[1, lines.length]], defined));
  return pieces;
}

/** How much each piece's words have in common with the failure's, from 0 to 1. Rare words count for more. */
function wordScores(texts: readonly string[], failure: string): number[] {
  const wanted = new Set(termsIn(failure));
  const terms = texts.map((text) => [...new Set(termsIn(text))]);
  const holders = new Map<string, number>();
  for (const term of terms.flat()) holders.set(term, (holders.get(term) ?? 0) + 1);
  const weight = (term: string): number =>
    wanted.has(term) ? Math.log(1 + texts.length / (holders.get(term) ?? 1)) : 0;
  const scores = terms.map((own) => own.reduce((sum, term) => sum + weight(term) ** 2, 0) / Math.sqrt(own.length + 20));
  const best = scores.reduce((a, b) => Math.max(a, b), Number.MIN_VALUE);
  return scores.map((score) => score / best);
}

const WEIGHTS = { words: 4, traced: 1.5, recent: 3, found: 1.3, used: 0.7 };
/** What a place that did not run starts from, as a share of the best coverage, if other evidence points at it. */
const NOT_RUN = 0.15;

/** The best first, without those that nothing points at. */
export function rankExcerpts(files: readonly Evidence[], failure: string, chars: number): Excerpt[] {
  // Constants and tables run at import, so they take the score of the lines that use them.
  const uses = new Map<string, number>();
  let bestCoverage = 0;
  const pieces = files.flatMap((file) => {
    const lines = splitLines(file.text);
    for (const [line, score] of file.coverage) {
      bestCoverage = Math.max(bestCoverage, score);
      for (const word of wordsOf(lines[line - 1] ?? '')) uses.set(word, Math.max(score, uses.get(word) ?? 0));
    }
    return cutIntoPieces(file.text, file.outline, chars).map((piece) => {
      const own = ownName(piece.name ?? '').replace(/\W/g, '');
      const assigns = new RegExp(
        `^\\s*(?:(?:export|const|let|var|static|readonly) )*${own}\\s*(?::[^=\\n]*)?=(?!.*(?:=>|function))`,
        'm',
      );
      return { ...piece, file, text: textAt(lines, piece.range), variable: own && assigns.test(file.text) ? own : '' };
    });
  });
  const words = wordScores(
    pieces.map(({ name = '', text }) => `${name}\n${text}`),
    failure,
  );
  const excerpts = pieces.map(({ file, range, name, variable }, at): Excerpt => {
    const touches = (ranges: readonly LineRange[]): boolean => ranges.some((other) => overlaps(other, range));
    const signs = [
      file.traced.some((line) => contains(range, [line, line])) ? WEIGHTS.traced : 1,
      touches(file.recent) ? WEIGHTS.recent : 1,
      touches(file.found) ? WEIGHTS.found : 1,
    ].reduce((a, b) => a * b);
    const run = Math.max(
      linesOfRange(range).reduce((best, line) => Math.max(best, file.coverage.get(line) ?? 0), 0),
      (uses.get(variable) ?? 0) * WEIGHTS.used,
    );
    const start = run || (signs > 1 ? NOT_RUN * (bestCoverage || 1) : 0);
    return { path: file.path, range, name, score: start * signs * (1 + WEIGHTS.words * (words[at] ?? 0)) };
  });
  return excerpts.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
}

/** A score for each line of the ranked excerpts: that of its excerpt, shared out by coverage and the trace. */
export function scoreLines(file: Evidence, excerpts: readonly Excerpt[]): Map<number, number> {
  const scores = new Map<number, number>();
  for (const { range, score } of excerpts.filter(({ path }) => path === file.path)) {
    const lines = linesOfRange(range);
    const best = lines.reduce((most, line) => Math.max(most, file.coverage.get(line) ?? 0), 0);
    for (const line of lines) {
      const share = best > 0 ? (file.coverage.get(line) ?? 0) / best : 1;
      if (share > 0) scores.set(line, score * share * (file.traced.includes(line) ? WEIGHTS.traced : 1));
    }
  }
  return scores;
}
