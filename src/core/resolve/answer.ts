// Reads a model's answer about one conflict: a choice, a fenced block, or the file that its edit gives.
import { closes, fenceLanguage, fenceOn } from '../reply/read/fence';
import type { Conflict, MarkedFile } from './conflict';
import { toLines, toText, type ConflictLines } from './markers';
import type { ResolutionOption, OptionName } from './options';
import { LETTERS } from './prompt';
import { splitShared } from './weave';
import { sameLines } from '../reply/text';

const LETTER = /^\W*(?:(?:[Tt]he )?(?:[Aa]nswer|[Cc]hoice|[Oo]ption)(?: is)?\W+)*([A-E])(?:\W*$|[.):*]+\s| [-–(])/;
const FILLER =
  /\b(?:i|would|keep|take|use|choose|pick|accept|answer|choice|option|resolution|the|is|only|version|sides?|changes?|and|then|first)\b/g;
const NAMES = new Map<string, OptionName | 'none'>([
  ['ours', 'ours'],
  ['theirs', 'theirs'],
  ['merge', 'merged'],
  ['merged', 'merged'],
  ['both merged', 'merged'],
  ['both ours', 'ours then theirs'],
  ['both ours theirs', 'ours then theirs'],
  ['ours theirs', 'ours then theirs'],
  ['both theirs', 'theirs then ours'],
  ['both theirs ours', 'theirs then ours'],
  ['theirs ours', 'theirs then ours'],
  ['none', 'none'],
]);

