// Chooses the definitions and line ranges of the ranked files that fit a context budget.
import { contains, mergeRanges, type LineRange } from '../text/lines';
import { SMALL_FILE_CHARS } from '../generate/format';
import { ownName } from '../syntax/definitions';
import type { Outline } from '../syntax/outline';
import { Lines, singlePieces } from '../syntax/pieces';
import { callsIn, codeWithoutComments } from './calls';
import type { Query } from './query';
import { scoreHits, scoreWords, type Scan, type TermWeights } from './scan';

/** A ranked file that has been read. */
export interface RankedSource {
  path: string;
  text: string;
  score: number;
  scan: Scan;
  outline: Outline | undefined;
  /** The lines that the text points at, innermost first. */
  lines: readonly number[];
  /** It must be among the places, as a file that the user named is. */
  required: boolean;
}

export interface Place {
  path: string;
  /** Absent for the whole file. */
  ranges?: LineRange[];
  /** Of the definitions that it holds. */
  names: string[];
}

export interface ContextBudget {
  /** The characters that all the places may take. */
  chars: number;
  /** The least share of the best piece's value that another piece needs. */
  least: number;
  /** The same for a piece that the text does not point at by a name, a quote or a line. */
  leastGuess?: number;
  /** After a failing test, a piece with no more code than this brings in what it calls. */
  longestCaller?: number;
}

interface ScoredPiece {
  source: RankedSource;
  /** Of the whole file. */
  lines: Lines;
  /** Absent for the whole file. */
  range?: LineRange;
  names: string[];
  chars: number;
  value: number;
  isPointedAt?: boolean;
}

