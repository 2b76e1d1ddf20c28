// Answers a NEED line that names a file, a folder, a part or a definition.
import { SMALL_FILE_CHARS } from '../../core/generate/format';
import { headOf } from '../../core/locate/matches';
import { resolveMentions } from '../../core/locate/mentions';
import { looksGenerated } from '../../core/locate/origin';
import { normalizeKey } from '../../core/locate/pattern';
import { fitPlace, TAG_CHARS } from '../../core/locate/places';
import { queryOf } from '../../core/locate/query';
import { hasGeneratedName, isTestFile } from '../../core/locate/roles';
import { namesDefinedIn, scannerFor } from '../../core/locate/scan';
import { whyUnsendable } from '../../core/policy/sending';
import { allDefinitions, definitionsNamed, ownName, type NamedRange } from '../../core/syntax/definitions';
import { Lines, singlePieces } from '../../core/syntax/pieces';
import { pathsOf } from '../../core/task/changes';
import { subtractRanges, type LineRange } from '../../core/text/lines';
import { nearestWords, plural, somePaths } from '../../core/text/wording';
import { partReadings, showPart } from '../../core/view/spec';
import type { Can } from '../../effects';
import type { LoadedFile } from '../../effects/read';
import type { Corpus } from './corpus';
import type { Excerpts } from './excerpts';
import { isSendable } from './rank';

export interface Answering extends Can<'syntax'> {
  corpus: Corpus;
  excerpts: Excerpts;
  /** What the work is about. It chooses the parts of a file that does not fit. */
  topic: string;
  /** The characters that what does not fit whole is cut to. */
  chars: number;
}

/** What was left out and how to get it; undefined for a full answer. */
type LeftOut = string | undefined;