/** The first sentence must be a choice and nothing else, so that "not ours" or "ours or theirs" is none. */
export function readChoice(
  answer: string,
  options: readonly ResolutionOption[],
): ResolutionOption | 'none' | undefined {
  const lines = toLines(answer.trim());
  // Beside or around a choice, a fenced block is the answer, unless it holds nothing but the choice.
  if (lines.some(fenceOn) && !(lines.length === 3 && /^```(?:json|text)?$/.test(lines[0] ?? ''))) return undefined;
  const line = lines.find((text) => !fenceOn(text) && /\w/.test(text)) ?? '';
  const letter = LETTER.exec(line)?.[1];
  if (letter) return options[LETTERS.indexOf(letter)];
  const sentence = line.toLowerCase().split(/[.!](?:\s|$)|\b(?:because|since)\b/, 1)[0] ?? '';
  const words =
    sentence
      .replace(/\b(our|their)\b/g, '$1s')
      .replace(FILLER, '')
      .match(/[\p{L}\p{N}?]+/gu)
      ?.join(' ') ?? '';
  const named = (name: string | undefined): ResolutionOption | undefined =>
    options.find((option) => option.name === name);
  if (words === 'both') return named('merged') ?? named('ours then theirs');
  return NAMES.get(words) === 'none' ? 'none' : named(NAMES.get(words));
}

/** The lines of the answer's only fenced block. */
function findBlock(answer: string): ConflictLines | undefined {
  const lines = toLines(answer);
  const start = lines.findIndex(fenceOn);
  const fence = fenceOn(lines[start]);
  if (!fence || /^(diff|patch|jsonl)$/.test(fenceLanguage(fence))) return undefined;
  const end = lines.findIndex((line, at) => at > start && closes(fence, line));
  return end < 0 || lines.slice(end + 1).some(fenceOn) ? undefined : lines.slice(start + 1, end);
}

/** How many lines at the block's start repeat the end of `context`. What a side itself starts with is no repeat. */
function countRepeated(block: ConflictLines, context: ConflictLines, sides: readonly ConflictLines[]): number {
  for (let count = Math.min(block.length, context.length); count > 0; count -= 1) {
    const start = block.slice(0, count);
    if (sameLines(start, context.slice(-count)) && !sides.some((side) => sameLines(start, side.slice(0, count))))
      return count;
  }
  return 0;
}

const MARKER = /^(?:[<>|]{3,}(?: |$)|={3,}$)/;
const REPLY_SYNTAX = /^(?:@@|\*\*\* \w|(?:---|\+\+\+) \S|<\/?(?:file|merged)\b|\s*(?:\/\/|#)? ?(?:\.\.\.|…))/;
const indentOf = (lines: ConflictLines): string | undefined =>
  /^\s*/.exec(lines.find((line) => line.trim()) ?? '')?.[0];

/** The resolution in a fenced block, which may repeat the lines around the conflict or leave them out. */
export function readBlock(answer: string, file: MarkedFile, conflict: Conflict): ConflictLines | undefined {
  const block = findBlock(answer);
  if (!block) return undefined;
  const inWholeFile = readEdited(toText(block), file, conflict);
  const hasSurroundings = file.lines
    .slice(0, conflict.span.start)
    .concat(file.lines.slice(conflict.span.end))
    .some((line) => /\w/.test(line));
  if (inWholeFile && hasSurroundings) return inWholeFile;
  const { lead, ours, theirs, tail } = splitShared(conflict.ours, conflict.theirs);
  const [above, below] = [file.lines.slice(0, conflict.span.start), file.lines.slice(conflict.span.end)];
  const rest = block.slice(countRepeated(block, [...above, ...lead], [ours, theirs]));
  const fromEnd = countRepeated(rest.toReversed(), [...tail, ...below].reverse(), [
    ours.toReversed(),
    theirs.toReversed(),
  ]);
  const written = rest.slice(0, rest.length - fromEnd);

  const [inside, outside] = [
    new Set([...conflict.ours, ...conflict.base, ...conflict.theirs]),
    new Set([...above, ...below]),
  ];
  const isForeign = (line: string): boolean =>
    !inside.has(line) && (MARKER.test(line) || REPLY_SYNTAX.test(line) || (/\w/.test(line) && outside.has(line)));
  const isIndented = written.length === 0 || [ours, theirs, conflict.base].map(indentOf).includes(indentOf(written));
  return isIndented && !written.some(isForeign) ? [...lead, ...written, ...tail] : undefined;
}

/** What stands in the conflict's place in an edited file. Undefined if the edit reaches outside the conflicts. */
export function readEdited(edited: string, file: MarkedFile, conflict: Conflict): ConflictLines | undefined {
  const text = `\n${toText(toLines(edited))}`;
  const { lines, conflicts } = file;
  const between = [...conflicts, undefined].map(
    (next, at) => `\n${toText(lines.slice(conflicts[at - 1]?.span.end ?? 0, next?.span.start))}`,
  );
  // Each stretch between conflicts is looked for from both ends of the file, so that a second match is noticed.
  const [earliest, latest] = [[0], [text.length - (between.at(-1)?.length ?? 0)]];
  for (let at = 1; at < between.length; at += 1) {
    earliest.push(text.indexOf(between[at] ?? '', (earliest.at(-1) ?? 0) + (between[at - 1]?.length ?? 0) - 1));
    const stretch = between.at(-1 - at) ?? '';
    latest.unshift(text.lastIndexOf(stretch, (latest[0] ?? 0) - stretch.length + 1));
  }
  const at = conflicts.indexOf(conflict);
  const isEnd = (index: number): boolean => index === 0 || index === conflicts.length;
  const isIntact = text.startsWith(between[0] ?? '') && text.endsWith(between.at(-1) ?? '') && !earliest.includes(-1);
  if (!isIntact || [at, at + 1].some((index) => !isEnd(index) && earliest[index] !== latest[index])) return undefined;
  const [start, end] = [(earliest[at] ?? 0) + (between[at]?.length ?? 0), (latest[at + 1] ?? 0) + 1];
  const resolution = toLines(text.slice(start, end));
  const own = new Set([...conflict.ours, ...conflict.theirs]);
  const isMarked = resolution.some((line) => !own.has(line) && MARKER.test(line));
  return start > end || isMarked ? undefined : resolution;
}
