// A commit's tree in memory, into which changesets are merged one after another.
import { pathsOf } from '../../core/task/changes';
import type { Changeset } from '../../core/merge/file-history';
import { lineage } from '../../core/text/paths';
import { clashKey } from '../../core/policy/names';
import { allowRecorded } from '../../core/policy/writing';
import type { Entry, Version } from '../../core/merge/tree';
import type { Can } from '../../effects';
import { mergeInto, type PathConflict, type Destination, type MergeResult } from './merge';

const FOLDER = '040000';

type Lookup = (paths: readonly string[]) => Promise<ReadonlyMap<string, Entry>>;

/** A commit's files in memory, with the changes that were pushed on top, and who made each. */
export class MergedTree implements Destination {
  private readonly files = new Map<string, Version | null>();
  private readonly created = new Map<string, { place: string; isFile: boolean; by: string }>();
  private readonly authors = new Map<string, string>();
  private readonly pushedRenames: (readonly [from: string, to: string])[] = [];
  private readonly committedRenames = new Map<string, Promise<ReadonlyMap<string, string>>>();

  /** `lookup` can put the index in the place of the commit's own files. */
  constructor(
    private readonly fx: Can<'read'>,
    private readonly commit: string | null,
    private readonly lookup: Lookup = (paths) => fx.read.entries(commit, paths),
  ) {}

  /** Looks at the files of many changesets at once, which saves a git process for each of them. */
  async prepare(changes: readonly { path: string }[]): Promise<void> {
    await this.look(pathsOf(allowRecorded(changes)));
  }

  async look(paths: readonly string[]): Promise<(Version | null)[]> {
    const unknown = [...new Set(paths.flatMap(lineage))].filter((place) => !this.files.has(place));
    const entries = unknown.length > 0 ? await this.lookup(unknown) : undefined;
    for (const place of unknown) this.files.set(place, entries?.get(place) ?? null);
    return paths.map((path) => this.files.get(path) ?? null);
  }

  async renamedSince(base: string): Promise<ReadonlyMap<string, string>> {
    const { commit, committedRenames } = this;
    if (commit && !committedRenames.has(base)) committedRenames.set(base, this.fx.read.renames({ base, commit }));
    const renames = new Map(await committedRenames.get(base));
    const oldPaths = new Map(Array.from(renames, ([from, to]) => [to, from]));
    for (const [from, to] of this.pushedRenames) {
      const first = oldPaths.get(from) ?? from;
      renames.set(first, to).set(from, to);
      oldPaths.set(to, first);
    }
    return renames;
  }

  authorOf(path: string): string {
    return this.authors.get(path) ?? 'HEAD';
  }

  /** Who holds a name that a new file at `path` needs. fast-import would replace it without a word. */
  private blocker(path: string, deleted: ReadonlySet<string>): string | undefined {
    for (const place of lineage(path).filter((name) => !deleted.has(name))) {
      const [existing, added] = [this.files.get(place), this.created.get(clashKey(place))];
      if (added && (added.place !== place || added.isFile !== (place === path))) return added.by;
      if (place !== path && existing && existing.mode !== FOLDER) return this.authorOf(place);
    }
    return undefined;
  }

  /** Merges a changeset without keeping it. Each conflict says whose change it is against. */
  async merge(changeset: Changeset): Promise<MergeResult & { conflicts: (PathConflict & { against: string })[] }> {
    const result = await mergeInto(this.fx, this, changeset);
    const deleted = new Set(pathsOf(result.changes.filter(({ after }) => !after)));
    const clashes = result.changes.flatMap(({ path, before }) => {
      const against = before ? undefined : this.blocker(path, deleted);
      return against ? { path, reason: 'clashes with another file or folder', against } : [];
    });
    const conflicts = result.conflicts.map((conflict) => ({ ...conflict, against: this.authorOf(conflict.path) }));
    return { ...result, conflicts: [...conflicts, ...clashes] };
  }

  push({ changes, renames }: MergeResult, by: string): void {
    for (const { path, after } of changes) {
      if (!after) this.created.delete(clashKey(path));
      else for (const place of lineage(path)) this.created.set(clashKey(place), { place, isFile: place === path, by });
      this.files.set(path, after);
      this.authors.set(path, by);
    }
    for (const rename of renames) this.pushedRenames.push(rename);
  }
}
