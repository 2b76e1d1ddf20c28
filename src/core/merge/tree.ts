// The types of tree entries and file versions, and how they compare.
import type { AllowedPath } from '../policy/writing';
import type { Content } from '../task/files';

/** A file, symlink or submodule in a commit. */
export interface Entry {
  mode: string;
  oid: string;
}

export interface EntryChange {
  path: string;
  before: Entry | null;
  after: Entry | null;
}

export interface Range {
  base: string;
  commit: string;
}

export interface Bytes {
  mode: string;
  bytes: Uint8Array;
}

/** One version of a file: in git's store, or in memory. */
export type Version = Entry | Bytes;

/** `Content` is working-tree text, which git may convert on its way in; the others are stored as they are. */
export interface TreeChange {
  path: AllowedPath;
  after: Content | Bytes | Entry | null;
}

export const isRegular = ({ mode }: { mode: string }): boolean => mode === '100644' || mode === '100755';

export const sameEntry = (a: Entry | null, b: Entry | null): boolean => a?.oid === b?.oid && a?.mode === b?.mode;

export const sameBytes = (a: Uint8Array, b: Uint8Array): boolean => Buffer.compare(a, b) === 0;

/** The mode after a three-way merge: theirs only if they changed it. */
export const mergedMode = (ours: string, base: string, theirs: string): string => (base === theirs ? ours : theirs);
