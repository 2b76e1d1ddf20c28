// The effect that reads the working tree.
import type { Scope } from '../core/policy/scope';
import type { Inspected, TextFile } from '../core/policy/sending';
import type { Surroundings } from '../core/policy/writing';
import type { History } from './history';

export type LoadedFile = TextFile & { text: string };

/** The working tree. Paths are relative to the root unless they are called typed. */
export interface Files {
  readonly root: string;
  /** HEAD's commit when the command started; null before the first commit. */
  readonly head: string | null;
  scope(): Promise<Scope>;
  /** A path as typed where the user stands, from the root; undefined if it leaves the repository. */
  locate(typed: string): string | undefined;
  kindOf(path: string): 'file' | 'folder' | undefined;
  /** Tracked and untracked, unignored files in these folders. */
  filesIn(folders: readonly string[], wanted?: (path: string) => boolean): Promise<string[]>;
  /** The same, for typed git pathspecs. */
  filesMatching(pathspecs: readonly string[]): Promise<string[]>;
  filesHolding(pattern: string): Promise<Set<string>>;
  /** The text files that hold any of these fixed texts, in a commit or else in the working tree. */
  filesHoldingText(texts: readonly string[], where: { commit?: string; asWords?: boolean }): Promise<string[]>;
  /** Likewise, but for each of these whole words the files that hold it. */
  findWords(words: readonly string[], where: { commit?: string }): Promise<Map<string, string[]>>;
  /** What `git status` reports as modified, staged, deleted or untracked, in order, without submodules. */
  uncommitted(): Promise<string[]>;
  /** Whether each of these listed files may be sent. */
  screen(paths: readonly string[]): Promise<Inspected[]>;
  /** As `screen`, for any paths, and compared with HEAD. */
  inspect(paths: readonly string[]): Promise<Inspected<TextFile>[]>;
  /** As `inspect`, with the text; refuses more than a pile may hold. */
  load(paths: readonly string[]): Promise<Inspected<LoadedFile>[]>;
  surroundings(commit: string | null, paths: readonly string[]): Promise<Surroundings>;
}

export type Read = Files & History;
