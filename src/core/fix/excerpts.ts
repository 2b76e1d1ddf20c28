// Cuts source files into excerpts, and ranks those by coverage, the trace, the words of the failure and recent changes.
import { wordsIn } from '../locate/words';
import { indentOf, isBlank, wordsOf } from '../reply/text';
import { allDefinitions, ownName } from '../syntax/definitions';
import type { Outline } from '../syntax/outline';
import { contains, overlaps, splitLines, subtractRanges, textAt, type LineRange } from '../text/lines';
import { scoreRelevance, type FailureWords } from './relevance';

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

export interface SuspectExcerpt {
  path: string;
  range: LineRange;
  /** The definition that it is, or is part of. */
  name?: string;
  /** The whole of that definition. */
  outer?: LineRange;
  score: number;
}

type Piece = Pick<SuspectExcerpt, 'range' | 'name' | 'outer'>;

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
  const add = (ranges: readonly LineRange[], name?: string, outer?: LineRange): void => {
    for (const range of ranges.filter((own) => !isBlank(textAt(lines, own))))
      pieces.push(...cutToSize(lines, range, chars).map((own) => ({ range: own, name, outer })));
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
    add(taken === range[1] ? [range] : subtractRanges([range], members), name, range);
  }
  const defined = definitions.map(({ range }) => range);
  add(subtractRanges([[1, lines.length]], defined));
  return pieces;
}

const WEIGHTS = { words: 8, traced: 1.5, recent: 3, found: 1.3, used: 0.7, printer: 0.2 };
/** What a place that did not run starts from, as a share of the best coverage, if other evidence points at it. */
const NOT_RUN = 0.15;

const ASSIGNMENT =
  /^[ \t]*(?:(?:export|const|let|var|static|readonly) )*([\w$]+) *(?::[^=\n]*)?=(?!.*(?:=>|function))/m;

const isVariable = (name: string, definition: string): boolean => ASSIGNMENT.exec(definition)?.[1] === name;

/** The best first, without those that nothing points at. */
export function rankExcerpts(files: readonly Evidence[], failure: FailureWords, chars: number): SuspectExcerpt[] {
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
      const own = ownName(piece.name ?? '');
      const variable = isVariable(own, textAt(lines, piece.outer ?? piece.range)) ? own : '';
      // Only the lines that ran can be at fault, so the words of documentation and of other branches do not count.
      const ran = linesOfRange(piece.range).filter((line) => file.coverage.has(line));
      const text = ran.length > 0 ? ran.map((line) => lines[line - 1]).join('') : textAt(lines, piece.range);
      return { ...piece, file, variable, words: `${own}\n${text}` };
    });
  });
  const relevance = scoreRelevance(
    pieces.map(({ words }) => words),
    failure,
  );
  // A test runner calls these to print its failure, so they run in failing tests only.
  const isPrinter = (name = ''): boolean =>
    wordsIn(name).some((word) => /^(repr|inspect)$/.test(word) && !failure.title.includes(word));
  const excerpts = pieces.map(({ file, range, name, outer, variable }, at): SuspectExcerpt => {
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
    const score = start * signs * (1 + WEIGHTS.words * (relevance[at] ?? 0)) * (isPrinter(name) ? WEIGHTS.printer : 1);
    return { path: file.path, range, name, outer, score };
  });
  return excerpts.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
}

/** A score for each line of the ranked excerpts: that of its excerpt, shared out by coverage and the trace. */
export function scoreLines(file: Evidence, excerpts: readonly SuspectExcerpt[]): Map<number, number> {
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
