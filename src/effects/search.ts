import type { Counts, PastCommit } from '../core/locate/rank';

/** Looks through the whole working tree at once, without an index. */
export interface Search {
  /** Counts the keys of `patternFor` in the tracked and untracked, unignored text files that hold any. */
  countKeys(keys: readonly string[]): Promise<Counts>;
  /** In bytes, for those of the paths that are regular files. */
  sizes(paths: readonly string[]): Map<string, number>;
  /** HEAD's latest commits that touch only a few files. None where this clone lacks them. */
  pastCommits(): Promise<PastCommit[]>;
  /** Those of the paths that .gitattributes marks as generated. */
  markedGenerated(paths: readonly string[]): Promise<Set<string>>;
}
