// Finds a bracket or quote that a change left unmatched, without a parser.
import { createMaskers, type Masker } from '../../syntax/lexical';
import type { LineFault, TextChange } from './change';

const OPENER_OF: Record<string, string> = { ')': '(', ']': '[', '}': '{' };

interface Unmatched {
  char: string;
  line: number;
}

/** A quote that masking left behind begins no complete string. */
function findUnmatched(masked: string): Unmatched[] {
  const [open, stray]: [Unmatched[], Unmatched[]] = [[], []];
  let line = 1;
  for (const [char] of masked.matchAll(/[()[\]{}"'`\n]/g)) {
    if (char === '\n') line++;
    else if ('([{'.includes(char)) open.push({ char, line });
    else if (open.length > 0 && open.at(-1)?.char === OPENER_OF[char]) open.pop();
    else if (open.length > 1 && open.at(-2)?.char === OPENER_OF[char]) stray.push(...open.splice(-2).slice(1));
    else stray.push({ char, line });
  }
  return [...stray, ...open.reverse()];
}

const isBalanced = (mask: Masker, text: string): boolean => findUnmatched(mask(text)).length === 0;

/** The masker that fits the file best: one under which its brackets match. */
export function chooseMasker({ path, before, after }: TextChange): Masker {
  const maskers = createMaskers(path, after);
  const fitting = maskers.find((mask) => isBalanced(mask, after)) ?? maskers.find((mask) => isBalanced(mask, before));
  return fitting ?? maskers[0] ?? String;
}

/** The bracket that is left over at the end is seldom the one at fault, so this looks for the hunk that upset the count. */
function locateImbalance({ before, after, hunks }: TextChange, mask: Masker): LineFault | undefined {
  const [oldLines, newLines] = [mask(before).split('\n'), mask(after).split('\n')];
  const [first] = findUnmatched(newLines.join('\n'));
  if (!first) return undefined;
  const opener = OPENER_OF[first.char] ?? first.char;
  const depthOf = (text: string): number =>
    [...text].reduce((depth, char) => depth + Number(char === opener) - Number(OPENER_OF[char] === opener), 0);
  const cause = `${JSON.stringify(first.char)} ${OPENER_OF[first.char] ? 'closes nothing' : 'is never closed'}`;
  for (const { old, fresh } of hunks) {
    const added = newLines.slice(fresh.start, fresh.end).join('\n');
    if (depthOf(added) === depthOf(oldLines.slice(old.start, old.end).join('\n'))) continue;
    return { line: fresh.start + (findUnmatched(added).find(({ char }) => char === first.char)?.line ?? 1), cause };
  }
  return { line: first.line, cause };
}

export interface Imbalance extends LineFault {
  /** False if the old text had unmatched brackets too, so that the masking may be what is wrong. */
  wasBalanced: boolean;
}

/** Undefined if the brackets match under any reading of the strings and comments, or are no worse than before. */
export function findImbalance(change: TextChange): Imbalance | undefined {
  const { path, before, after } = change;
  const maskers = createMaskers(path, after);
  if (maskers.some((mask) => isBalanced(mask, after))) return undefined;
  const fitting = maskers.find((mask) => isBalanced(mask, before));
  const isWorse = (mask: Masker): boolean => findUnmatched(mask(after)).length > findUnmatched(mask(before)).length;
  const mask = fitting ?? (maskers.every(isWorse) ? maskers[0] : undefined);
  const fault = mask && locateImbalance(change, mask);
  return fault && { ...fault, wasBalanced: fitting !== undefined };
}
