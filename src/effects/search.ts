// The effect through which finding searches the working tree.
import type { LinguistMarks } from '../core/locate/origin';
import type { Counts, PastCommit } from '../core/locate/rank';

/** Looks through the whole working tree at once, without an index. */
export interface Search {
  /** Counts the keys of `patternFor` in the tracked and untracked, unignored text files that hold any. */
  countKeys(keys: readonly string[]): Promise<Counts>;
  /** In bytes, for those of the paths that are regular files. */
  sizes(paths: readonly string[]): Map<string, number>;
  /** HEAD's latest commits that touch only a few files. None where this clone lacks them. */
  pastCommits(): Promise<PastCommit[]>;
  linguistMarks(paths: readonly string[]): Promise<Map<string, LinguistMarks>>;
  /** The files that hold any of these words in UTF-16, which `countKeys` takes for binary. */
  filesHoldingUtf16(words: readonly string[]): Promise<string[]>;
  /** The files with a conflict in the index. */
  unmergedPaths(): Promise<string[]>;
  /** A file's text, unscreened and with invalid bytes replaced, so it is never to be sent. Empty if it cannot be read. */
  peek(path: string): string;
}
