// Finds runs of lines in a file, exactly or ignoring white space, in linear time.
const LOOK_ALIKES: Record<string, string> = {
  "'": '\u2018\u2019\u201A\u201B\u2032',
  '"': '\u201C\u201D\u201E\u201F\u2033',
  '-': '\u2010\u2011\u2012\u2013\u2014\u2015\u2212',
  '...': '\u2026',
  '': '\u200B\u2060\uFEFF\u00AD',
};
const PLAIN_FORM = new Map(
  Object.entries(LOOK_ALIKES).flatMap(([plain, forms]) => [...forms].map((form) => [form, plain])),
);

function foldLookAlikes(line: string): string {
  if (!/[^ -~]| {2}/.test(line)) return line;
  const folded = line.normalize('NFC').replace(/[^ -~]/g, (char) => PLAIN_FORM.get(char) ?? char);
  return folded.replace(/\s{2,}|[^\S ]/g, ' ');
}

/** From strict to tolerant: what must be equal for two lines to match. */
const STEPS: ((line: string) => string)[] = [
  (line) => line,
  (line) => line.trimEnd(),
  (line) => line.trim(),
  (line) => foldLookAlikes(line.trim()),
];

const keyAt = (step: number): ((line: string) => string) => STEPS[step] ?? String;

const USES_BEFORE_INDEXING = 3;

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

/** With `only`, other lines are left out, which is much cheaper than a table of them all. */
function buildIndex(lines: readonly string[], keyOf: (line: string) => string, only?: Set<string>): Index {
  const index: Index = {
    idOf: new Map(),
    ids: new Int32Array(lines.length).fill(-1),
    lastOf: new Int32Array(lines.length),
  };
  for (let at = 0; at < lines.length; at++) {
    const key = keyOf(lines[at] ?? '');
    if (only && !only.has(key)) continue;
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

/** The first index at which `holds` is true, in a list where it stays true from there on. */
export function firstWhere<T>(items: readonly T[], holds: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(items[middle] as T)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Finds runs of whole lines in one text. Indexes are built when needed, the exact one once it is used enough to pay. */
export class Matcher {
  private readonly indexes: Index[] = [];
  /** Many edits may look for the same line, which may fit all of the text. */
  private readonly found = new Map<string, number[]>();
  private sorted?: { key: string; at: number }[];
  private exactUses = 0;

  constructor(readonly lines: readonly string[]) {}

  find(wanted: readonly string[], firstStep = EXACT): Matches | undefined {
    for (let step = firstStep; step < STEPS.length; step++) {
      const matches = this.findAt(step, wanted);
      if (matches) return matches;
    }
    return undefined;
  }

  findAt(step: number, wanted: readonly string[]): Matches | undefined {
    const keys = wanted.map(keyAt(step));
    const name = `${step}\n${keys.join('\n')}`;
    const starts = keys.length === 0 ? [] : (this.found.get(name) ?? search(this.index(step, keys), keys));
    this.found.set(name, starts);
    return starts.length > 0 ? { starts, step } : undefined;
  }

  /** The lines that start with a text, or else those that hold it. */
  linesWith(text: string): number[] {
    const sorted = (this.sorted ??= this.lines
      .map((line, at) => ({ key: line.trim(), at }))
      .sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key)));
    const from = firstWhere(sorted, ({ key }) => key >= text);
    const to = firstWhere(sorted, ({ key }) => key >= text && !key.startsWith(text));
    const starting = sorted
      .slice(from, to)
      .map(({ at }) => at)
      .sort((a, b) => a - b);
    return starting.length > 0 ? starting : this.lines.flatMap((line, at) => (line.includes(text) ? at : []));
  }

  /** Whether each line is somewhere in the text, in any order. */
  holdsAll(wanted: readonly string[], step: number): boolean {
    const keys = wanted.map(keyAt(step));
    if (keys.length === 0) return true;
    const { idOf } = this.index(step, keys);
    return keys.every((key) => idOf.has(key));
  }

  private index(step: number, keys: string[]): Index {
    if (step === EXACT && ++this.exactUses <= USES_BEFORE_INDEXING)
      return buildIndex(this.lines, keyAt(step), new Set(keys));
    return (this.indexes[step] ??= buildIndex(this.lines, keyAt(step)));
  }
}
