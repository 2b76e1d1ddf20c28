// Finds the files, definitions and lines that a change removes, without moving or renaming them.
import { wordsIn } from '../../locate/words';
import { ownName } from '../../syntax/definitions';
import { baseName } from '../../text/paths';
import { addedLines, keyOf, removedLines, type Comparison, type ComparedHunk } from './comparison';
import { hasWords, joinLines, linesOfDefinition, type Line } from './version';

/** Code that is gone, with nothing in its place. */
export interface Loss {
  file: Comparison;
  kind: 'file' | 'definition' | 'lines';
  /** Empty for lines. */
  name: string;
  lines: Line[];
}

const MOST_PAIRS = 10_000;

export const fileStemOf = (path: string): string => baseName(path).replace(/(?<=.)\.\w+$/, '');

/** The share of their words that two texts have in common, from 0 to 1. */
function likeness(a: string, b: string): number {
  const [own, other] = [new Set(wordsIn(a)), new Set(wordsIn(b))];
  return (2 * [...own].filter((word) => other.has(word)).length) / (own.size + other.size || 1);
}

function findLostDefinitions(file: Comparison, arrived: ReadonlySet<string>): Loss[] {
  const { before, after, hunks } = file;
  const [known, kept] = [before, after].map(({ definitions }) => new Set(definitions.map(({ name }) => name)));
  const fresh = after.definitions.filter(({ name }) => !known?.has(name));
  const removed = new Set(removedLines(file));
  const losses: Loss[] = [];
  let reached = 0;
  for (const definition of before.definitions) {
    const { name, range } = definition;
    if (kept?.has(name) || arrived.has(ownName(name)) || range[1] <= reached) continue;
    reached = range[1];
    const lines = linesOfDefinition(before, definition);
    const code = lines.filter(hasWords);
    if (code.filter((line) => removed.has(line)).length * 2 <= code.length) continue;
    losses.push({ file, kind: 'definition', name, lines });
  }
  // A new definition is the likest of those that stood in its place, under a new name.
  for (const definition of losses.length * fresh.length > MOST_PAIRS ? [] : fresh) {
    const own = linesOfDefinition(after, definition);
    const replaced = new Set(
      hunks.filter((hunk) => hunk.fresh.some((line) => own.includes(line))).flatMap(({ old }) => old),
    );
    const scores = losses.map(({ lines }) =>
      lines.some((line) => replaced.has(line)) ? likeness(joinLines(lines, 'code'), joinLines(own, 'code')) : 0,
    );
    if (Math.max(...scores) >= 0.5) losses.splice(scores.indexOf(Math.max(...scores)), 1);
  }
  return losses;
}

/** Runs of lines with no blank one between. */
function splitParagraphs(lines: readonly Line[]): Line[][] {
  const paragraphs: Line[][] = [];
  for (const [at, line] of lines.entries()) {
    if (lines[at - 1]?.index === line.index - 1) paragraphs.at(-1)?.push(line);
    else paragraphs.push([line]);
  }
  return paragraphs;
}

/** Where one paragraph stands for several, and is more like one of them than like all, the others are dropped. */
function separateParagraphs(hunk: ComparedHunk): Pick<ComparedHunk, 'old' | 'fresh'>[] {
  const [paragraphs, text] = [splitParagraphs(hunk.old), joinLines(hunk.fresh)];
  if (paragraphs.length < 2 || splitParagraphs(hunk.fresh).length !== 1) return [hunk];
  const scores = paragraphs.map((lines) => likeness(joinLines(lines), text));
  const best = Math.max(...scores);
  const own = paragraphs[scores.indexOf(best)] ?? [];
  if (best <= likeness(joinLines(hunk.old), text) || hunk.fresh.length > own.length + 1) return [hunk];
  return [
    { old: own, fresh: hunk.fresh },
    { old: hunk.old.filter((line) => !own.includes(line)), fresh: [] },
  ];
}

/** The old lines of a hunk that no new line is a version of. None where a new line may stand for several. */
function findDroppedLines(
  { old, fresh }: Pick<ComparedHunk, 'old' | 'fresh'>,
  taken: ReadonlySet<Line>,
  addedWords: ReadonlySet<string>,
): Line[] {
  const left = new Set(old.filter((line) => hasWords(line) && !taken.has(line)));
  const written = fresh.filter(hasWords);
  if (left.size <= written.length || left.size * written.length > MOST_PAIRS) return [];
  for (const { code } of written) {
    const scores = [...left].map((line) => ({ line, score: likeness(line.code, code) }));
    const best = scores.reduce((a, b) => (b.score > a.score ? b : a));
    const hasSameKey = wordsIn(best.line.code)[0] === wordsIn(code)[0] && /^\W*[\w.-]+\W?\s*[:=]/.test(code);
    if (best.score < 0.6 && !hasSameKey) return [];
    left.delete(best.line);
  }
  // A line that was joined to another, or commented out, is still there.
  return [...left].filter(({ code }) => !wordsIn(code).every((word) => addedWords.has(word)));
}

export function findLosses(files: readonly Comparison[]): Loss[] {
  const arrived = new Set(
    files.flatMap(({ before, after }) => {
      const known = new Set(before.definitions.map(({ name }) => name));
      return after.definitions.filter(({ name }) => !known.has(name)).map(({ name }) => ownName(name));
    }),
  );
  const losses = files.flatMap((file): Loss[] => {
    if (file.isDeleted) {
      const isReplaced = files.some(({ path, isNew }) => isNew && fileStemOf(path) === fileStemOf(file.path));
      return isReplaced ? [] : [{ file, kind: 'file', name: file.path, lines: file.before.lines }];
    }
    const definitions = findLostDefinitions(file, arrived);
    const taken = new Set(definitions.flatMap(({ lines }) => lines));
    const words = new Set(wordsIn(joinLines(addedLines(file))));
    const dropped = file.hunks
      .flatMap(separateParagraphs)
      .map((hunk) => findDroppedLines(hunk, taken, words))
      .filter(({ length }) => length > 0);
    return [...definitions, ...dropped.map((lines): Loss => ({ file, kind: 'lines', name: '', lines }))];
  });
  const added = new Set(losses.length > 0 ? files.flatMap(addedLines).map(keyOf) : []);
  const isMoved = (code: readonly Line[]): boolean =>
    code.filter((line) => added.has(keyOf(line))).length * 2 > code.length;
  return losses.filter(({ lines }) => !isMoved(lines.filter(hasWords)));
}
