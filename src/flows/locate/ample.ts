// Chooses the first prompt for a model with ample room: whole files, and what goes with them.
import { companionsAskedFor, companionsOf, isTestOf } from '../../core/locate/companions';
import { headOf } from '../../core/locate/matches';
import { resolveMentions } from '../../core/locate/mentions';
import { fitPlace } from '../../core/locate/places';
import { queryOf, SURE_NAME } from '../../core/locate/query';
import { isTestFile } from '../../core/locate/roles';
import { shareRoom } from '../../core/locate/shares';
import { Lines } from '../../core/syntax/pieces';
import type { LoadedFile } from '../../effects/read';
import { addBestParts, type Answering } from './answer-place';
import { addMatches } from './answer-search';
import { openCorpus } from './corpus';
import { Excerpts, type Excerpt } from './excerpts';
import { FILES_PARSED } from './places';
import { isSendable, rankFiles, type FindFx, type Ranking } from './rank';

export interface AmpleRequest {
  instruction: string;
  /** The characters that all of it may take. */
  chars: number;
  /** Files that are sent whatever their rank. */
  required: ReadonlySet<string>;
  mayShow: (path: string) => boolean;
  /** It is for a change that users may want to hear of, and not for a question or a failing check. */
  wantsChangelog: boolean;
}

/** The most characters for each kind of thing. More would cost the user money, and the model can ask for it. */
const MOST = { ranked: 150_000, named: 60_000, test: 8000, docs: 8000, uses: 6000, top: 1500 };
const SHARE_FOR_RANKED = 0.8;
const MOST_PATHS = 8;
const MOST_NAMES = 5;

async function addRanked(
  { syntax, excerpts }: Answering,
  { query, weights, files }: Ranking,
  required: ReadonlySet<string>,
): Promise<void> {
  const shares = shareRoom(
    files.map(({ file: { path, text }, score }) => ({ path, score, chars: text.length, required: required.has(path) })),
    Math.min(MOST.ranked, excerpts.room * SHARE_FOR_RANKED),
  );
  for (const [rank, { file, ...ranked }] of files.entries()) {
    const { path, text } = file;
    const share = shares.get(path);
    if (share === undefined) continue;
    const outline = share < text.length && rank < FILES_PARSED ? await syntax.outline(path, text) : undefined;
    const place = fitPlace({ ...ranked, path, text, outline, required: false }, query, weights, share);
    if (place) excerpts.add({ file, ...place });
  }
}

/** The start of a file: a test's imports, or a changelog's latest entries. */
function addTop(excerpts: Excerpts, file: LoadedFile): void {
  const lines = new Lines(file.text);
  const top = headOf(lines, [1, lines.count], MOST.top);
  if (file.text.length <= MOST.top) excerpts.add({ file });
  else if (top) excerpts.add({ file, ranges: lines.trimmed(top) });
}

/** Best first. */
export async function chooseAmply(fx: FindFx, ranking: Ranking, request: AmpleRequest): Promise<Excerpt[]> {
  const { instruction, required, mayShow } = request;
  const [corpus, excerpts] = [openCorpus(fx, mayShow), new Excerpts([], request.chars)];
  const answering: Answering = { ...fx, corpus, excerpts, topic: instruction, chars: 0 };
  const listed = ranking.listed.filter(mayShow);
  async function add(path: string | undefined, chars: number, withTop = false): Promise<void> {
    const file = path === undefined ? undefined : await corpus.load(path);
    if (!file || !isSendable(file)) return;
    if (chars > 0) await addBestParts({ ...answering, chars }, file);
    if (withTop) addTop(excerpts, file);
  }

  await addRanked(answering, ranking, required);
  const query = queryOf(instruction);
  // A path with a line is a place in a trace, which the ranking has followed.
  const mentions = query.mentions.filter(({ line }) => line === undefined);
  const named = [...resolveMentions(mentions, listed)].filter(([, { certainty }]) => certainty > 0.5);
  for (const [path] of named.slice(0, MOST_PATHS)) await add(path, MOST.named / Math.min(named.length, MOST_PATHS));

  const best = ranking.files.find(({ file }) => !isTestFile(file.path))?.file.path ?? '.';
  const asked = companionsAskedFor(instruction);
  const tests = companionsOf('test', best, listed);
  const bestTest = ranking.files.find(({ file }) => tests.includes(file.path))?.file.path;
  const sibling = tests.slice(0, 1).find((test) => isTestOf(test, best));
  await add(sibling ?? bestTest ?? (asked.includes('test') ? tests[0] : undefined), MOST.test, true);
  if (request.wantsChangelog) await add(companionsOf('changelog', best, listed)[0], 0, true);
  if (asked.includes('readme')) await add(companionsOf('readme', best, listed)[0], MOST.docs);
  if (asked.includes('docs')) {
    const docs = companionsOf('docs', best, listed);
    const { files } = await rankFiles(fx, { text: instruction, within: new Set(docs) });
    await add(files[0]?.file.path ?? docs[0], MOST.docs);
  }

  const defined = new Set(ranking.files.flatMap(({ scan }) => scan.defined.map(({ key }) => key)));
  const names = [...query.names].filter(([name, certainty]) => certainty >= SURE_NAME && defined.has(name));
  for (const [text] of names.slice(0, MOST_NAMES))
    await addMatches(corpus, excerpts, {
      text,
      asWord: true,
      chars: (MOST.uses * 2) / Math.min(names.length + 1, MOST_NAMES),
    });
  return excerpts.all;
}
