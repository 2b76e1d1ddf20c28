// The locate step: finds the places for an instruction, and builds the model's view of them.
import { pathsOf } from '../../core/task/changes';
import { AgentError } from '../../core/errors';
import { CHARS_PER_TOKEN } from '../../core/model/exchange';
import type { ContextBudget } from '../../core/locate/places';
import { shownText, widenParts } from '../../core/view/extent';
import { isWritable } from '../../core/policy/scope';
import type { ShownFile, View } from '../../core/task/files';
import type { Can } from '../../effects';
import type { LookUp } from '../generate/dialogue';
import type { PromptConfig } from '../task/prompt-config';
import { choose } from '../view/choose';
import { asShown, contextFiles, withContext } from '../view/gather';
import { LONGEST_LOG } from '../task/input';
import type { UserInput } from '../../core/task/task';
import { noMatch, refuseUnwritable, sendable } from '../view/sendable';
import { lookUpFor, type LookUpLimits } from './look-up';
import { describePlace, unwritableBestPlace, placesIn, USUAL_WINDOW, type FoundPlace } from './places';
import { rankFiles, type FindFx, type SearchQuery } from './rank';
import { refuseSkippedTarget } from './skipped';

export interface SearchScope extends Pick<SearchQuery, 'suspects'> {
  /** Typed paths, which confine the search. */
  paths: readonly string[];
  context: readonly string[];
  /** Files that are read-only unless the user names them. */
  protects?: (path: string) => boolean;
  /** Finding nothing is no error, as for a follow-up, which has its proposal's files. */
  mayFindNothing?: boolean;
}

/** Past this, a larger window brings more noise than help. */
const LARGEST_USEFUL_WINDOW = 48_000;
/** A writable file replaces a better, unwritable one only if it scores at least this share of it. */
const CLOSE_SECOND = 0.75;
/** A function up to this many characters is treated as a wrapper, so its callees are shown too. */
const LONGEST_WRAPPER = 400;

/** A slow model reads all that it is sent, and a small one changes it all, so a small window gets few guesses. */
function contextBudgetFor(window: number, taken: number): ContextBudget {
  const chars = Math.min(window, LARGEST_USEFUL_WINDOW) * CHARS_PER_TOKEN;
  return {
    chars: Math.max(500, Math.min(chars / 5, chars * 0.7 - taken)),
    ...(window <= USUAL_WINDOW * 4
      ? { least: 0.45, leastGuess: 0.97, longestCaller: LONGEST_WRAPPER }
      : { least: 0.2 }),
  };
}

/** Finds what to show for an instruction, says what that is, and gives the means to look up more. */
export async function viewByFinding(
  fx: FindFx & Can<'post'>,
  promptConfig: PromptConfig,
  { instruction, attachments }: UserInput,
  { paths: typed, context, protects, mayFindNothing, suspects }: SearchScope,
): Promise<{ view: View; lookUp: LookUp }> {
  const { scope, settings } = promptConfig;
  const { paths, named, parts } = await choose(fx, typed);
  refuseUnwritable(scope, named, named);
  if (typed.length > 0 && paths.length === 0) throw noMatch(typed);
  const [outright, extra, window = USUAL_WINDOW] = await Promise.all([
    fx.read.load([...named]).then((files) => sendable(fx, files, named)),
    contextFiles(fx, context),
    settings.context ?? fx.post.window(),
  ]);
  const given = outright
    .filter(({ path }) => parts.has(path))
    .map((file) => asShown(file, false, parts.get(file.path)));
  const skipped = new Set(pathsOf([...given, ...extra.filter(({ path, ranges }) => !ranges && !named.has(path))]));
  const within = typed.length > 0 ? new Set(paths) : undefined;
  const required = new Set(pathsOf(outright).filter((path) => !skipped.has(path)));
  const text = [instruction, ...attachments.map((attachment) => attachment.text)].join('\n');
  const ranking = await rankFiles(fx, { text, within, required, suspects });
  // A file that the user named is the target, whatever else the text speaks of.
  if (named.size === 0 && !mayFindNothing) await refuseSkippedTarget(fx, ranking, instruction);

  const mayWrite = (path: string): boolean =>
    named.has(path) ? !parts.has(path) : isWritable(scope, path, false) && !protects?.(path) && !skipped.has(path);
  const ranked = ranking.files.filter(({ file }) => !skipped.has(file.path));
  const writable = ranked.filter(({ file }) => mayWrite(file.path));
  const refusal =
    named.size > 0
      ? undefined
      : unwritableBestPlace(
          scope,
          ranked.filter(({ file }) => !protects?.(file.path)),
        );
  const rival = ranked.find(({ file }) => !protects?.(file.path))?.score ?? 0;
  if (refusal && !mayFindNothing && (writable[0]?.score ?? 0) < rival * CLOSE_SECOND) throw refusal;
  if (refusal) fx.ui.warn([refusal.message, ...refusal.hints].join('; '));
  if (writable.length + given.length === 0 && !mayFindNothing) {
    throw new AgentError('nothing', 'found no file that the model may change for this', [
      'name a function, a message or a file in the instruction, or give the path of the file',
      'to let the model only create files, give --allow-empty in place of --find',
    ]);
  }

  const taken = [...given, ...extra].reduce(
    (sum, file) => sum + shownText(file).length,
    Math.min(text.length, LONGEST_LOG),
  );
  const budget = contextBudgetFor(window, taken);
  const places = await placesIn(fx, { ...ranking, files: writable }, budget, required);
  // Of what may not be written, only a place that rivals the best is read, such as the test that fails.
  const readable = ranked.filter(
    ({ file, score, lines }) => !mayWrite(file.path) && (lines.length > 0 || score >= (writable[0]?.score ?? 0) * 0.9),
  );
  const readOnlyPlaces = await placesIn(
    fx,
    { ...ranking, files: readable.slice(0, 1) },
    { chars: budget.chars / 3, least: 0.9, longestCaller: 0 },
  );
  const list = (some: readonly FoundPlace[]): string => some.map(describePlace).join(', ');
  if (places.length > 0)
    fx.ui.note(`found ${list(places)}${readOnlyPlaces.length > 0 ? `; read-only: ${list(readOnlyPlaces)}` : ''}`);

  const show: LookUpLimits['show'] = ({ file, ranges }): ShownFile => ({
    ...asShown(file, !mayWrite(file.path)),
    ranges,
  });
  const found = [...readOnlyPlaces, ...places.toReversed()].map(show).map((file) => {
    const guarded = extra.find(({ path, ranges }) => ranges && path === file.path);
    return guarded ? widenParts(guarded, file) : file;
  });
  // The best place goes last, next to the instruction, where a small model attends most.
  const files = withContext(extra, [...found, ...given]);
  const lookUp = lookUpFor(fx, promptConfig, { text, within, chars: budget.chars, show });
  return { view: { head: fx.read.head, files }, lookUp };
}
