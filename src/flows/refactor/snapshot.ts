// The repository at one moment of a refactoring, with the means to search, read and resolve in it.
import type { Codebase, FileDiff } from '../../core/evaluate/gate';
import type { FileFacts } from '../../core/names/facts';
import type { Project } from '../../core/names/project';
import { ThoroughResolver } from '../../core/refactor/resolver';
import { ParsedSource } from '../../core/refactor/source';
import type { Loader } from '../names/loader';

export class Snapshot {
  readonly project: Project;
  readonly resolver: ThoroughResolver;

  constructor(
    private readonly loader: Loader,
    readonly codebase: Codebase,
    diffs: readonly FileDiff[],
  ) {
    this.project = loader.view(diffs);
    this.resolver = new ThoroughResolver(this.project);
  }

  /** Runs a rule on each item, again after each load that it needs. So a rule must change nothing. */
  async map<T, R>(items: readonly T[], rule: (item: T) => R): Promise<R[]> {
    const results = await this.loader.settle(items, rule);
    if (items.some((item) => !results.has(item))) throw new Error('a file that name resolution needs cannot be parsed');
    return items.map((item) => results.get(item) as R);
  }

  async run<R>(rule: () => R): Promise<R> {
    return (await this.map([0], rule))[0] as R;
  }

  /** Leaves out what is missing or cannot be read. */
  async sources(paths: readonly string[]): Promise<ParsedSource[]> {
    return (await this.run(() => this.project.files(paths))).map(({ path, text }) => new ParsedSource(path, text));
  }

  async facts(path: string): Promise<FileFacts | undefined> {
    return (await this.run(() => this.project.facts([path])))[0];
  }
}
