// Scores files against a query, as a weighted sum of signals.
import { baseName, folderOf } from '../text/paths';
import { termsIn } from './words';
import { moduleCertainty, type Mentioned } from './mentions';
import { normalizeKey } from './pattern';
import type { Query } from './query';
import { roleOf, subjectOfFile, type Role } from './roles';
import { bestWindow, scoreHits, scoreWords, type Scan, type TermWeights } from './scan';

/** How often each file holds each key that was searched for, in the order of the keys. */
export type Counts = ReadonlyMap<string, ArrayLike<number>>;

export interface PastCommit {
  subject: string;
  paths: string[];
}

/** What is known of the whole repository. */
export interface Survey {
  query: Query;
  keys: readonly string[];
  counts: Counts;
  fileCount: number;
  mentioned: ReadonlyMap<string, Mentioned>;
  /** Newest first. */
  history: readonly PastCommit[];
}

/** Each signal runs from 0 to 1. */
const WEIGHTS = {
  /** The terms in the file, by BM25. */
  terms: 1,
  /** The terms in its name, and in its folders' names. */
  name: 0.4,
  folder: 0.3,
  /** The text names the file, by its path or as a module. */
  path: 2,
  module: 0.2,
  /** The text starts with a scope, as in `parser: …` or `fix(parser): …`, which is in its path. */
  scope: 0.6,
  /** Commits with like subjects touched it. */
  history: 0.3,
  /** It changes often and lately. */
  churn: 0.2,
  /** One of the last few commits touched it: work mostly goes on where it stopped. */
  recent: 0.25,
  // The rest are known only once the file has been read.
  window: 0.6,
  phrases: 0.3,
  defines: 0.4,
  /** It holds what the text quotes, and few other files do. */
  quotes: 0.6,
  /** Its tests score well. */
  tested: 0.2,
};

type Signals = Partial<Record<keyof typeof WEIGHTS, number>>;

export interface Ranked {
  path: string;
  signals: Signals;
  score: number;
}

/** A change is mostly to the product's code, unless the text speaks of something else. */
const ROLES: Record<Role, { share: number; unless?: RegExp }> = {
  code: { share: 1 },
  test: { share: 0.5, unless: /^(?:add|write|extend|update) (?:\w+ ){0,2}tests?\b/i },
  auxiliary: { share: 0.6, unless: /\b(?:examples?|demo|benchmarks?|scripts?|mocks?)\b/i },
  prose: { share: 0.45, unless: /\b(?:readme|docs|documentation|changelog|manual)\b/i },
  data: { share: 0.5, unless: /\b(?:json|ya?ml|toml|dependenc|workflow|makefile|dockerfile)/i },
};

const rarity = (holders: number, all: number): number => Math.log(1 + (all - holders + 0.5) / (holders + 0.5));

export function weighTerms({ query, keys, counts, fileCount }: Survey): Map<string, number> {
  const holders = keys.map(() => 0);
  for (const own of counts.values())
    for (let at = 0; at < keys.length; at++) if (own[at]) holders[at] = (holders[at] ?? 0) + 1;
  const weightOf = (key: string): number => query.terms.get(key) ?? query.phrases.get(key) ?? 0;
  return new Map(keys.map((key, at) => [normalizeKey(key), weightOf(key) * rarity(holders[at] ?? 0, fileCount)]));
}

function pastSignals({ history }: Survey, weights: TermWeights): Map<string, Signals> {
  const signals = new Map<string, { history: number; churn: number; recent: number }>();
  for (const [age, { subject, paths }] of history.entries()) {
    const likeness = scoreWords(subject, weights) ** 2;
    for (const path of paths) {
      const own = signals.get(path) ?? { history: 0, churn: 0, recent: 0 };
      signals.set(path, {
        history: own.history + likeness / paths.length,
        churn: own.churn + 1 / (1 + age / 100) / Math.sqrt(paths.length),
        recent: Math.max(own.recent, 0.7 ** age / Math.max(1, paths.length / 4)),
      });
    }
  }
  return new Map(
    Array.from(signals, ([path, own]) => [
      path,
      { ...own, history: Math.sqrt(own.history), churn: Math.sqrt(own.churn) },
    ]),
  );
}

const ABSOLUTE = new Set(['path', 'module', 'scope', 'recent', 'defines', 'quotes', 'tested']);

/** Scales each relative signal so that the best file has 1, and sorts by score. */
function scoreFiles(files: readonly Omit<Ranked, 'score'>[], summary: string): Ranked[] {
  const names = Object.keys(WEIGHTS) as (keyof Signals)[];
  const tops = names.map((name) =>
    ABSOLUTE.has(name) ? 1 : files.reduce((top, { signals }) => Math.max(top, signals[name] ?? 0), 0) || 1,
  );
  const lifted = new Set(Object.values(ROLES).filter(({ unless }) => unless?.test(summary)));
  return files
    .map(({ path, signals }) => {
      const role = ROLES[roleOf(path)];
      const sum = names.reduce(
        (total, name, at) => total + (WEIGHTS[name] * (signals[name] ?? 0)) / (tops[at] ?? 1),
        0,
      );
      return { path, signals, score: sum * (lifted.has(role) ? (1 + role.share) / 2 : role.share) };
    })
    .sort((a, b) => b.score - a.score || (a.path < b.path ? -1 : 1));
}

