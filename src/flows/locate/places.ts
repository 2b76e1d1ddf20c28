// Parses the best ranked files, cuts them into places, and describes those.
import type { AgentError } from '../../core/errors';
import { choosePlaces, type ContextBudget, type Place } from '../../core/locate/places';
import { isTestFile } from '../../core/locate/roles';
import { showPart } from '../../core/view/spec';
import { policyError, scopeRefusal, type Scope } from '../../core/policy/scope';
import { SMALL_FILE_CHARS } from '../../core/generate/format';
import { showPath } from '../../core/text/quoting';
import type { FindFx, RankedFile, Ranking } from './rank';

export type FoundPlace = Place & RankedFile;

/** Parsing takes most of a search's time, so only this many files are cut at their definitions. */
export const FILES_PARSED = 5;

/** Cuts the ranked files down to the places that the budget has room for. */
export async function placesIn(
  { syntax }: FindFx,
  { query, weights, files }: Ranking,
  budget: ContextBudget,
  required: ReadonlySet<string> = new Set(),
): Promise<FoundPlace[]> {
  const bestScore = files[0]?.score ?? 0;
  const candidates = files.filter(
    ({ file, score }) => required.has(file.path) || (score / bestScore) ** 4 >= budget.least,
  );
  const sources = await Promise.all(
    candidates.map(async ({ file: { path, text }, ...ranked }, rank) => {
      const isWorthParsing = (rank < FILES_PARSED || required.has(path)) && text.length > SMALL_FILE_CHARS;
      const outline = isWorthParsing ? await syntax.outline(path, text) : undefined;
      return { ...ranked, path, text, outline, required: required.has(path) };
    }),
  );
  return choosePlaces(sources, query, weights, budget).flatMap((place) =>
    candidates.filter(({ file }) => file.path === place.path).map((ranked) => ({ ...ranked, ...place })),
  );
}

const MOST_NAMES = 3;
const MOST_RANGES = 6;

export function describePlace({ path, ranges, names }: Place): string {
  const where = ranges
    ?.slice(0, MOST_RANGES + 1)
    .map((range, at) => (at === 0 ? showPart(path, range) : at < MOST_RANGES ? range.join('-') : '…'))
    .join(',');
  const some = [...names.slice(0, MOST_NAMES), ...(names.length > MOST_NAMES ? ['…'] : [])];
  return where === undefined ? showPath(path) : where + (names.length > 0 ? ` (${some.join(', ')})` : '');
}

/** The error for a best place that may not be written. Tests are skipped, since they mostly just point at the code to change. */
export function unwritableBestPlace(scope: Scope, ranked: readonly RankedFile[]): AgentError | undefined {
  const best = ranked.find(({ file }) => !isTestFile(file.path)) ?? ranked[0];
  const refusal = best && scopeRefusal(scope, best.file.path);
  return refusal && policyError([{ ...refusal, reason: `is the best place found, but it ${refusal.reason}` }]);
}
