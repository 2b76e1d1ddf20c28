// The locate step: finds the places for an instruction, and builds the model's view of them.
import { SMALL_WINDOW } from '../../core/model/window';
import { pathsOf } from '../../core/task/changes';
import { AgentError } from '../../core/errors';
import { BRIEF_OFFER } from '../../core/generate/needs';
import type { ContextBudget } from '../../core/locate/places';
import { widenParts } from '../../core/view/extent';
import { isWritable } from '../../core/policy/scope';
import type { ShownFile, View } from '../../core/task/files';
import type { Can } from '../../effects';
import type { LookUp } from '../generate/dialogue';
import type { PromptConfig } from '../task/prompt-config';
import { choose } from '../view/choose';
import { asShown, contextFiles, withContext } from '../view/gather';
import type { UserInput } from '../../core/task/task';
import { noMatch, refuseUnwritable, sendable } from '../view/sendable';
import { chooseAmply } from './ample';
import { describeExcerpts, type Excerpt } from './excerpts';
import { charsToAdd, createLookUp, topicOf } from './look-up';
import { unwritableBestPlace, placesIn } from './places';
import { rankFiles, type FindFx, type Ranking, type SearchQuery } from './rank';
import { measureRoom } from './room';
import { refuseSkippedTarget } from './skipped';
import { pointToResolve, warnUnwritable } from './unwritable';

export interface SearchScope extends Pick<SearchQuery, 'suspects'> {
  /** Typed paths, which confine the search. */
  paths: readonly string[];
  context: readonly string[];
  /** Files that are read-only unless the user names them. */
  protects?: (path: string) => boolean;
  /** Finding nothing is no error, as for a follow-up, which has its proposal's files. */
  mayFindNothing?: boolean;
}

/** A writable file replaces a better, unwritable one only if it scores at least this share of it. */
const CLOSE_SECOND = 0.75;
/** A function up to this many characters is treated as a wrapper, so its callees are shown too. */
const LONGEST_WRAPPER = 400;

/** A slow model reads all that it is sent, and a small one changes it all, so it gets the best place and few guesses. */
async function chooseSparingly(
  fx: FindFx,
  ranking: Ranking,
  { window, chars }: { window: number; chars: number },
  required: ReadonlySet<string>,
  mayWrite: (path: string) => boolean,
): Promise<Excerpt[]> {
  const budget: ContextBudget =
    window <= SMALL_WINDOW
      ? { chars, least: 0.45, leastGuess: 0.97, longestCaller: LONGEST_WRAPPER }
      : { chars, least: 0.2 };
  const writable = ranking.files.filter(({ file }) => mayWrite(file.path));
  // Of what may not be written, only a place that rivals the best is read, such as the test that fails.
  const readable = ranking.files.filter(
    ({ file, score, lines }) => !mayWrite(file.path) && (lines.length > 0 || score >= (writable[0]?.score ?? 0) * 0.9),
  );
  return [
    ...(await placesIn(fx, { ...ranking, files: writable }, budget, required)),
    ...(await placesIn(
      fx,
      { ...ranking, files: readable.slice(0, 1) },
      { chars: chars / 3, least: 0.9, longestCaller: 0 },
    )),
  ];
}

/** Finds what to show for an instruction, says what that is, and gives the means to look up more. */
export async function viewByFinding(
  fx: FindFx & Can<'post'>,
  promptConfig: PromptConfig,
  { instruction, attachments }: UserInput,
  { paths: typed, context, protects, mayFindNothing, suspects }: SearchScope,
): Promise<{ view: View; lookUp: LookUp; within?: ReadonlySet<string> }> {
  const { scope } = promptConfig;
  const { paths, named, parts } = await choose(fx, typed);
  refuseUnwritable(scope, named, named);
  if (typed.length > 0 && paths.length === 0) throw noMatch(typed);
  const [outright, extra, room] = await Promise.all([
    fx.read.load([...named]).then((files) => sendable(fx, files, named)),
    contextFiles(fx, context),
    measureRoom(fx),
    typed.length === 0 && pointToResolve(fx, instruction),
  ]);
  const given = outright
    .filter(({ path }) => parts.has(path))
    .map((file) => asShown(file, false, parts.get(file.path)));
  const skipped = new Set(pathsOf([...given, ...extra.filter(({ path, ranges }) => !ranges && !named.has(path))]));
  const within = typed.length > 0 ? new Set(paths) : undefined;
  const required = new Set(pathsOf(outright).filter((path) => !skipped.has(path)));
  const text = topicOf({ instruction, attachments });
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

  const chars = charsToAdd(room, text, [...given, ...extra]);
  const excerpts = room.isAmple
    ? await chooseAmply(
        fx,
        { ...ranking, files: ranked },
        {
          instruction,
          chars,
          required: new Set([...required, ...pathsOf(writable.slice(0, 1).map(({ file }) => file))]),
          mayShow: (path) => scope.fitsMask(path) && !skipped.has(path) && (within?.has(path) ?? true),
          wantsChangelog: !protects,
        },
      )
    : await chooseSparingly(fx, { ...ranking, files: ranked }, { ...room, chars }, required, mayWrite);
  const places = excerpts.filter(({ file }) => mayWrite(file.path));
  const readOnlyPlaces = excerpts.filter(({ file }) => !mayWrite(file.path));
  if (places.length > 0)
    fx.ui.note(
      `found ${describeExcerpts(places)}${readOnlyPlaces.length > 0 ? `; read-only: ${describeExcerpts(readOnlyPlaces)}` : ''}`,
    );
  if (!protects) warnUnwritable(fx, scope, pathsOf(readOnlyPlaces.map(({ file }) => file)));

  const found = [...readOnlyPlaces, ...places.toReversed()].map(({ file, ranges }): ShownFile => {
    const shown = { ...asShown(file, !mayWrite(file.path)), ranges };
    const guarded = extra.find((other) => other.ranges && other.path === file.path);
    return guarded ? widenParts(guarded, shown) : shown;
  });
  // The best place goes last, next to the instruction, where a small model attends most.
  const files = withContext(extra, [...found, ...given]);
  const lookUp = createLookUp(fx, promptConfig, { topic: text, room, within, mayWrite, briefOffer: BRIEF_OFFER });
  return { view: { head: fx.read.head, files }, lookUp, within };
}
