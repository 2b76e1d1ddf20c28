// Packs suspect places into batches, each of which is the code for one conversation with the model.
import { TROUBLE } from '../../../core/check/output';
import type { PrintedDiagnostic } from '../../../core/check/result';
import { cutIntoPieces, type SuspectExcerpt } from '../../../core/fix/excerpts';
import { SMALL_FILE_CHARS } from '../../../core/generate/format';
import { filesByPath, pathsOf } from '../../../core/task/changes';
import type { ShownFile } from '../../../core/task/files';
import { contains, mergeRanges, splitLines, textAt } from '../../../core/text/lines';
import type { Can } from '../../../effects';

export interface Batch {
  files: ShownFile[];
  /** What the model is told of the failure. */
  output: string;
  /** What was chosen, where that is known by name. */
  places: readonly Pick<SuspectExcerpt, 'path' | 'name'>[];
}

type Place = Omit<SuspectExcerpt, 'score'> & { errors?: PrintedDiagnostic[] };

/** Past this many prompts' worth of code, the ranking is little better than chance. */
const MOST_BATCHES = 4;
const MOST_ERRORS = 12;
const ERROR_EXCERPT_CHARS = 700;

/** So many of the best excerpts are shown as whole definitions, if those take up to a third of a prompt each. */
const WHOLE_DEFINITIONS = 2;
const SHORTEST_OUTPUT = 1200;

interface Group {
  places: Place[];
  size: number;
  /** The small files that are shown whole. */
  whole: Set<string>;
}

/** In order, each with up to `chars` of code. A small file is shown whole if it comes first, or room is left. */
function pack(files: readonly ShownFile[], places: readonly Place[], chars: number): Group[] {
  const lines = new Map(files.map(({ path, text }) => [path, splitLines(text)]));
  const smallSizes = new Map(
    files.flatMap(({ path, text }) => (text.length <= SMALL_FILE_CHARS ? [[path, text.length]] : [])),
  );
  const groups: Group[] = [];
  for (const place of places) {
    const { path, range } = place;
    if (!lines.has(path)) continue;
    const holds = (other: Place): boolean => other.path === path && contains(other.range, range);
    const home = groups.find((group) => group.whole.has(path) || group.places.some(holds));
    const size = home ? 0 : textAt(lines.get(path) ?? [], range).length;
    const last = groups.at(-1);
    const hasRoom =
      last && last.size + size <= chars && last.places.flatMap(({ errors = [] }) => errors).length < MOST_ERRORS;
    const group = home ?? (hasRoom ? last : undefined);
    if (group) {
      group.places.push(place);
      group.size += size;
    } else
      groups.push({
        places: [place],
        size: smallSizes.get(path) ?? size,
        whole: new Set(smallSizes.has(path) ? [path] : []),
      });
  }
  for (const group of groups)
    for (const { path } of group.places) {
      const size = smallSizes.get(path) ?? Infinity;
      if (group.whole.has(path) || group.size + size > chars) continue;
      group.whole.add(path);
      group.size += size;
    }
  return groups;
}

function toBatch(files: readonly ShownFile[], { places, whole }: Group, output: string): Batch {
  const known = filesByPath(files);
  const shown = [...new Set(pathsOf(places))].flatMap((path) => {
    const file = known.get(path);
    const ranges = mergeRanges(places.filter((place) => place.path === path).map(({ range }) => range));
    return !file ? [] : whole.has(path) ? file : { ...file, ranges };
  });
  // The best place goes last, next to the instruction, where a small model attends most.
  return { files: shown.reverse(), output, places };
}

export function batchExcerpts(
  files: readonly ShownFile[],
  excerpts: readonly SuspectExcerpt[],
  chars: number,
  output: string,
): Batch[] {
  const known = filesByPath(files);
  const places = excerpts.map((excerpt, rank) => {
    const { path, outer } = excerpt;
    const fits =
      outer && rank < WHOLE_DEFINITIONS && textAt(splitLines(known.get(path)?.text ?? ''), outer).length <= chars / 3;
    return fits ? { ...excerpt, range: outer } : excerpt;
  });
  const brief = shortenOutput(output, Math.max(SHORTEST_OUTPUT, chars / 3));
  return pack(files, places, chars)
    .slice(0, MOST_BATCHES)
    .map((group) => toBatch(files, group, brief));
}

/** The failing test is shown as code, so first the lines go that only quote source, and then the later failures. */
function shortenOutput(output: string, chars: number): string {
  if (output.length <= chars) return output;
  const lines = output
    .split('\n')
    .filter(
      (line, at) =>
        at === 0 ||
        !/^ {4}|^\[…\]|^[_ ]+$/.test(line) ||
        TROUBLE.test(line) ||
        /^\s+(at |[-+>] )|receiv|actual/i.test(line),
    );
  let room = chars;
  return lines.filter((line) => (room -= line.length + 1) >= 0).join('\n');
}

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
    const own = group.places.flatMap((place) => place.errors ?? []);
    return toBatch(files, group, length === 1 && own.length <= 3 ? output : own.map(quote).join('\n'));
  });
}
