// Compares two versions of a file: the hunks that say something new, and the lines that both versions keep.
import { differences } from '../../text/differences';
import { normalizeLine } from './spelling';
import { hasCode, hasWords, indentOfLine, type Line, type AnalysedText } from './version';

/** Lines that differ in more than spelling. Blank lines are left out. */
export interface ComparedHunk {
  old: Line[];
  fresh: Line[];
  /** The index at which it starts in each version. */
  oldAt: number;
  freshAt: number;
}

/** A line that both versions have, perhaps spelt differently or without its comment. */
export interface KeptLine {
  old: Line;
  fresh: Line;
}

export interface Comparison {
  path: string;
  isNew: boolean;
  isDeleted: boolean;
  before: AnalysedText;
  after: AnalysedText;
  hunks: ComparedHunk[];
  kept: KeptLine[];
}

const normalizeComment = ({ comment }: Line): string => normalizeLine(comment.replace(/(?<!`)``?(?!`)/g, ''));

export const keyOf = (line: Line): string => (hasCode(line) ? normalizeLine(line.code) : `\0${normalizeComment(line)}`);

/** For each line of code, the nearest line above that is indented less. */
function findParents(lines: readonly Line[]): Map<Line, Line | undefined> {
  const [parents, open] = [new Map<Line, Line | undefined>(), [] as Line[]];
  for (const line of lines.filter((one) => hasCode(one) && !one.inString)) {
    const depth = indentOfLine(line).length;
    open.length = open.findLastIndex((outer) => indentOfLine(outer).length < depth) + 1;
    parents.set(line, open.at(-1));
    open.push(line);
  }
  return parents;
}

export function compareVersions(before: AnalysedText, after: AnalysedText): Pick<Comparison, 'hunks' | 'kept'> {
  const [old = [], fresh = []] = [before, after].map(({ lines }) => lines.filter(({ text }) => text.trim() !== ''));
  const [oldParents, freshParents] = [findParents(old), findParents(fresh)];
  const [hunks, kept]: [ComparedHunk[], KeptLine[]] = [[], []];
  let [oldAt, freshAt] = [0, 0];

  function addHunk(oldEnd: number, freshEnd: number): void {
    hunks.push({
      old: old.slice(oldAt, oldEnd),
      fresh: fresh.slice(freshAt, freshEnd),
      oldAt: oldEnd > oldAt ? (old[oldAt]?.index ?? 0) : (old[oldAt - 1]?.index ?? -1) + 1,
      freshAt: fresh[freshAt]?.index ?? after.lines.length,
    });
    [oldAt, freshAt] = [oldEnd, freshEnd];
  }
  /** The same tokens say something new under another parent, or with a new comment. */
  function isChanged(was: Line, is: Line): boolean {
    if (was.text === is.text) return false;
    const isMoved = oldParents.get(was)?.code.trim() !== freshParents.get(is)?.code.trim();
    if (hasWords(was) && isMoved && indentOfLine(was) !== indentOfLine(is)) return true;
    return is.comment !== '' && normalizeComment(was) !== normalizeComment(is);
  }
  function keepUntil(end: number): void {
    for (let was = old[oldAt], is = fresh[freshAt]; was && is && oldAt < end; was = old[oldAt], is = fresh[freshAt]) {
      if (isChanged(was, is)) addHunk(oldAt + 1, freshAt + 1);
      else {
        kept.push({ old: was, fresh: is });
        [oldAt, freshAt] = [oldAt + 1, freshAt + 1];
      }
    }
  }

  // Lines that are exactly alike are paired first, since `}` is like any other `}` once its indentation is gone.
  const textsOf = (lines: readonly Line[]): string[] => lines.map(({ text }) => text);
  for (const outer of differences(textsOf(old), textsOf(fresh))) {
    const oldKeys = old.slice(outer.old.start, outer.old.end).map(keyOf);
    for (const inner of differences(oldKeys, fresh.slice(outer.fresh.start, outer.fresh.end).map(keyOf))) {
      keepUntil(outer.old.start + inner.old.start);
      addHunk(outer.old.start + inner.old.end, outer.fresh.start + inner.fresh.end);
    }
  }
  keepUntil(old.length);
  return { hunks, kept };
}

/** True unless the hunk only drops comments. */
export const isRealChange = ({ old, fresh }: ComparedHunk): boolean => fresh.length > 0 || old.some(hasCode);

export const addedLines = ({ hunks }: Comparison): Line[] => hunks.flatMap(({ fresh }) => fresh);

export const removedLines = ({ hunks }: Comparison): Line[] => hunks.flatMap(({ old }) => old);

/** The line, from 1, that stands after the change where this old line stood. */
export function lineAfterChange({ hunks, kept, after }: Comparison, line: Line): number {
  const index =
    hunks.find(({ old }) => old.includes(line))?.freshAt ?? kept.find(({ old }) => old === line)?.fresh.index ?? 0;
  return Math.max(1, Math.min(index + 1, after.lines.length));
}
