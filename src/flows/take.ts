import pMap from 'p-map';
import { pathsOf } from '../core/changes';
import { byPath } from '../core/paths';
import { allowRecorded, type AllowedPath } from '../core/policy/writing';
import type { Proposal } from '../core/proposal';
import { isRegular, sameEntry, type Bytes, type Entry, type EntryChange } from '../core/tree';
import type { Can } from '../effects';
import type { WorkingFile } from '../effects/write';
import { mergeVersions, NOT_A_FILE, type Merge } from './merge';
import { stepsOf } from './proposals';

const holds = (bytes: Uint8Array, text: string): boolean => new TextDecoder('latin1').decode(bytes).includes(text);

async function mergeIntoWorkingFile(
  fx: Can<'read'>,
  { path, before, after }: EntryChange,
  file: WorkingFile,
  label: string,
): Promise<Merge<Bytes>> {
  if (file && 'obstacle' in file) return { kind: 'conflict', reason: file.obstacle };
  if ([before, after].some((side) => side && !isRegular(side))) return NOT_A_FILE;
  // Git converts line endings only on checkout, so a file written here may be in either form.
  const converted = !file || holds(file.bytes, '\r\n') || holds(file.bytes, '$Id:');
  const version = async (entry: Entry | null): Promise<Bytes | null> => {
    if (!entry) return null;
    const [bytes = new Uint8Array()] = converted
      ? [await fx.read.checkedOut(entry.oid, path)]
      : await fx.read.blobs([entry.oid]);
    return { mode: entry.mode, bytes };
  };
  const [base, theirs] = await Promise.all([version(before), version(after)]);
  const merge = await mergeVersions(fx, { ours: file, base, theirs }, label);
  const overUntracked = !before && file && !file.tracked && merge.kind !== 'same';
  return overUntracked ? { kind: 'conflict', reason: 'is an untracked file here, and the proposal creates it' } : merge;
}

/** One file's change over a whole proposal, and the versions that it went through, newest first. */
interface Course extends EntryChange {
  between: (Entry | null)[];
}

async function coursesOf(fx: Can<'read'>, proposal: Proposal): Promise<Course[]> {
  const steps = await fx.read.changes((await stepsOf(fx, proposal)).map(({ range }) => range));
  const courses = new Map<string, Course>();
  for (const change of steps.flatMap((changes) => changes ?? [])) {
    const earlier = courses.get(change.path);
    const between = earlier ? [earlier.after, ...earlier.between] : [];
    courses.set(change.path, { ...change, before: (earlier ?? change).before, between });
  }
  return [...courses.values()].sort((a, b) => byPath(a.path, b.path));
}

/** Where the user has taken an earlier step of a follow-up's chain, the merge starts from that step. */
async function mergeCourse(fx: Can<'read'>, course: Course, file: WorkingFile, label: string): Promise<Merge<Bytes>> {
  for (const step of course.between.filter((version) => !sameEntry(version, course.before))) {
    const isTaken = (await mergeIntoWorkingFile(fx, { ...course, after: step }, file, label)).kind === 'same';
    if (isTaken) return mergeIntoWorkingFile(fx, { ...course, before: step }, file, label);
  }
  return sameEntry(course.before, course.after) ? { kind: 'same' } : mergeIntoWorkingFile(fx, course, file, label);
}

export interface Taken {
  written: string[];
  conflicts: { path: string; reason: string; markable: boolean }[];
}

/** Merges every file in memory first. It writes only if all merged, or `markers` can show each conflict. */
export async function take(fx: Can<'read' | 'worktree'>, proposal: Proposal, markers: boolean): Promise<Taken> {
  const changes = allowRecorded(await coursesOf(fx, proposal));
  return fx.worktree.exclusively(async () => {
    const files = await fx.worktree.look(changes.map(({ path }) => path));
    const merges = await pMap(
      changes,
      async (change, index) => ({
        path: change.path,
        ...(await mergeCourse(fx, change, files[index] ?? null, proposal.branch)),
      }),
      { concurrency: 4 },
    );
    const conflicts = merges.flatMap((merge) =>
      merge.kind === 'conflict' ? { path: merge.path, reason: merge.reason, markable: merge.marked !== undefined } : [],
    );
    if (conflicts.some(({ markable }) => !markers || !markable)) return { written: [], conflicts };
    const writes = merges.flatMap((merge): { path: AllowedPath; after: Bytes | null }[] =>
      merge.kind === 'same'
        ? []
        : [{ path: merge.path, after: merge.kind === 'changed' ? merge.after : (merge.marked ?? null) }],
    );
    await fx.worktree.write(writes);
    return { written: pathsOf(writes), conflicts };
  });
}
