// Ranks the repository's files for a text: by git grep's counts first, then by their content.
import { filesByPath, pathsOf } from '../../core/task/changes';
import { resolveMentions, type Mentioned } from '../../core/locate/mentions';
import { looksGenerated } from '../../core/locate/origin';
import { patternFor } from '../../core/locate/pattern';
import { queryOf, SURE_NAME, type Mention, type Query } from '../../core/locate/query';
import { rankBySurvey, rankByText, termScore, weighTerms, addPhraseWeights, type Survey } from '../../core/locate/rank';
import { hasGeneratedName, isTestFile } from '../../core/locate/roles';
import { scannerFor, type Scan, type TermWeights } from '../../core/locate/scan';
import type { Inspected } from '../../core/policy/sending';
import { splitLines, textAt } from '../../core/text/lines';
import { definitionAround } from '../../core/syntax/definitions';
import type { Can } from '../../effects';
import type { LoadedFile } from '../../effects/read';
import { originsOf } from './origin';

export type FindFx = Can<'read' | 'search' | 'syntax'>;

export interface SearchQuery {
  text: string;
  /** Confines the search. */
  within?: ReadonlySet<string>;
  /** Files that are ranked whether or not they match. */
  required?: ReadonlySet<string>;
  /** Lately changed lines, which stand in for a trace that names nothing but tests. */
  suspects?: readonly Mention[];
  /** How many files to read, where the usual number would be too few. */
  depth?: number;
}

export interface RankedFile {
  file: LoadedFile;
  score: number;
  scan: Scan;
  lines: readonly number[];
}

export interface Ranking {
  query: Query;
  weights: TermWeights;
  /** Best first. Each may be sent. */
  files: RankedFile[];
  /** Files that match, but were left out for their size or encoding. */
  skipped: string[];
  mentioned: Survey['mentioned'];
  /** Every file of the repository. */
  listed: readonly string[];
  within: SearchQuery['within'];
}

const FILES_SIZED = 1500;
const FILES_READ = 30;
const VENDORED_READ = 8;
/** A larger file is seldom written by hand, and slow to scan. */
export const LARGEST_FILE = 1024 * 1024;
const BYTES_READ = 16 * LARGEST_FILE;
const NAMES_SEARCHED = 12;
const TESTS_READ = 2;
const LINES_ABOVE = 12;
const SUSPICION = 0.3;

export const isSendable = (file: Inspected<LoadedFile>): file is LoadedFile => !file.fault && !file.withheld;

/** The files that may be sent without --force. */
export const loadSendable = async ({ read }: Can<'read'>, paths: readonly string[]): Promise<LoadedFile[]> =>
  (await read.load(paths)).filter(isSendable);