/** A longer definition is offered in pieces, and a text without definitions in shorter ones. */
const LONGEST_DEFINITION = 4000;
const LONGEST_WINDOW = 1500;
/** What a part's tag and surroundings add to the prompt. */
export const TAG_CHARS = 80;
const LONGEST_BLOCK = 700;
const MOST_QUOTED = 50;
/** An import below this line is not part of the file's header. */
const LAST_HEADER_LINE = 300;
/** A list of exports holds the words of every definition, and the code of none. */
const EXPORT_LIST = /^(?:module\.exports = |export (?:default )?|__all__ = )[{[(][\w\s$,:'"]*[}\])];?\s*$/;
const EXPORT_LIST_SHARE = 0.3;

/** The largest indented block around a line that is still short, within `range`. */
function blockAround(lines: Lines, line: number, [top, bottom]: LineRange): LineRange | undefined {
  const depth = (at: number): number => (lines.isBlank(at) ? Infinity : lines.at(at).search(/\S/));
  let block: LineRange | undefined;
  for (let first = line - 1, inner = depth(line); first >= top; first--) {
    if (depth(first) >= inner) continue;
    let last = line;
    inner = depth(first);
    while (
      last < bottom &&
      (depth(last + 1) > inner || (depth(last + 1) === inner && /^\s*[)\]}]/.test(lines.at(last + 1))))
    )
      last++;
    if (lines.size([first, last]) > LONGEST_BLOCK) break;
    block = lines.trimmed([first, last])[0];
  }
  return block;
}

function scorePieces(
  source: RankedSource,
  query: Query,
  weights: TermWeights,
  { chars, least, leastGuess }: ContextBudget,
): ScoredPiece[] {
  const { text, scan, outline } = source;
  const lines = new Lines(text);
  const longest = Math.min(outline?.definitions.length ? LONGEST_DEFINITION : LONGEST_WINDOW, chars - TAG_CHARS);
  const pieces = singlePieces(lines, outline, longest);
  const holds = (range: LineRange, line: number): boolean => contains(range, [line, line]);
  const hits = [...scan.hits].reverse();
  const matches = pieces.map(({ range, names }) => {
    const own = [];
    while ((hits.at(-1)?.line ?? Infinity) <= range[1]) own.push(...hits.splice(-1));
    const ownNames = names.map(ownName).join(' ');
    const match = scoreHits(own, weights, 0.6 + lines.size(range) / 3000) + scoreWords(ownNames, weights) * 0.4;
    const isExportList = !query.terms.has('export') && EXPORT_LIST.test(lines.text(range));
    return isExportList ? match * EXPORT_LIST_SHARE : match;
  });
  const best = matches.reduce((top, match) => Math.max(top, match), 0) || 1;
  const scored = pieces.map(({ range, names }, at): ScoredPiece => {
    const frame = source.lines.findIndex((line) => holds(range, line));
    const isNamed = (name: string): number =>
      Math.max(
        0,
        ...name
          .split('.')
          .map((word, depth, all) => (query.names.get(word) ?? 0) * (depth === all.length - 1 ? 1 : 0.2)),
      );
    const named = Math.max(
      0,
      ...names.map(isNamed),
      ...scan.defined.filter(({ line }) => holds(range, line)).map(({ key }) => (query.names.get(key) ?? 0) * 0.8),
    );
    const quoted = Math.max(
      0,
      ...scan.quoted
        .slice(0, MOST_QUOTED)
        .filter(({ line }) => holds(range, line))
        .map(({ key }) => 1.5 / scan.quoted.filter((hit) => hit.key === key).length),
    );
    // A change often reaches into the code beside the best match.
    const beside = Math.max(matches[at - 1] ?? 0, matches[at + 1] ?? 0) / best;
    const value =
      ((matches[at] ?? 0) / best) ** 2 +
      named +
      quoted +
      (frame < 0 ? 0 : 1 + 1 / (1 + frame)) +
      beside ** 2 * 0.1 +
      0.01;
    const isPointedAt = named >= 0.8 || quoted >= 0.5 || frame >= 0;
    // To reword one message, a slow model need not write a long function back.
    const [quote, other] = scan.quoted.filter(({ line }) => holds(range, line));
    const mayNarrow =
      leastGuess !== undefined && !other && named < 0.8 && frame < 0 && lines.size(range) > LONGEST_WINDOW;
    const own = (mayNarrow && quote && quoted >= 1 && blockAround(lines, quote.line, range)) || range;
    return { source, lines, range: own, names, chars: lines.size(own) + TAG_CHARS, value, isPointedAt };
  });
  const top = scored.reduce((most, { value }) => Math.max(most, value), 0);
  if (text.length <= Math.min(SMALL_FILE_CHARS, chars - TAG_CHARS)) {
    return [
      {
        source,
        lines,
        names: scored.find(({ value }) => value === top)?.names ?? [],
        chars: text.length + TAG_CHARS,
        value: 1,
        isPointedAt: scored.some(({ isPointedAt }) => isPointedAt),
      },
    ];
  }
  // A change often needs an import too. `run` shows the imports anyway, so they are a place only when filling the room.
  const imports = least > 0.1 ? [] : (outline?.imports ?? []).filter(([first]) => first <= LAST_HEADER_LINE);
  const head: LineRange = [imports[0]?.[0] ?? 1, imports.at(-1)?.[1] ?? 0];
  const header =
    imports.length > 0
      ? [{ source, lines, range: head, names: [], chars: lines.size(head) + TAG_CHARS, value: 0.3 }]
      : [];
  return [...scored.map((piece) => ({ ...piece, value: piece.value / top })), ...header];
}

/** The pieces of the same file that a piece calls. A failing test names only the first function on the way to the fault. */
function calleesOf(
  { source, lines, range }: ScoredPiece,
  scored: readonly ScoredPiece[],
  longestCaller = Infinity,
): ScoredPiece[] {
  const code = range && source.outline ? codeWithoutComments(lines, source.outline, range) : '';
  const called = callsIn(code.length <= longestCaller ? code : '');
  return scored.filter((piece) => piece.source === source && piece.names.some((name) => called.has(ownName(name))));
}

/** Parts with only blank lines between them are one. */
function placeOf(source: RankedSource, scored: readonly ScoredPiece[]): Place {
  const names = [...new Set(scored.flatMap((piece) => piece.names))];
  const lines = new Lines(source.text);
  const padded = scored.map(({ range = [1, lines.count] }): LineRange => {
    let last = range[1];
    while (last < lines.count && lines.isBlank(last + 1)) last++;
    return [range[0], last];
  });
  const ranges = mergeRanges(padded).flatMap((range) => lines.trimmed(range));
  const isWhole = ranges.length === 0 || String(ranges) === String(lines.trimmed([1, lines.count]));
  return { path: source.path, names, ...(isWhole ? {} : { ranges }) };
}

/** The most promising definitions and stretches of the ranked files that fit, best file first. */
export function choosePlaces(
  sources: readonly RankedSource[],
  query: Query,
  weights: TermWeights,
  budget: ContextBudget,
): Place[] {
  const bestScore = sources[0]?.score || 1;
  const scored = sources.flatMap((source) =>
    scorePieces(source, query, weights, budget).map((piece) => ({
      ...piece,
      value: piece.value * (source.score / bestScore) ** 4,
    })),
  );
  const byValue = scored.toSorted((a, b) => b.value - a.value);
  const first = sources.flatMap((source, at) =>
    source.required || at === 0 ? (byValue.find((piece) => piece.source === source) ?? []) : [],
  );
  const chosen = new Set(first.filter(({ source, chars }) => source.required || chars <= budget.chars));
  let room = budget.chars - [...chosen].reduce((sum, { chars }) => sum + chars, 0);
  const take = (piece: ScoredPiece): void => {
    if (chosen.has(piece) || piece.chars > room) return;
    chosen.add(piece);
    room -= piece.chars;
  };
  const density = ({ value, chars }: ScoredPiece): number => value / chars ** 0.4;
  for (const piece of scored.toSorted((a, b) => density(b) - density(a))) {
    const least = piece.isPointedAt ? budget.least : (budget.leastGuess ?? budget.least);
    if (piece.value >= least) take(piece);
  }
  // A set's iteration reaches what is added meanwhile, so a chain of calls is followed.
  if (query.called.size > 0) for (const piece of chosen) calleesOf(piece, byValue, budget.longestCaller).forEach(take);
  return sources.flatMap((source) => {
    const own = byValue.filter((piece) => piece.source === source && chosen.has(piece));
    return own.length > 0 ? placeOf(source, own) : [];
  });
}

/** The whole file if it fits, and else its most promising pieces that do. */
export function fitPlace(source: RankedSource, query: Query, weights: TermWeights, chars: number): Place | undefined {
  if (source.text.length + TAG_CHARS <= chars) return { path: source.path, names: [] };
  return chars > TAG_CHARS
    ? choosePlaces([{ ...source, required: false }], query, weights, { chars, least: 0 })[0]
    : undefined;
}
