// Packs suspect places into batches, each of which is the code for one conversation with the model.
import type { PrintedDiagnostic } from '../../../core/check/result';
import { cutIntoPieces, type Excerpt } from '../../../core/fix/excerpts';
import { SMALL_FILE_CHARS } from '../../../core/generate/format';
import { filesByPath } from '../../../core/task/changes';
import type { ShownFile } from '../../../core/task/files';
import { contains, mergeRanges, splitLines, textAt } from '../../../core/text/lines';
import type { Can } from '../../../effects';

export interface Batch {
  files: ShownFile[];
  /** What the model is told of the failure. */
  output: string;
  /** Of the definitions shown. */
  names: string[];
}

type Place = Omit<Excerpt, 'score'> & { errors?: PrintedDiagnostic[] };

/** Past this many prompts' worth of code, the ranking is little better than chance. */
const MOST_BATCHES = 4;
const MOST_ERRORS = 12;
const ERROR_EXCERPT_CHARS = 700;

/** In order, each with up to `chars` of code. A small file is shown whole. */
function pack(files: readonly ShownFile[], places: readonly Place[], chars: number): Place[][] {
  const texts = new Map(files.map(({ path, text }) => [path, { size: text.length, lines: splitLines(text) }]));
  const groups: { places: Place[]; size: number; errors: number }[] = [];
  for (const place of places) {
    const file = texts.get(place.path);
    if (!file) continue;
    const isSmall = file.size <= SMALL_FILE_CHARS;
    const home = isSmall ? groups.find((group) => group.places.some(({ path }) => path === place.path)) : undefined;
    const size = home ? 0 : isSmall ? file.size : textAt(file.lines, place.range).length;
    const last = groups.at(-1);
    const hasRoom = last && last.size + size <= chars && last.errors < MOST_ERRORS;
    const group = home ?? (hasRoom ? last : { places: [], size: 0, errors: 0 });
    if (group.places.length === 0) groups.push(group);
    group.places.push(place);
    group.size += size;
    group.errors += place.errors?.length ?? 0;
  }
  return groups.map((group) => group.places);
}

function toBatch(files: readonly ShownFile[], places: readonly Place[], output: string): Batch {
  const known = filesByPath(files);
  const shown = [...new Set(places.map(({ path }) => path))].flatMap((path) => {
    const file = known.get(path);
    const ranges = mergeRanges(places.filter((place) => place.path === path).map(({ range }) => range));
    return !file ? [] : file.text.length <= SMALL_FILE_CHARS ? file : { ...file, ranges };
  });
  // The best place goes last, next to the instruction, where a small model attends most.
  return { files: shown.reverse(), output, names: [...new Set(places.flatMap(({ name }) => name ?? []))] };
}

export const batchExcerpts = (
  files: readonly ShownFile[],
  excerpts: readonly Excerpt[],
  chars: number,
  output: string,
): Batch[] =>
  pack(files, excerpts, chars)
    .slice(0, MOST_BATCHES)
    .map((places) => toBatch(files, places, output));

const describeError = ({ path, line, column, message }: PrintedDiagnostic): string =>
  `${[path, line, ...(column ? [column] : [])].join(':')}: ${message}`;

/** Every error's place, with only the errors that concern it. A few errors get the check's own `output`, which says more. */
export async function batchErrors(
  { syntax }: Can<'syntax'>,
  files: readonly ShownFile[],
  errors: readonly PrintedDiagnostic[],
  chars: number,
  output: string,
): Promise<Batch[]> {
  const places: Place[] = [];
  for (const { path, text } of files) {
    const size = errors.length > 3 ? ERROR_EXCERPT_CHARS : chars / errors.length;
    for (const piece of cutIntoPieces(text, await syntax.outline(path, text), size)) {
      const own = errors.filter((error) => error.path === path && contains(piece.range, [error.line, error.line]));
      if (own.length > 0) places.push({ ...piece, path, errors: own });
    }
  }
  const lines = new Map(files.map(({ path, text }) => [path, splitLines(text)]));
  // A small model cannot count lines, so each error quotes its own.
  const quote = (error: PrintedDiagnostic): string =>
    `${describeError(error)}\n${lines.get(error.path)?.[error.line - 1]?.trimEnd().slice(0, 200) ?? ''}`;
  return pack(files, places, chars).map((group, _, { length }) => {
    const own = group.flatMap((place) => place.errors ?? []);
    return toBatch(files, group, length === 1 && own.length <= 3 ? output : own.map(quote).join('\n'));
  });
}