const FILES_PARSED = 12;
const MOST_NAMED = 8;
const MOST_IN_FOLDER = 100;
const LONGEST_UNPARSED = 1500;
const NAME = /^[\p{L}\p{N}_$]+(?:(?:\.|::|#|->)[\p{L}\p{N}_$]+)*[?!']?$/u;

/** `parse` for `Reader::parse(text)`. */
export const lastName = (name: string): string => /[^.:#>\s]*$/.exec(name.replace(/\(.*/, ''))?.[0] ?? '';

/** Adds the parts of a file that best match the topic, or all of it if it fits in `chars`. */
export async function addBestParts({ syntax, excerpts, topic, chars }: Answering, file: LoadedFile): Promise<void> {
  const { path, text } = file;
  if (text.length <= chars && excerpts.add({ file })) return;
  const query = queryOf(topic);
  const weights = new Map([...query.terms, ...query.phrases].map(([key, weight]) => [normalizeKey(key), weight]));
  const outline = await syntax.outline(path, text);
  const source = { path, text, outline, scan: scannerFor(query)(text), score: 1, lines: [], required: false };
  const place = fitPlace(source, query, weights, Math.min(chars, excerpts.room));
  if (place) excerpts.add({ file, ...place });
}

async function addFile(answering: Answering, file: LoadedFile): Promise<LeftOut> {
  const { excerpts } = answering;
  if (excerpts.add({ file })) return undefined;
  await addBestParts(answering, file);
  const lines = new Lines(file.text);
  const rest = subtractRanges([[1, lines.count]], excerpts.rangesIn(file)).flatMap((range) => lines.trimmed(range));
  if (rest.length === 0) return undefined;
  const listed = rest.map((range) => range.join('-')).join(', ');
  return `its ${plural(lines.count, 'line')} do not fit at once. Not shown: lines ${listed}. Ask for those as PATH:FIRST-LAST or PATH::NAME.`;
}

function addRange({ excerpts, chars }: Answering, file: LoadedFile, { name, range }: NamedRange): LeftOut {
  const names = name ? [name] : [];
  // A small file is easier to edit whole.
  if (file.text.length <= SMALL_FILE_CHARS && excerpts.add({ file, names })) return undefined;
  if (excerpts.add({ file, ranges: [range], names })) return undefined;
  const head = headOf(new Lines(file.text), range, Math.min(chars, excerpts.room) - TAG_CHARS);
  const rest: LineRange = head && excerpts.add({ file, ranges: [head], names }) ? [head[1] + 1, range[1]] : range;
  return `${showPart(file.path, rest)} did not fit; ask for that next.`;
}

/** Where the parser knows no such definition, the stretch in which the pattern for definitions finds it. */
async function findDefinitions({ syntax }: Answering, { path, text }: LoadedFile, name: string): Promise<NamedRange[]> {
  const outline = await syntax.outline(path, text);
  const parsed = outline ? definitionsNamed(outline, name) : [];
  if (parsed.length > 0 || !namesDefinedIn(text).includes(name)) return parsed;
  const lines = new Lines(text);
  return singlePieces(lines, outline, LONGEST_UNPARSED)
    .filter(({ range }) => namesDefinedIn(lines.text(range)).includes(name))
    .map(({ range }) => ({ name, range }));
}

const joinNotes = (notes: readonly LeftOut[]): LeftOut => notes.filter(Boolean).join(' ') || undefined;

async function addPart(answering: Answering, file: LoadedFile, need: string): Promise<LeftOut> {
  const [spec] = partReadings(need);
  if (!spec) return addFile(answering, file);
  if ('range' in spec) {
    const { count } = new Lines(file.text);
    const range: LineRange = [Math.max(1, spec.range[0]), Math.min(count, spec.range[1])];
    return range[0] > range[1] ? `its lines are 1-${count}.` : addRange(answering, file, { name: '', range });
  }
  const found = await findDefinitions(answering, file, spec.name.replace(/\(.*/, ''));
  if (found.length > 0) return joinNotes(found.map((definition) => addRange(answering, file, definition)));
  const outline = await answering.syntax.outline(file.path, file.text);
  const defined = new Set((outline ? allDefinitions(outline) : []).map(({ name }) => ownName(name)));
  const nearest = nearestWords(lastName(spec.name), [...defined], Infinity).slice(0, MOST_NAMED);
  return `no such definition was found there${nearest.length > 0 ? `; the nearest are ${nearest.join(', ')}` : ''}. Ask for the file, or for: uses ${lastName(spec.name)}`;
}

/** Adds every definition of a name. Those in tests are only listed, unless there is no other. */
async function addDefinitions(answering: Answering, name: string): Promise<LeftOut> {
  const own = lastName(name);
  const { files } = await answering.corpus.search(own, true);
  const written = files.filter(({ path, text }) => !hasGeneratedName(path) && !looksGenerated(path, text));
  const likely = written.filter(({ text }) => namesDefinedIn(text).includes(own));
  const parsed = (likely.length > 0 ? likely : written).slice(0, FILES_PARSED);
  async function findAll(wanted: string): Promise<(NamedRange & { file: LoadedFile })[]> {
    const each = parsed.map(async (file) =>
      (await findDefinitions(answering, file, wanted)).map((definition) => ({ ...definition, file })),
    );
    return (await Promise.all(each)).flat();
  }
  const exact = await findAll(name);
  const found = exact.length > 0 || own === name ? exact : await findAll(own);
  if (found.length === 0)
    return files.length > 0
      ? `no file or definition of that name was found. Ask for: uses ${own}`
      : 'no file that may be shown has that path or holds that name.';
  const inCode = found.filter(({ file }) => !isTestFile(file.path));
  const shown = inCode.length > 0 ? inCode : found;
  const others = [
    ...found.filter((entry) => !shown.includes(entry)).map(({ file }) => file),
    ...likely.slice(FILES_PARSED),
  ];
  return joinNotes([
    exact.length === 0 ? `nothing has that full name, so these are the definitions of ${own}.` : undefined,
    ...shown.map((definition) => addRange(answering, definition.file, definition)),
    others.length > 0
      ? `It is also defined in ${somePaths([...new Set(pathsOf(others))], MOST_NAMED)}; ask for PATH::${own}.`
      : undefined,
  ]);
}

/** The listed files that a path may mean. A model may leave out the first folders, but may not leave the repository. */
export function matchPath(typed: string, listed: readonly string[]): string[] {
  if (listed.includes(typed)) return [typed];
  return /^[/~]|\.\.\//.test(typed) ? [] : [...resolveMentions([{ path: typed }], listed).keys()];
}

function listFolder(typed: string, listed: readonly string[]): LeftOut {
  const folder = `${typed.replace(/\/$/, '')}/`.replace(/^\.\//, '');
  const inside = listed.filter((path) => path.startsWith(folder));
  const entries = new Set(inside.map((path) => folder + path.slice(folder.length).replace(/\/.*/s, '/')));
  return entries.size > 0 ? `it is a folder. Ask for any of: ${somePaths([...entries], MOST_IN_FOLDER)}` : undefined;
}

export async function addPlace(answering: Answering, need: string): Promise<LeftOut> {
  const listed = await answering.corpus.list();
  const isFile = listed.includes(need);
  const paths = matchPath(isFile ? need : (partReadings(need)[0]?.path ?? need), listed);
  if (paths.length > 1) return `it fits several files. Ask for one of: ${somePaths(paths, MOST_NAMED)}`;
  const file = paths[0] === undefined ? undefined : await answering.corpus.load(paths[0]);
  if (file && !isSendable(file)) return `it is never shown, since it ${whyUnsendable(file)}.`;
  if (file) return isFile ? addFile(answering, file) : addPart(answering, file, need);
  const [name, folder] = [need.replace(/\(.*/, ''), listFolder(need, listed)];
  if (NAME.test(name)) return joinNotes([await addDefinitions(answering, name), folder]);
  return folder ?? 'no file that may be shown has that path. To search for a text, ask for: grep TEXT';
}
