function foldLookAlikes(line: string): string {
  if (!/[^ -~]| {2}/.test(line)) return line;
  return line
    .normalize('NFC')
    .replace(/[\u2018-\u201B\u2032]/g, "'")
    .replace(/[\u201C-\u201F\u2033]/g, '"')
    .replace(/[\u2010-\u2015\u2212]/g, '-')
    .replaceAll('\u2026', '...')
    .replace(/[\u200B\u2060\uFEFF\u00AD]/g, '')
    .replace(/\s+/g, ' ');
}

/** From strict to tolerant: what must be equal for two lines to match. */
const STEPS: ((line: string) => string)[] = [
  (line) => line,
  (line) => line.trimEnd(),
  (line) => line.trim(),
  (line) => foldLookAlikes(line.trim()),
];

export const EXACT = 0;
export const IGNORING_INDENT = 2;

export interface Matches {
  /** Every place the lines occur, in order, at the strictest step that finds any. */
  starts: number[];
  step: number;
}

/** Each distinct line is known by the number of its first occurrence. */
interface Index {
  idOf: Map<string, number>;
  ids: Int32Array;
  lastOf: Int32Array;
}

function buildIndex(lines: readonly string[], keyOf: (line: string) => string): Index {
  const index: Index = { idOf: new Map(), ids: new Int32Array(lines.length), lastOf: new Int32Array(lines.length) };
  for (let at = 0; at < lines.length; at++) {
    const key = keyOf(lines[at] ?? '');
    const id = index.idOf.get(key) ?? at;
    if (id === at) index.idOf.set(key, at);
    index.ids[at] = id;
    index.lastOf[id] = at;
  }
  return index;
}

/** Knuth-Morris-Pratt, so that a file of near-identical lines costs no more than any other. */
function occurrences(ids: Int32Array, wanted: number[], from: number, to: number): number[] {
  const fallback = [0];
  const advance = (matched: number, id: number | undefined): number => {
    while (matched > 0 && wanted[matched] !== id) matched = fallback[matched - 1] ?? 0;
    return wanted[matched] === id ? matched + 1 : 0;
  };
  for (let at = 1; at < wanted.length; at++) fallback.push(advance(fallback[at - 1] ?? 0, wanted[at]));
  const starts: number[] = [];
  for (let at = from, matched = 0; at < to; at++) {
    matched = advance(matched, ids[at]);
    if (matched === wanted.length) starts.push(at + 1 - matched);
  }
  return starts;
}

function search({ idOf, ids, lastOf }: Index, keys: string[]): number[] {
  const wanted: number[] = [];
  // A match lies between each line's first and last occurrence, so one unique line pins it without a scan.
  let earliest = 0;
  let latest = ids.length - keys.length;
  for (const [offset, key] of keys.entries()) {
    const id = idOf.get(key);
    if (id === undefined) return [];
    wanted.push(id);
    earliest = Math.max(earliest, id - offset);
    latest = Math.min(latest, (lastOf[id] ?? 0) - offset);
  }
  return occurrences(ids, wanted, earliest, latest + keys.length);
}

/** Finds runs of whole lines in one text. Each step's index is built when first needed. */
export class Matcher {
  private readonly indexes: Index[] = [];

  constructor(readonly lines: readonly string[]) {}

  find(wanted: readonly string[], firstStep = EXACT): Matches | undefined {
    if (wanted.length === 0) return undefined;
    for (const [step, keyOf] of STEPS.entries()) {
      if (step < firstStep) continue;
      const starts = search((this.indexes[step] ??= buildIndex(this.lines, keyOf)), wanted.map(keyOf));
      if (starts.length > 0) return { starts, step };
    }
    return undefined;
  }
}
