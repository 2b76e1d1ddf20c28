// Answers `NEED: uses NAME` and `NEED: grep TEXT`.
import { linesHolding, rangeAround } from '../../core/locate/matches';
import { looksGenerated } from '../../core/locate/origin';
import { TAG_CHARS } from '../../core/locate/places';
import { hasGeneratedName } from '../../core/locate/roles';
import { Lines } from '../../core/syntax/pieces';
import { contains, type LineRange } from '../../core/text/lines';
import { showPath } from '../../core/text/quoting';
import { plural } from '../../core/text/wording';
import type { Corpus } from './corpus';
import type { Excerpts } from './excerpts';

const MOST_LINES_LISTED = 8;
const SHORTEST_LIST = 400;

/** `src/a.js: 3, 9`, for as many files as fit, and a count of the others. */
function listLines(omitted: ReadonlyMap<string, number[]>, chars: number): string {
  let room = Math.max(SHORTEST_LIST, chars);
  const entries = Array.from(omitted, ([path, lines]) => {
    const more = lines.length > MOST_LINES_LISTED ? ` and ${lines.length - MOST_LINES_LISTED} more` : '';
    return `${showPath(path)}: ${lines.slice(0, MOST_LINES_LISTED).join(', ')}${more}`;
  }).filter(({ length }) => (room -= length) >= 0);
  const unlisted = omitted.size - entries.length;
  return [...entries, ...(unlisted > 0 ? [`${plural(unlisted, 'more file')}`] : [])].join('; ');
}

/** Adds the lines that hold the text, in up to `chars` characters. Gives what is left out, if anything. */
export async function addMatches(
  corpus: Corpus,
  excerpts: Excerpts,
  { text, asWord, chars }: { text: string; asWord: boolean; chars: number },
): Promise<string | undefined> {
  const { files, isComplete } = await corpus.search(text, asWord);
  const omitted = new Map<string, number[]>();
  let [room, total] = [Math.min(chars, excerpts.room), 0];
  for (const file of files) {
    const lines = new Lines(file.text);
    const isGenerated = hasGeneratedName(file.path) || looksGenerated(file.path, file.text);
    const known = excerpts.rangesIn(file);
    const [ranges, left]: [LineRange[], number[]] = [[], []];
    for (const line of linesHolding(lines, text, asWord)) {
      total += 1;
      if (known.some((range) => contains(range, [line, line]))) continue;
      const range = rangeAround(lines, line);
      const end = ranges.at(-1)?.[1] ?? -1;
      const cost = range[0] <= end + 1 ? Math.max(0, lines.size([end + 1, range[1]])) : lines.size(range) + TAG_CHARS;
      if (isGenerated || cost > room) left.push(line);
      else {
        room -= cost;
        ranges.push([range[0], Math.max(end, range[1])]);
      }
    }
    const isAdded = ranges.length === 0 || excerpts.add({ file, ranges });
    const missed = isAdded ? left : linesHolding(lines, text, asWord);
    if (missed.length > 0) omitted.set(file.path, missed);
  }
  if (total === 0) return 'no file that may be shown holds it; the text is matched exactly, and is no pattern';
  const count = [...omitted.values()].reduce((sum, { length }) => sum + length, 0);
  const notes = [
    ...(count > 0
      ? [
          `${count} of ${plural(total, 'line')} with it are not shown, for lack of room or since the file is generated`,
          `(${listLines(omitted, chars / 10)}). Ask for those as PATH:FIRST-LAST.`,
        ]
      : []),
    ...(isComplete ? [] : [`Only ${files.length} of the files that hold it were read. Search for a longer text.`]),
  ];
  return notes.join(' ') || undefined;
}
