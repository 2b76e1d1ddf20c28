import type { Intent } from '../../intent';
import { refusal, type BadBlock } from '../edit';
import { indentOf, isBlank, significant, stemOf } from '../text';

const BINDING =
  /^(?:import (?:\* as |\{ ?)?|from \S+ import |(?:export |async )*(?:def|class|function|const|let|var) )(\w+)/;

const PART =
  /\b(?:(?:top|start|beginning|bottom|end) of (?:the|your) file|(?:relevant|changed|modified|updated) (?:part|section|portion|lines)s?|only the (?:part|change|function)s?|snippet|excerpt)\b/i;

export const announcesPart = (introduction: string): boolean => PART.test(introduction);

/** Whether `newLines` plainly is the same file over again, from its start to its end. */
export function isNewVersionOf(oldLines: readonly string[], newLines: readonly string[]): boolean {
  const [before, after] = [significant(oldLines).map(stemOf), significant(newLines).map(stemOf)];
  const present = new Set(after);
  const kept = before.map((line) => present.has(line));
  const keptCount = kept.filter(Boolean).length;
  if (keptCount === 0 || keptCount * 2 < before.length || after.length < before.length * 0.75) return false;
  const [lostHead, lostTail] = [kept.indexOf(true), kept.length - 1 - kept.lastIndexOf(true)];
  const original = new Set(before);
  const newHead = after.findIndex((line) => original.has(line));
  const newTail = after.length - 1 - after.findLastIndex((line) => original.has(line));
  return (lostHead === 0 || newHead > 0) && (lostTail === 0 || newTail > 0);
}

const firstIndent = (lines: readonly string[]): string => indentOf(lines.find((line) => !isBlank(line)) ?? '');

const namesBoundIn = (lines: readonly string[]): string[] => lines.flatMap((line) => BINDING.exec(line)?.[1] ?? []);

/** The block calls something whose definition or import it dropped. */
function usesLostName(lostLines: string[], after: string[]): boolean {
  const lost = namesBoundIn(lostLines);
  if (lost.length === 0) return false;
  const called = new Set<string>();
  // Any other mention may be a new way of binding it, such as a parameter or a list of imports.
  const mentioned = new Set(namesBoundIn(after));
  for (const line of after.filter((text) => !/^(?:\/[/*]|[#*])/.test(text))) {
    const defines = line.endsWith('{') && !/^(?:if|for|while|return|switch)\b|=/.test(line);
    for (const [, name = '', call] of line.matchAll(/(?<![\w.'"/])(\w+)([.(]?)/g))
      (call && !defines ? called : mentioned).add(name);
  }
  return lost.some((name) => called.has(name) && !mentioned.has(name));
}

function shrinksTooFar(before: string[], after: string[]): boolean {
  const [present, original] = [new Set(after), new Set(before)];
  const stems = new Set(after.map(stemOf));
  const keeps = (line = ''): boolean => stems.has(stemOf(line));
  const [keepsHead, keepsTail] = [keeps(before[0]), keeps(before.at(-1))];
  const share = after.length / before.length;
  if (before.filter((line) => !present.has(line)).length < 3) return false;
  // With nothing in common it is a rewrite, or else a new function that was meant to be added.
  if (!before.some(keeps))
    return share < (namesBoundIn(before).length > 1 && BINDING.test(after[0] ?? '') ? 0.7 : 1 / 3);
  // Deleting part of a file adds nothing, whereas a fragment is sent for the sake of a change in it.
  const onlyDeletes = after.every((line) => original.has(line));
  if (keepsHead && keepsTail) return share < 1 / 4;
  if (onlyDeletes) return share < 1 / 3;
  return share <= (keepsHead || keepsTail ? 0.5 : 0.7);
}

/** A fragment is sent for the sake of what the instruction names. After a removal, what it names is mostly gone. */
function isAskedToShrink(before: string[], after: string[], intent: Intent): boolean {
  const original = new Set(before);
  const onlyDeletes = after.every((line) => original.has(line));
  return (
    intent.removes &&
    onlyDeletes &&
    (intent.isSweeping || !after.some((line) => BINDING.test(line) && intent.spells(BINDING.exec(line)?.[1] ?? '')))
  );
}

/** Part of a file posing as the whole. Lines that `moved` to another file are not missing. */
export function fragmentIn(
  oldLines: readonly string[],
  newLines: readonly string[],
  { moved, intent, guessed }: { moved: (line: string) => boolean; intent: Intent; guessed: boolean },
): BadBlock | undefined {
  const [everything, after] = [significant(oldLines), significant(newLines)];
  if (oldLines.every(isBlank)) return undefined;
  if (newLines.every(isBlank)) return refusal('the block is empty; to delete the file, write "*** Delete File: path"');
  const present = new Set(after);
  const before = everything.filter((line) => present.has(line) || !moved(line));
  const startsMidBlock =
    firstIndent(newLines) !== '' &&
    firstIndent(oldLines) === '' &&
    after[0] !== everything[0] &&
    after.length < before.length;
  const isDoubtful = guessed && !isNewVersionOf(before, after);
  const lostLines = oldLines.filter((line) => BINDING.test(line) && !present.has(line.trim()) && !moved(line.trim()));
  const isBroken = after.length < before.length && usesLostName(lostLines, after);
  const isTooShort = shrinksTooFar(before, after) && !isAskedToShrink(before, after, intent);
  if (!startsMidBlock && !isDoubtful && !isBroken && !isTooShort) return undefined;
  return refusal(
    `the block (${newLines.length} lines) may be only a part of the file (${oldLines.length} lines); ` +
      'send the whole file under a line with just its path, or use SEARCH/REPLACE blocks',
  );
}
