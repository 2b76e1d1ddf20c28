// Merges a changeset into a commit, the index or the working files, in memory and across renames.
import { fileHistoriesThrough, mayRename, movesOf, type Changeset, type Move } from '../../core/merge/file-history';
import { byPath } from '../../core/text/paths';
import { allowRecorded, type AllowedPath } from '../../core/policy/writing';
import { showPath } from '../../core/text/quoting';
import { sameBytes, sameEntry, type Entry, type EntryChange, type Range, type Version } from '../../core/merge/tree';
import type { Can } from '../../effects';
import type { WriteObstacle } from '../../effects/worktree';
import { conflict, mergeFile, type FileMerge, type MarkedConflict } from './merge-file';

type Fx = Can<'read'>;

export type DestinationFile = (Version & { untracked?: boolean }) | WriteObstacle | null;

/** What a change is merged into: a commit, the index or the working files. */
export interface Destination {
  look(paths: readonly AllowedPath[]): Promise<DestinationFile[]>;
  /** The renames that it has seen since that commit: new paths by old path. */
  renamedSince(base: string): Promise<ReadonlyMap<string, string>>;
}

export interface PathConflict {
  path: AllowedPath;
  reason: string;
  /** The way past it, where that is not the usual one. */
  remedy?: string;
  /** Whether conflict markers can show it. */
  isMarkable?: boolean;
  marked?: MarkedConflict;
}

export interface MergedFile {
  path: AllowedPath;
  /** What the destination holds now. */
  before: Version | null;
  after: Version | null;
}

export interface MergeResult {
  changes: MergedFile[];
  conflicts: PathConflict[];
  /** The renames among the changes. */
  renames: Map<string, string>;
}

/** The changeset of a range, from what each of its commits changes. */
export async function changesetOf(
  { read }: Fx,
  range: Range,
  steps: readonly (readonly EntryChange[])[],
): Promise<Changeset> {
  const files = fileHistoriesThrough(steps);
  return { base: range.base, files, renames: mayRename(files) ? await read.renames(range) : new Map() };
}

const versionOf = (found: DestinationFile | undefined): Version | null =>
  !found || 'obstacle' in found ? null : found;

/** Where the user has taken an earlier step of a follow-up, the merge starts from that step. */
async function chooseMergeBase(
  fx: Fx,
  { before, origin, intermediateVersions }: Move,
  ours: Version | null,
): Promise<Entry | null> {
  for (const step of intermediateVersions.filter((version) => !sameEntry(version, origin))) {
    if ((await mergeFile(fx, { ours, base: origin, theirs: step })).kind === 'same') return step;
  }
  return before;
}

async function mergeFound(fx: Fx, move: Move, ours: DestinationFile, label: string | undefined): Promise<FileMerge> {
  if (ours && 'obstacle' in ours) return conflict(ours.obstacle, ours.remedy);
  const base = await chooseMergeBase(fx, move, ours);
  const merge = await mergeFile(fx, { ours, base, theirs: move.after }, { label, path: move.path });
  const overUntracked = !base && ours?.untracked && merge.kind !== 'same';
  return overUntracked ? conflict('is an untracked file here, and the proposal creates it') : merge;
}

const identical = (a: Version, b: Version): boolean =>
  'oid' in a ? 'oid' in b && sameEntry(a, b) : 'bytes' in b && a.mode === b.mode && sameBytes(a.bytes, b.bytes);

type PathMerge = FileMerge & { path: string };

/** Merges one file, following a rename on either side. `movedTo` is where the destination has it now. */
async function mergeMove(
  fx: Fx,
  move: Move,
  at: (path: string) => DestinationFile,
  movedTo: string | undefined,
  label: string | undefined,
): Promise<PathMerge[]> {
  const { from, path, after } = move;
  if (movedTo !== undefined) {
    if (after && from === path) return [{ path: movedTo, ...(await mergeFound(fx, move, at(movedTo), label)) }];
    const action = after ? `renames it to ${showPath(path)}` : 'deletes it';
    return [{ path: from, ...conflict(`has been renamed to ${showPath(movedTo)}, and the proposal ${action}`) }];
  }
  const [source, taken] = [at(from), at(path)];
  if (from === path || (!source && taken)) return [{ path, ...(await mergeFound(fx, move, taken, label)) }];
  if (!source) return [{ path: from, ...conflict('is not there, and the proposal renames it') }];
  if (taken && 'obstacle' in taken) return [{ path, ...conflict(taken.obstacle, taken.remedy) }];

  const merge = await mergeFound(fx, move, source, label);
  const gone: PathMerge = { path: from, kind: 'changed', after: null };
  if (merge.kind === 'conflict')
    return merge.marked && !taken
      ? [{ path, ...merge }, gone]
      : [{ path: from, ...merge, marked: undefined, isMarkable: merge.isMarkable && !taken }];
  const moved = merge.kind === 'same' ? versionOf(source) : merge.after;
  if (!taken) return [{ path, kind: 'changed', after: moved }, gone];
  // Half of the rename is there already, as after an interrupted take.
  return moved && identical(moved, taken) ? [gone] : [{ path, ...conflict('exists, with other content') }];
}

/** Merges a changeset in memory, and changes nothing. A `label` asks for conflict markers. */
export async function mergeInto(
  fx: Fx,
  destination: Destination,
  changeset: Changeset,
  label?: string,
): Promise<MergeResult> {
  const found = new Map<string, DestinationFile>();
  const at = (path: string): DestinationFile => found.get(path) ?? null;
  async function look(wanted: readonly { path: string }[]): Promise<void> {
    const paths = allowRecorded(wanted).map(({ path }) => path);
    const files = await destination.look(paths);
    paths.forEach((path, index) => found.set(path, files[index] ?? null));
  }

  await look(changeset.files);
  const moves = movesOf(changeset);
  const missing = moves.filter(({ before, from, path }) => before && !at(from) && !at(path));
  const movedTo = new Map<string, string>();
  if (missing.length > 0) {
    const renamed = await destination.renamedSince(changeset.base);
    for (const { from } of missing) {
      const path = renamed.get(from);
      if (path !== undefined && !found.has(path)) movedTo.set(from, path);
    }
    await look(Array.from(movedTo.values(), (path) => ({ path })));
  }

  // All at once, so that their blobs are read and their lines merged in batches.
  const merged = await Promise.all(moves.map((move) => mergeMove(fx, move, at, movedTo.get(move.from), label)));
  const outcomes = allowRecorded(merged.flat().sort((a, b) => byPath(a.path, b.path)));
  return {
    changes: outcomes.flatMap((outcome) =>
      outcome.kind === 'changed'
        ? { path: outcome.path, before: versionOf(at(outcome.path)), after: outcome.after }
        : [],
    ),
    conflicts: outcomes.flatMap((outcome) => (outcome.kind === 'conflict' ? outcome : [])),
    renames: new Map(moves.flatMap(({ from, path }) => (from !== path && at(from) ? [[from, path]] : []))),
  };
}
