// Puts changes into the checkout, and undoes them and whatever a command did, with no git commit and no new copy.
import { lstatSync, lutimesSync, mkdirSync, readFileSync, writeFileSync, type Stats } from 'node:fs';
import { dirname, join } from 'node:path';
import { AgentError } from '../../core/errors';
import type { Bytes } from '../../core/merge/tree';
import { spellingFault } from '../../core/policy/names';
import { lineage } from '../../core/text/paths';
import { showPath } from '../../core/text/quoting';
import type { CheckedChange } from '../../effects/verify';
import { modeOf, readWithoutFollowing, statAt } from '../disk';
import type { Repository } from '../git/repository';
import { anyExit, joinNul, splitNul } from '../git/run';
import { removeTree } from '../temporary';
import { entriesOf } from './copy';
import { isCacheFolder, type Replica } from './replica';

/** A file system that records reads at all does so for a file whose last read is older than its last write. */
const NEVER_READ = 1;

const stampOf = (stats: Stats | undefined): string =>
  stats?.isDirectory() ? 'folder' : `${stats?.ino} ${stats?.size} ${stats?.mtimeMs} ${stats?.ctimeMs}`;

export class Tree {
  private readonly root: string;
  private readonly stamps = new Map<string, string>();
  /** What the present changes replaced. */
  private readonly replaced = new Map<string, Bytes | null>();
  private readonly lastSeconds = new Map<string, number>();
  /** What the set-up made or altered. */
  private madeBySetUp = new Set<string>();
  private readonly recordsReads: boolean;

  constructor(
    private readonly repo: Repository,
    private readonly replica: Replica,
  ) {
    this.root = replica.root;
    for (const path of replica.sources.keys()) this.stamp(path);
    const sample = `${this.root}.sample`;
    writeFileSync(sample, 'x');
    lutimesSync(sample, NEVER_READ, new Date());
    readFileSync(sample);
    this.recordsReads = lstatSync(sample).atimeMs > NEVER_READ * 1000;
  }

  /** A command may have left a link in the place of a file or folder, and we are outside its sandbox. */
  read(path: string): Bytes | null {
    const stats = this.obstacleOn(path) ? undefined : statAt(join(this.root, path));
    return stats?.isFile() ? { mode: modeOf(stats), bytes: readWithoutFollowing(join(this.root, path)) } : null;
  }

  isFile(path: string): boolean {
    return statAt(join(this.root, path))?.isFile() ?? false;
  }

  apply(changes: readonly CheckedChange[]): void {
    for (const { path, after } of changes.toSorted((a, b) => Number(!!a.after) - Number(!!b.after))) {
      const fault = spellingFault(path) ?? (this.obstacleOn(path) && 'is beneath a file or a symlink');
      if (fault) throw new AgentError('conflict', `${showPath(path)} ${fault}, so the change cannot be checked`);
      if (!this.replaced.has(path)) this.replaced.set(path, this.read(path));
      this.write(path, after && 'text' in after ? { mode: after.mode, bytes: Buffer.from(after.text) } : after);
    }
  }

  /** Those of the files that nothing has opened since they were applied. */
  unread(paths: readonly string[]): string[] | undefined {
    const isUnread = (path: string): boolean => statAt(join(this.root, path))?.atimeMs === NEVER_READ * 1000;
    return this.recordsReads ? paths.filter(isUnread) : undefined;
  }

  /** From now on, `restore` keeps all that differs at this moment, but for the changes. */
  keepSetUp(): void {
    const { added, altered } = this.differences();
    const applied = new Set([...this.replaced.keys()].flatMap(lineage));
    this.madeBySetUp = new Set([...added, ...altered].filter((path) => !applied.has(path)));
  }

  /** Undoes the set-up. Call `restore` next. */
  dropSetUp(): void {
    for (const path of this.madeBySetUp) if (!this.replica.sources.has(path)) this.write(path, null);
    this.madeBySetUp.clear();
  }

