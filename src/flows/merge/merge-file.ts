// Merges three versions of one file.
import { asBytes, asText, toWorkingForm, toStoredForm, dropDuplicateHunks } from '../../core/merge/three-way';
import {
  isRegular,
  mergedMode,
  sameBytes,
  sameEntry,
  type Bytes,
  type Entry,
  type Version,
} from '../../core/merge/tree';
import type { Can } from '../../effects';

/** A conflict as git would leave it: the file with markers, and the versions for the index's three stages. */
export interface MarkedConflict {
  file: Bytes;
  stages: [base: Version | null, ours: Version, theirs: Version];
}

export type FileMerge =
  | { kind: 'same' }
  | { kind: 'changed'; after: Version | null }
  | { kind: 'conflict'; reason: string; remedy?: string; isMarkable?: boolean; marked?: MarkedConflict };

export interface Versions {
  ours: Version | null;
  base: Entry | null;
  theirs: Entry | null;
}

export interface MergeOptions {
  /** Asks for conflict markers, and names their side in them. */
  label?: string;
  /** The path whose `merge` attribute applies. Without one, it is a plain merge of lines. */
  path?: string;
}

const SAME = { kind: 'same' } as const;

export const conflict = (reason: string, remedy?: string): FileMerge => ({ kind: 'conflict', reason, remedy });

const same = (a: Bytes | null, b: Bytes | null): boolean =>
  a && b ? a.mode === b.mode && sameBytes(a.bytes, b.bytes) : a === b;

export async function loadVersion({ read }: Can<'read'>, version: Version | null): Promise<Bytes | null> {
  if (!version || 'bytes' in version) return version;
  const [bytes = new Uint8Array()] = await read.blobs([version.oid]);
  return { mode: version.mode, bytes };
}

/** Merges the lines of a text file, and keeps our line endings. */
async function mergeText(
  { read }: Can<'read'>,
  ours: Bytes,
  base: Bytes | null,
  theirs: Bytes | null,
  { label, path }: MergeOptions,
): Promise<FileMerge> {
  const [ourText, baseText, theirText] = [
    asText(ours.bytes),
    base && asText(base.bytes),
    theirs && asText(theirs.bytes),
  ];
  const plain = toStoredForm([baseText ?? '', theirText ?? ''], ourText);
  if (!theirs || theirText === null) {
    const untouched = plain === baseText && ours.mode === base?.mode;
    return untouched ? { kind: 'changed', after: null } : conflict('has changed, and the proposal deletes it');
  }
  const mode = mergedMode(ours.mode, base?.mode ?? ours.mode, theirs.mode);
  const file = (text: string): Bytes => ({ mode, bytes: asBytes(toWorkingForm(text, plain, ourText)) });
  const result = (text: string): FileMerge =>
    text === plain && mode === ours.mode ? SAME : { kind: 'changed', after: file(text) };
  if (plain === theirText || plain === baseText) return result(theirText);
  if (baseText === theirText) return result(plain);

  const stored = { mode: ours.mode, bytes: asBytes(plain) };
  const merged = await read.merge({
    sides: [stored.bytes, base?.bytes ?? new Uint8Array(), theirs.bytes],
    label,
    path,
  });
  if (base && !merged.conflict) return result(dropDuplicateHunks(plain, asText(merged.bytes), theirText));
  // A binary merge, or a driver that gives up, leaves our version as it is.
  if (merged.conflict && sameBytes(merged.bytes, stored.bytes))
    return conflict('has changed too, and its merge attribute does not join the two versions');
  return {
    kind: 'conflict',
    reason: base ? 'has changed in the same lines' : 'exists, with other content',
    isMarkable: merged.conflict,
    marked: label && merged.conflict ? { file: file(asText(merged.bytes)), stages: [base, stored, theirs] } : undefined,
  };
}

/** A three-way merge of one file. Blobs are read only where their ids do not settle it. */
export async function mergeFile(fx: Can<'read'>, versions: Versions, options: MergeOptions = {}): Promise<FileMerge> {
  const sides = [versions.ours, versions.base, versions.theirs];
  if (sides.some((side) => side && !isRegular(side))) return conflict('is not a regular file on every side');
  if (sameEntry(versions.base, versions.theirs)) return SAME;
  if (!versions.ours || 'oid' in versions.ours) {
    if (sameEntry(versions.ours, versions.theirs)) return SAME;
    if (sameEntry(versions.ours, versions.base)) return { kind: 'changed', after: versions.theirs };
  }
  if (!versions.ours) return conflict('is not there, and the proposal changes it');
  const [ours = null, base = null, theirs = null] = await Promise.all(sides.map((side) => loadVersion(fx, side)));
  if (!ours || same(ours, theirs)) return SAME;
  if ([ours, base, theirs].every((version) => !version?.bytes.includes(0)))
    return mergeText(fx, ours, base, theirs, options);
  return same(ours, base) ? { kind: 'changed', after: theirs } : conflict('is binary');
}