/** A failed assertion names only the test. What the test calls, up to that line, leads on to the code. */
async function failingTests(fx: FindFx, mentioned: ReadonlyMap<string, Mentioned>): Promise<string[]> {
  const tests = [...mentioned].filter(([path, { lines }]) => isTestFile(path) && lines.length > 0).slice(0, TESTS_READ);
  const texts: string[] = [];
  for (const { path, text } of tests.length > 0
    ? await loadSendable(
        fx,
        tests.map(([own]) => own),
      )
    : []) {
    const outline = await fx.syntax.outline(path, text);
    const lines = splitLines(text);
    for (const line of mentioned.get(path)?.lines.slice(0, TESTS_READ) ?? []) {
      const start = (outline && definitionAround(outline, line)?.range[0]) ?? line;
      // An assertion that opens a block or a list, as one that expects an error does, has its call below.
      const end = /(?:[:({]|=>|\bdo)\s*$/.test(lines[line - 1] ?? '') ? line + 1 : line;
      texts.push(textAt(lines, [Math.max(start, line - LINES_ABOVE), end]).slice(-1000));
    }
  }
  return texts;
}

async function survey(fx: FindFx, { text, suspects = [] }: SearchQuery): Promise<Survey & { listed: string[] }> {
  const { read, search } = fx;
  let query = queryOf(text);
  const keysOf = ({ terms, phrases }: Query): string[] => [
    ...terms.keys(),
    ...[...phrases]
      .filter(([, weight]) => weight >= 1)
      .map(([phrase]) => phrase)
      .slice(0, NAMES_SEARCHED),
  ];
  const pointsAtTest = query.mentions.some(({ line }) => line !== undefined);
  // Started first, these two run while the files are listed.
  const [past, early] = [search.pastCommits(), pointsAtTest ? undefined : search.countKeys(keysOf(query))];
  const listed = await read.filesIn(['.']);
  const mentioned = resolveMentions(query.mentions, listed);
  if (pointsAtTest) query = queryOf(text, await failingTests(fx, mentioned));
  if ([...mentioned].every(([path, { lines }]) => isTestFile(path) || lines.length === 0)) {
    for (const [path, { lines }] of resolveMentions(suspects, listed))
      mentioned.set(path, { certainty: SUSPICION, lines });
  }
  const keys = keysOf(query);
  const [counts, history] = await Promise.all([early ?? search.countKeys(keys), past]);
  return { query, keys, counts, history, mentioned, listed, fileCount: listed.length };
}

/** The files that match at all, the likeliest first by their counts alone. */
function shortlist(
  { query, counts, mentioned, listed }: Survey & { listed: string[] },
  weights: TermWeights,
  { within }: SearchQuery,
): string[] {
  const keyWeights = [...weights.values()];
  const inPath = new RegExp(query.terms.size > 0 ? patternFor([...query.terms.keys()]) : '$^', 'g');
  const estimate = (path: string): number =>
    termScore(counts.get(path), keyWeights, 1) +
    (path.match(inPath) ?? []).reduce((sum, term) => sum + (weights.get(term.toLowerCase()) ?? 0), 0) +
    (mentioned.has(path) ? 1000 : 0);
  return (within ? listed.filter((path) => within.has(path)) : listed)
    .map((path) => ({ path, value: estimate(path) }))
    .filter(({ path, value }) => value > 0 && !hasGeneratedName(path))
    .sort((a, b) => b.value - a.value)
    .map(({ path }) => path);
}

/** Drops vendored files, but for those that the text points at where it points at none of the project's own. */
function withoutVendored<T extends { path: string; scan: Scan }>(
  files: readonly T[],
  isVendored: (path: string) => boolean,
  { query, mentioned }: Survey,
): readonly T[] {
  const own = files.filter(({ path }) => !isVendored(path));
  const isPointedAt = ({ path, scan }: T): boolean =>
    mentioned.has(path) ||
    scan.quoted.length > 0 ||
    scan.defined.some(({ key }) => (query.names.get(key) ?? 0) >= SURE_NAME);
  const pointsAtOwn = own.some((file) => !isTestFile(file.path) && isPointedAt(file));
  // The word may be the project's subject, or the user may ask for the vendored copy.
  if (own.length === 0 || query.terms.has('vendor')) return files;
  return pointsAtOwn ? own : files.filter((file) => !isVendored(file.path) || isPointedAt(file));
}

/** Ranks all files by what git can count, and then the best of them again by their text. */
export async function rankFiles(fx: FindFx, searchQuery: SearchQuery): Promise<Ranking> {
  const { required = new Set<string>(), depth = 0, within } = searchQuery;
  const surveyed = await survey(fx, searchQuery);
  const { query, mentioned, listed } = surveyed;
  const termWeights = weighTerms(surveyed);
  const matching = shortlist(surveyed, termWeights, searchQuery).slice(0, FILES_SIZED + depth);
  const origins = await originsOf(fx, matching, listed);
  const sizes = fx.search.sizes([...required, ...matching.filter((path) => origins.get(path) !== 'generated')]);
  const isVendored = (path: string): boolean => origins.get(path) === 'vendored' && !required.has(path);
  const isOversized = (path: string): boolean => (sizes.get(path) ?? 0) > LARGEST_FILE;
  const surveyRanking = rankBySurvey(surveyed, termWeights, sizes);
  const wanted = { own: FILES_READ + depth, vendored: VENDORED_READ + depth };
  let room = BYTES_READ;
  const best = surveyRanking.filter(
    ({ path }) =>
      required.has(path) ||
      (!isOversized(path) && wanted[isVendored(path) ? 'vendored' : 'own']-- > 0 && (room -= sizes.get(path) ?? 0) > 0),
  );

  const loaded = await fx.read.load(pathsOf(best));
  const undecodable = loaded.filter(
    ({ fault }) => fault === 'encoding' || fault === 'binary' || fault === 'transcoded',
  );
  const skipped = [...pathsOf(undecodable), ...pathsOf(surveyRanking).filter(isOversized)];
  const scan = scannerFor(query);
  const scanned = loaded
    .filter(isSendable)
    .filter(({ path, text }) => required.has(path) || !looksGenerated(path, text))
    .map((file) => ({ path: file.path, file, scan: scan(file.text), lines: mentioned.get(file.path)?.lines ?? [] }));
  const texts = filesByPath(withoutVendored(scanned, isVendored, surveyed));
  const weights = addPhraseWeights(
    query,
    termWeights,
    [...texts.values()].map((read) => read.scan),
  );
  const withText = <T extends { path: string }>(ranked: T): (T & Omit<RankedFile, 'score'>)[] => {
    const read = texts.get(ranked.path);
    return read ? [{ ...ranked, ...read }] : [];
  };
  const files = rankByText(query, weights, best.flatMap(withText)).flatMap(withText);
  return { query, weights, files, skipped, mentioned, listed, within };
}
