// Loads what name resolution asks for, in batches and within a budget.
import type { Codebase, FileDiff, SourceFile } from '../../core/evaluate/gate';
import { readFacts } from '../../core/names/dialects';
import type { FileFacts } from '../../core/names/facts';
import { PENDING, type Project } from '../../core/names/project';
import { wordPattern } from '../../core/names/words';
import { looksSecret } from '../../core/policy/sending';
import { baseName, folderOf } from '../../core/text/paths';
import type { Syntax } from '../../effects/syntax';

export interface Budget {
  /** Characters to parse, and searches of the repository. */
  characters: number;
  searches: number;
}

function groupPaths(paths: Iterable<string>, keyOf: (path: string) => string): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const path of paths) {
    const key = keyOf(path);
    if (!groups.get(key)?.push(path)) groups.set(key, [path]);
  }
  return groups;
}

export class Loader {
  private listing: string[] | undefined;
  /** Null for a file that cannot be read. */
  private readonly files = new Map<string, SourceFile | null>();
  private readonly parsed = new Map<SourceFile, FileFacts | undefined>();
  private readonly free = new Set<SourceFile>();
  private readonly holders = new Map<string, string[]>();
  private readonly wanted = {
    listing: false,
    files: new Set<string>(),
    facts: new Set<SourceFile>(),
    words: new Set<string>(),
  };

  constructor(
    private readonly syntax: Syntax,
    private readonly codebase: Codebase,
    private readonly budget: Budget = { characters: Infinity, searches: Infinity },
  ) {}

  /** The codebase, with the files of `diffs` as they are on one side of the change. Their parsing is not budgeted. */
  view(diffs: readonly FileDiff[] = [], side: 'before' | 'after' = 'after'): Project {
    const overlay = new Map<string, SourceFile | null>();
    for (const { path, [side]: text } of diffs)
      overlay.set(path, text === undefined ? null : { path, text, sendable: !looksSecret(path, text) });
    const own = [...overlay.values()].filter((file) => file !== null);
    for (const file of own) this.free.add(file);
    const withOwn = (paths: readonly string[], some: readonly SourceFile[]): string[] => [
      ...paths.filter((path) => !overlay.has(path)),
      ...some.map(({ path }) => path),
    ];
    let index:
      | { paths: Set<string>; byName: Map<string, string[]>; byFolder: Map<string, string[]>; folders: string[] }
      | undefined;
    const listed = (): NonNullable<typeof index> => {
      if (index) return index;
      this.wanted.listing = !this.listing;
      if (!this.listing) throw PENDING;
      const paths = new Set(withOwn(this.listing, own));
      const byFolder = groupPaths(paths, folderOf);
      return (index = { paths, byName: groupPaths(paths, baseName), byFolder, folders: [...byFolder.keys()] });
    };
    const files = (paths: readonly string[]): SourceFile[] => {
      this.require(
        paths.filter((path) => !overlay.has(path) && !this.files.has(path)),
        this.wanted.files,
      );
      return paths.flatMap((path) => (overlay.has(path) ? overlay : this.files).get(path) ?? []);
    };
    return {
      paths: () => listed().paths,
      named: (name) => listed().byName.get(name) ?? [],
      inFolder: (folder) => listed().byFolder.get(folder) ?? [],
      folders: () => listed().folders,
      files,
      facts: (paths) => {
        const loaded = files(paths);
        this.require(
          loaded.filter((file) => !this.parsed.has(file)),
          this.wanted.facts,
        );
        return loaded.flatMap((file) => this.parsed.get(file) ?? []);
      },
      holders: (word) => {
        this.require(this.holders.has(word) ? [] : [word], this.wanted.words);
        const pattern = wordPattern(word);
        return withOwn(
          this.holders.get(word) ?? [],
          own.filter(({ text }) => pattern.test(text)),
        );
      },
    };
  }

  loadedFiles(): SourceFile[] {
    return [...this.files.values()].filter((file) => file !== null);
  }

  private require<T>(lacking: readonly T[], wanted: Set<T>): void {
    for (const item of lacking) wanted.add(item);
    if (lacking.length > 0) throw PENDING;
  }

  /** Runs `rule` on each item, loading what it needs. The map lacks the items for which the budget did not last. */
  async settle<T, R>(items: readonly T[], rule: (item: T) => R): Promise<Map<T, R>> {
    const results = new Map<T, R>();
    const isPending = (item: T): boolean => {
      try {
        results.set(item, rule(item));
        return false;
      } catch (error) {
        if (error !== PENDING) throw error;
        return true;
      }
    };
    let pending = items.filter(isPending);
    while (pending.length > 0 && (await this.loadWanted())) pending = pending.filter(isPending);
    return results;
  }

  /** A search waits until nothing else is wanted, so that it has all the words. False if nothing more can be loaded. */
  private async loadWanted(): Promise<boolean> {
    const { wanted, budget, codebase } = this;
    const sizeOf = (): number => this.files.size + this.parsed.size + this.holders.size + (this.listing ? 1 : 0);
    const known = sizeOf();
    const paths = [...wanted.files];
    const [listing, loaded] = await Promise.all([
      wanted.listing ? codebase.paths() : this.listing,
      codebase.load(paths),
    ]);
    this.listing = listing;
    for (const path of paths) this.files.set(path, null);
    for (const file of loaded) this.files.set(file.path, file);
    for (const file of wanted.facts) {
      const cost = this.free.has(file) ? 0 : file.text.length;
      if (cost > budget.characters) continue;
      budget.characters -= cost;
      this.parsed.set(
        file,
        await this.syntax.readTree(file.path, file.text, (root, language) => readFacts(file.path, root, language)),
      );
    }
    if (sizeOf() === known && wanted.words.size > 0 && budget.searches-- > 0)
      for (const [word, holders] of await codebase.findWords([...wanted.words])) this.holders.set(word, holders);
    for (const set of [wanted.files, wanted.facts, wanted.words]) set.clear();
    return sizeOf() > known;
  }
}
