// Finds the diagnostics that a change adds to a file, by pairing each with one from before the change.
import type { FileDiff } from '../evaluate/gate';
import { differences, sharedLines } from '../text/differences';

export interface ServerDiagnostic {
  /** From 1. */
  line: number;
  /** Empty where the server gives none. */
  code: string;
  message: string;
  isError: boolean;
}

export interface DiagnosedText {
  text: string;
  diagnostics: readonly ServerDiagnostic[];
}

export interface AddedDiagnostic extends ServerDiagnostic {
  /** The change did not touch its line, so the cause is elsewhere. */
  isOnKeptLine: boolean;
  /** The file already had this message on another line. */
  isRepeat: boolean;
}

type Pairing = (old: ServerDiagnostic, fresh: ServerDiagnostic) => boolean;

/** Each old diagnostic excuses at most one new one, so a second copy of an old error counts as added. */
export function findAddedDiagnostics(before: DiagnosedText, after: DiagnosedText): AddedDiagnostic[] {
  const [oldLines, freshLines] = [before.text.split(/\r?\n/), after.text.split(/\r?\n/)];
  const oldLineOf = new Map(sharedLines(oldLines, freshLines).map(([old, fresh]) => [fresh + 1, old + 1]));
  const hunks = differences(oldLines, freshLines);
  const hunkAt = (side: 'old' | 'fresh', line: number): number =>
    hunks.findIndex((hunk) => hunk[side].start < line && line <= hunk[side].end);

  const sameLine: Pairing = (old, fresh) => oldLineOf.get(fresh.line) === old.line;
  const sameMessage: Pairing = (old, fresh) => old.message === fresh.message;
  // A message names types and variables, so an old error may come back in other words after a rename.
  const sameHunk: Pairing = (old, fresh) =>
    hunkAt('old', old.line) >= 0 &&
    hunkAt('old', old.line) === hunkAt('fresh', fresh.line) &&
    subjectOf(old.message) === subjectOf(fresh.message);
  const pairings: Pairing[] = [
    (old, fresh) => sameLine(old, fresh) && sameMessage(old, fresh),
    sameLine,
    sameMessage,
    sameHunk,
  ];

  const unpaired = new Set(before.diagnostics);
  const added = pairings.reduce(
    (left, isPair) =>
      left.filter((fresh) => {
        const old = [...unpaired].find((one) => one.code === fresh.code && isPair(one, fresh));
        return !(old && unpaired.delete(old));
      }),
    after.diagnostics,
  );
  return added.map((fresh) => ({
    ...fresh,
    isOnKeptLine: oldLineOf.has(fresh.line),
    isRepeat: before.diagnostics.some((old) => sameMessage(old, fresh)),
  }));
}

/** The old diagnostics whose lines have left this file. They get line 0, and excuse their like in another file. */
export function findDepartedDiagnostics(
  { before = '', after = '' }: FileDiff,
  old: readonly ServerDiagnostic[],
): ServerDiagnostic[] {
  const [lines, kept] = [before.split(/\r?\n/), new Set(after.split(/\r?\n/))];
  return old.filter(({ line }) => !kept.has(lines[line - 1] ?? '')).map((one) => ({ ...one, line: 0 }));
}

/** The first name that a message quotes, which is what it is about. */
const subjectOf = (message: string): string => /["'`]([^"'`]+)["'`]/.exec(message)?.[1] ?? message;