  /** Brings back the files as they were copied. Ignored files stay, since build caches are among them. */
  async restore(): Promise<void> {
    const { sources, ignored, copier } = this.replica;
    for (const [path, before] of [...this.replaced].reverse()) {
      this.write(path, before);
      if (before) this.stamp(path);
    }
    this.replaced.clear();
    const { added, altered } = this.differences();
    for (const path of await this.ignoredAmong(added)) ignored.add(path);
    for (const path of added) if (!ignored.has(path)) removeTree(join(this.root, path));
    for (const path of altered) {
      const [source, file] = [sources.get(path), join(this.root, path)];
      removeTree(file);
      if (source?.isFolder) mkdirSync(file);
      else if (source) copier.file(source.from, file);
      if (statAt(file)) this.touch(path);
      this.stamp(path);
    }
  }

  /** A folder comes before what it holds. */
  private differences(): { added: string[]; altered: string[] } {
    const { sources, ignored } = this.replica;
    const [added, altered, folders, gone] = [[] as string[], [] as string[], [''], new Set<string>()];
    for (const [path, { isFolder }] of sources) {
      const parent = path.slice(0, path.lastIndexOf('/') + 1);
      const isSame = !gone.has(parent) && stampOf(statAt(`${this.root}/${path}`)) === this.stamps.get(path);
      const isKept = this.madeBySetUp.has(path);
      if (!isSame && !isKept) altered.push(path);
      if (isFolder && isSame) folders.push(`${path}/`);
      else if (isFolder) gone.add(`${path}/`);
    }
    for (const folder of folders)
      for (const { name } of entriesOf(join(this.root, folder))) {
        const path = folder + name;
        if (!sources.has(path) && !ignored.has(path) && !this.madeBySetUp.has(path)) added.push(path);
      }
    return { added, altered };
  }

  /** Asks the user's repository, never the checkout's, whose config a command may have written. */
  private async ignoredAmong(added: readonly string[]): Promise<string[]> {
    const paths = added.filter((path) => !/(^|\/)\.git(\/|$)/.test(path));
    const caches = paths.filter((path) => path.endsWith('__pycache__') || isCacheFolder(join(this.root, path)));
    const rest = paths.filter((path) => !caches.includes(path));
    if (rest.length === 0) return caches;
    const input = joinNul(rest.map((path) => `./${path}${statAt(join(this.root, path))?.isDirectory() ? '/' : ''}`));
    const { text } = await this.repo.git(['check-ignore', '--no-index', '-z', '--stdin'], { ...anyExit, input });
    return [...caches, ...splitNul(text).map((path) => path.replace(/^\.\/|\/$/g, ''))];
  }

  private obstacleOn(path: string): boolean {
    const folders = lineage(path).slice(0, -1);
    return folders.some((folder) => statAt(join(this.root, folder))?.isDirectory() === false);
  }

  private write(path: string, content: Bytes | null): void {
    if (this.obstacleOn(path)) return;
    const file = join(this.root, path);
    this.noteSecond(path);
    removeTree(file);
    if (!content) return;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content.bytes, { flag: 'wx', mode: content.mode === '100755' ? 0o777 : 0o666 });
    this.touch(path);
  }

  private noteSecond(path: string): void {
    const second = Math.floor((statAt(join(this.root, path))?.mtimeMs ?? 0) / 1000);
    this.lastSeconds.set(path, Math.max(second, this.lastSeconds.get(path) ?? 0));
  }

  /** Caches such as Python's .pyc know a file by its size and whole second, so each version gets a later second. */
  private touch(path: string): void {
    const time = Math.max(Date.now() / 1000, (this.lastSeconds.get(path) ?? 0) + 1);
    lutimesSync(join(this.root, path), NEVER_READ, time);
    this.noteSecond(path);
  }

  private stamp(path: string): void {
    this.stamps.set(path, stampOf(statAt(join(this.root, path))));
  }
}