/** BM25 with a file's size as its length, relative to the usual size. */
export function termScore(
  counts: ArrayLike<number> | undefined,
  keyWeights: readonly number[],
  relativeSize: number,
): number {
  const damping = 1.2 * (0.5 + 0.5 * relativeSize);
  let sum = 0;
  for (let at = 0; at < keyWeights.length; at++)
    sum += ((keyWeights[at] ?? 0) * (counts?.[at] ?? 0)) / ((counts?.[at] ?? 0) + damping);
  return sum;
}

const SCOPE =
  /^\w+\(([^)]+)\)!?:|^(?!\w*(?:Error|Exception|error|warning)\b)([\w./,-]+(?: [\w./-]+){0,2}): |^\[([\w./ -]+)\]/;

function shareInPath(terms: readonly string[], path: string): number {
  const own = new Set(terms.length > 0 ? termsIn(path) : []);
  return (terms.filter((term) => own.has(term)).length / (terms.length || 1)) ** 2;
}

/** The first ranking, from what is known without reading a file. `sizes` holds the files to rank. */
export function rankBySurvey(survey: Survey, weights: TermWeights, sizes: ReadonlyMap<string, number>): Ranked[] {
  const { query, counts, mentioned } = survey;
  const past = pastSignals(survey, weights);
  const scope = termsIn(SCOPE.exec(query.summary)?.slice(1).find(Boolean) ?? '');
  const keyWeights = [...weights.values()];
  const usualSize = [...sizes.values()].reduce((sum, size) => sum + size, 0) / sizes.size || 1;
  const files = Array.from(sizes, ([path, size]) => {
    const name = baseName(path).replace(/(?<=.)\.\w+$/, '');
    const signals = {
      terms: termScore(counts.get(path), keyWeights, size / usualSize),
      name: scoreWords(name, weights) / Math.sqrt(termsIn(name).length || 1),
      folder: scoreWords(folderOf(path), weights),
      path: mentioned.get(path)?.certainty,
      module: moduleCertainty(path, query.names),
      scope: shareInPath(scope, path),
    };
    return { path, signals: { ...signals, ...past.get(path) } };
  });
  return scoreFiles(files, query.summary);
}

/** Adds the weights of the phrases, whose rarity is known only among the files that were read. */
export function addPhraseWeights(query: Query, weights: TermWeights, scans: readonly Scan[]): Map<string, number> {
  const keysEach = scans.map(({ hits }) => new Set(hits.map(({ key }) => key)));
  const phrases = Array.from(query.phrases, ([phrase, weight]): [string, number] => {
    const key = normalizeKey(phrase);
    return [key, weight * rarity(keysEach.filter((keys) => keys.has(key)).length, scans.length * 2)];
  });
  return new Map([...phrases, ...weights]);
}

/** The second ranking, of the best files of the first. */
export function rankByText(query: Query, weights: TermWeights, files: readonly (Ranked & { scan: Scan })[]): Ranked[] {
  const phrases = new Set([...query.phrases.keys()].map(normalizeKey));
  const namesEach = files.map(({ scan }) => new Set(scan.defined.map(({ key }) => key)));
  const definers = (name: string): number => namesEach.filter((names) => names.has(name)).length;
  const quoters = (literal: string): number =>
    files.filter(({ path, scan }) => roleOf(path) === 'code' && scan.quoted.some(({ key }) => key === literal)).length;
  const shares = new Map(query.literals.map((literal) => [literal, 1 / Math.max(1, quoters(literal))]));
  const read = files.map(({ path, signals, scan }, at) => {
    const defines = [...(namesEach[at] ?? [])].reduce(
      (sum, name) => sum + (query.names.get(name) ?? 0) / definers(name),
      0,
    );
    const quotes = [...new Set(scan.quoted.map(({ key }) => key))].reduce(
      (sum, key) => sum + (shares.get(key) ?? 0),
      0,
    );
    const own = {
      quotes: Math.min(1.5, quotes),
      window: bestWindow(scan.hits, weights),
      phrases: scoreHits(
        scan.hits.filter(({ key }) => phrases.has(key)),
        weights,
      ),
    };
    return { path, signals: { ...signals, ...own, defines: Math.min(1.5, defines) } };
  });
  const first = scoreFiles(read, query.summary);
  const best = first[0]?.score ?? 1;
  const tests = first.filter(({ path }) => roleOf(path) === 'test');
  const testScore = (path: string): number =>
    tests.find((test) => test.path !== path && subjectOfFile(test.path) === subjectOfFile(path))?.score ?? 0;
  return scoreFiles(
    first.map(({ path, signals }) => ({
      path,
      signals: { ...signals, tested: Math.min(1, (2 * testScore(path)) / best) },
    })),
    query.summary,
  );
}
