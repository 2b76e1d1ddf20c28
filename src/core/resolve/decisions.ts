// What was decided about each conflict of a file, and how that is reported.
import type { Annotation } from '../evaluate/report';
import { lineAfter, type Conflict, type MarkedFile } from './conflict';
import type { ConflictLines } from './markers';
import { droppedSides } from './weave';

export interface Resolution {
  lines: ConflictLines;
  by: 'syntax' | 'model';
}

/** A resolution, or why the conflict stays marked. */
export type Decision = Resolution | { reason: string };

export interface Decided<File extends MarkedFile = MarkedFile> {
  file: File;
  decisions: Map<Conflict, Decision>;
}

/** A marked hunk, or a whole file, that is left to the user. */
export interface Left {
  path: string;
  /** In the file as the proposal has it; null for a whole file. */
  line: number | null;
  reason: string;
}

export const resolutionsOf = ({ decisions }: Decided): Map<Conflict, Resolution> =>
  new Map([...decisions].flatMap(([conflict, decision]) => ('lines' in decision ? [[conflict, decision]] : [])));

export const listSettled = (decided: Decided): { path: string; line: number; by: Resolution['by'] }[] => {
  const { file } = decided;
  const resolutions = resolutionsOf(decided);
  return [...resolutions].flatMap(([{ span, hunks }, { by }]) =>
    hunks.map(() => ({ path: file.path, line: lineAfter(file, resolutions, span.start), by })),
  );
};

export function listLeft(decided: Decided): Left[] {
  const { file, decisions } = decided;
  const resolutions = resolutionsOf(decided);
  const leftAt = (index: number, reason: string): Left => ({
    path: file.path,
    line: lineAfter(file, resolutions, index),
    reason,
  });
  return [
    ...[...decisions].flatMap(([{ hunks }, decision]) =>
      'reason' in decision ? hunks.map(({ span }) => leftAt(span.start, decision.reason)) : [],
    ),
    ...file.strays.slice(0, 1).map((index) => leftAt(index, 'its markers are incomplete or ambiguous')),
  ];
}

export function describeDropped(conflict: Conflict, lines: ConflictLines): string | undefined {
  const sides = droppedSides(conflict, lines).map((side) => (side === 'ours' ? 'our side' : 'their side'));
  return sides.length > 0 ? `the resolution drops a change of ${sides.join(' and of ')}` : undefined;
}

export function listDropped(decided: Decided): Annotation[] {
  const { file } = decided;
  const resolutions = resolutionsOf(decided);
  return [...resolutions].flatMap(([conflict, { lines }]) => {
    const message = describeDropped(conflict, lines);
    const line = lineAfter(file, resolutions, conflict.span.start);
    return message ? { gate: 'tool', path: file.path, line, message } : [];
  });
}

/** Marks again the resolution that holds a finding's line, or else all of the file's. */
export function withdraw(decided: Decided, { line, message }: Annotation): void {
  const resolutions = resolutionsOf(decided);
  const holder = [...resolutions].find(([{ span }, { lines }]) => {
    const first = lineAfter(decided.file, resolutions, span.start);
    return first <= line && line < first + lines.length;
  });
  for (const conflict of holder ? [holder[0]] : resolutions.keys())
    decided.decisions.set(conflict, { reason: `with its resolution, ${message}` });
}
