import { isRegular, mergedMode, sameBytes, sameEntry, type Bytes, type Entry, type EntryChange } from '../core/tree';
import type { Can } from '../effects';

export type Merge<T> =
  | { kind: 'same' }
  | { kind: 'changed'; after: T | null }
  /** `marked` is there where conflict markers can show it. */
  | { kind: 'conflict'; reason: string; marked?: Bytes };

export interface Versions {
  ours: Bytes | null;
  base: Bytes | null;
  theirs: Bytes | null;
}

const same = (a: Bytes | null, b: Bytes | null): boolean =>
  a && b ? a.mode === b.mode && sameBytes(a.bytes, b.bytes) : a === b;

export const NOT_A_FILE = { kind: 'conflict', reason: 'is not a regular file on every side' } as const;

/** A three-way merge of one file. */
export async function mergeVersions(
  { read }: Can<'read'>,
  { ours, base, theirs }: Versions,
  label: string,
): Promise<Merge<Bytes>> {
  if (same(ours, theirs)) return { kind: 'same' };
  if (same(ours, base)) return { kind: 'changed', after: theirs };
  if (!theirs) return { kind: 'conflict', reason: 'has changed, and the proposal deletes it' };
  if (!ours) return { kind: 'conflict', reason: 'is not there, and the proposal changes it' };
  if ([ours, base, theirs].some((version) => version?.bytes.includes(0)))
    return { kind: 'conflict', reason: 'is binary' };
  const { bytes, conflict } = await read.merge(ours.bytes, base?.bytes ?? new Uint8Array(), theirs.bytes, label);
  const after = { bytes, mode: mergedMode(ours.mode, base?.mode ?? ours.mode, theirs.mode) };
  if (conflict)
    return {
      kind: 'conflict',
      reason: base ? 'has changed in the same lines' : 'exists, with other content',
      marked: after,
    };
  if (!base && !sameBytes(ours.bytes, theirs.bytes)) return { kind: 'conflict', reason: 'exists, with other content' };
  return same(after, ours) ? { kind: 'same' } : { kind: 'changed', after };
}

/** As `mergeVersions`, for a committed change. Blobs are read only where their ids do not settle it. */
export async function mergeEntry(
  fx: Can<'read'>,
  ours: Entry | Bytes | null,
  { before, after }: EntryChange,
): Promise<Merge<Entry | Bytes>> {
  if ([ours, before, after].some((side) => side && !isRegular(side))) return NOT_A_FILE;
  if (!ours || 'oid' in ours) {
    if (sameEntry(ours, after)) return { kind: 'same' };
    if (sameEntry(ours, before)) return { kind: 'changed', after };
  }
  const sides = [ours, before, after];
  const blobs = await fx.read.blobs(sides.flatMap((side) => (side && 'oid' in side ? side.oid : [])));
  const [mine = null, base = null, theirs = null] = sides.map((side) =>
    side && 'oid' in side ? { mode: side.mode, bytes: blobs.shift() ?? new Uint8Array() } : side,
  );
  return mergeVersions(fx, { ours: mine, base, theirs }, 'proposal');
}
