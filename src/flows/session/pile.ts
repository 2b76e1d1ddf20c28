// Reads the pile's entries.
import { filesByPath, pathsOf } from '../../core/task/changes';
import { AgentError } from '../../core/errors';
import { followParts, joinParts } from '../../core/view/extent';
import { isWritable, type Scope } from '../../core/policy/scope';
import type { PileEntry } from '../../core/session/session';
import type { Can } from '../../effects';

/** The pile with each part where its text now stands. A part that is gone keeps its last known lines. */
export async function pileAsItStands({ read }: Can<'read'>, pile: readonly PileEntry[]): Promise<PileEntry[]> {
  const parted = pile.filter(({ parts }) => parts);
  const files = filesByPath(parted.length > 0 ? await read.load(pathsOf(parted)) : []);
  return pile.map((entry) => {
    const file = files.get(entry.path);
    if (!entry.parts || !file || file.fault) return entry;
    const { text, ranges, readOnlyRanges } = followParts({ ...entry.parts, readOnly: entry.readOnly }, file.text);
    return ranges.length > 0 ? { ...entry, parts: { text, ranges, readOnlyRanges } } : entry;
  });
}

/** Adds an entry to the earlier one for its file. A part joins other parts, and replaces a whole file of its own kind. */
export function joinedEntry(earlier: PileEntry | undefined, later: PileEntry): PileEntry {
  if (!earlier || !later.parts || (!earlier.parts && earlier.readOnly === later.readOnly)) return later;
  const old = { text: later.parts.text, ...earlier.parts, readOnly: earlier.readOnly };
  const { readOnly, ...parts } = joinParts(old, { ...later.parts, readOnly: later.readOnly });
  return { ...later, readOnly, parts };
}

export const pileEntry = (
  scope: Scope,
  file: { path: string; withheld?: string },
  { readOnly = false, isNamed = false } = {},
): PileEntry => ({
  path: file.path,
  readOnly: readOnly || file.withheld !== undefined || !isWritable(scope, file.path, isNamed),
  forced: file.withheld !== undefined,
});

export function entryAt(pile: readonly PileEntry[], index: string): PileEntry {
  const entry = /^\d+$/.test(index) ? pile[Number(index)] : undefined;
  if (entry) return entry;
  if (pile.length === 0)
    throw new AgentError('usage', 'the pile is empty', ['choose files with git agent find, list or pile add']);
  const range = `the indexes run from 0 to ${pile.length - 1}`;
  throw new AgentError('usage', `there is no file '${index}' in the pile: ${range}`, ['git agent pile lists it']);
}
