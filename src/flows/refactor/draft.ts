// An overlay while one refactoring adds to it.
import { AgentError } from '../../core/errors';
import type { FileDiff, GateAnnotation } from '../../core/evaluate/gate';
import type { FileMove } from '../../core/lsp/positions';
import { familyOf } from '../../core/names/dialects';
import { policyError, type Refusal, type Scope } from '../../core/policy/scope';
import { UNSENDABLE } from '../../core/policy/sending';
import type { Overlay } from '../../core/refactor/refactoring';
import { closeGaps, type TextEdit, type ParsedSource } from '../../core/refactor/source';
import { filesByPath, pathsOf } from '../../core/task/changes';
import { byPath } from '../../core/text/paths';
import { showPath } from '../../core/text/quoting';
import { followDown } from '../../core/view/follow';
import type { Can } from '../../effects';
import type { Read } from '../../effects/read';
import { codebaseWith } from '../evaluate/codebase';
import { Loader } from '../names/loader';
import { Snapshot } from './snapshot';

export const REFACTOR_NEEDS = ['read', 'search', 'syntax', 'languages'] as const;

export type RefactorFx = Can<(typeof REFACTOR_NEEDS)[number]>;

const MOST_DOUBTS = 20;

type Doubt = GateAnnotation & { source?: ParsedSource };

export const loadBeneath = (read: Read, { commit }: Overlay, paths: readonly string[]): ReturnType<Read['load']> =>
  commit ? read.loadFrom(commit, paths) : read.load(paths);

/** No model chooses what is written, so only the protected places are closed, unless agent.dir names them. */
export const unboundScope = (scope: Scope): Scope => ({
  ...scope,
  dirs: ['.', ...scope.dirs.filter((dir) => dir !== '.')],
  masks: [],
  fitsMask: () => true,
});

export class RefactorDraft {
  /** The repository as it was when the refactoring began. */
  readonly start: Snapshot;
  private readonly loader: Loader;
  private readonly diffs: Map<string, FileDiff>;
  private readonly moves: FileMove[] = [];
  private readonly doubts: Doubt[] = [];
  private readonly unreadable: Refusal[] = [];
  private latest: Snapshot | undefined;

  constructor(
    readonly fx: RefactorFx,
    readonly overlay: Overlay,
  ) {
    this.loader = new Loader(fx.syntax, codebaseWith(fx, [], overlay.commit));
    this.diffs = filesByPath(overlay.diffs);
    this.start = this.now;
  }

  get now(): Snapshot {
    const diffs = [...this.diffs.values()];
    return (this.latest ??= new Snapshot(this.loader, codebaseWith(this.fx, diffs, this.overlay.commit), diffs));
  }

  /** Throws for a file that is missing or cannot be read. */
  async open(path: string): Promise<ParsedSource> {
    const [source] = await this.now.sources([path]);
    if (source) return source;
    const [file] = this.diffs.has(path) ? [] : await loadBeneath(this.fx.read, this.overlay, [path]);
    const fault = file?.fault ?? 'missing';
    throw new AgentError(
      fault === 'missing' || fault === 'folder' ? 'usage' : 'policy',
      `${showPath(path)} ${UNSENDABLE[fault]}`,
    );
  }

  /** The files that hold a word. Each one that cannot be read is a doubt. */
  async findHolders(word: string, isWanted: (path: string) => boolean = () => true): Promise<ParsedSource[]> {
    const [found, utf16] = await Promise.all([
      this.start.codebase.filesHolding([word], true),
      this.fx.search.filesHoldingUtf16([word]),
    ]);
    const paths = [...new Set([...found, ...utf16])].filter(isWanted).sort(byPath);
    const sources = await this.start.sources(paths);
    const readable = new Set(pathsOf(sources));
    const others = paths.filter((path) => !readable.has(path) && !this.diffs.has(path));
    for (const { path, fault } of others.length > 0 ? await loadBeneath(this.fx.read, this.overlay, others) : []) {
      if (!fault || fault === 'missing') continue;
      const reason = `holds ${word}, but ${UNSENDABLE[fault]}`;
      this.unreadable.push({ path, reason, hint: 'save it as plain UTF-8 text, and try again' });
      this.doubt({ path, line: 1 }, `this file ${reason}, so it was not searched`);
    }
    return sources;
  }

  /** Throws if a holder that could not be read is in the language of `home`, and so may need a change. */
  requireReadable(home?: string): void {
    const needed = this.unreadable.filter(({ path }) => familyOf(path) && familyOf(path) === familyOf(home ?? path));
    if (needed.length > 0) throw policyError(needed);
  }

  /** Without a text, it deletes the file. */
  async write(path: string, after: string | undefined): Promise<void> {
    const before = this.diffs.has(path) ? this.diffs.get(path)?.before : (await this.start.sources([path]))[0]?.stored;
    this.diffs.set(path, { path, before, after });
    this.latest = undefined;
  }

  async edit(source: ParsedSource, edits: readonly TextEdit[]): Promise<void> {
    if (edits.length > 0) await this.write(source.path, source.apply(closeGaps(source, edits)));
  }

  async move(from: string, to: string): Promise<void> {
    if ((await this.now.sources([to])).length > 0) throw new AgentError('usage', `${showPath(to)} already exists`);
    await this.write(to, (await this.open(from)).stored);
    await this.write(from, undefined);
    this.moves.push({ from, to });
  }

  /** The line is one of `source`, or else of the file as it was when the refactoring began. */
  doubt({ path, line, source }: Omit<Doubt, 'message'>, message: string): void {
    if (!this.doubts.some((one) => one.path === path && one.message === message))
      this.doubts.push({ path, line, message, source });
  }

  async finish(): Promise<Overlay> {
    const { commit, moves = [], doubts = [] } = this.overlay;
    const [first, ...rest] = this.doubts.slice(MOST_DOUBTS);
    const summary = first
      ? [
          {
            ...first,
            message:
              rest.length > 0 ? `${first.message}; and ${rest.length} more doubts in other files` : first.message,
          },
        ]
      : [];
    const followed: GateAnnotation[] = [];
    const all: Doubt[] = [...doubts, ...this.doubts.slice(0, MOST_DOUBTS), ...summary];
    for (const { source, ...doubt } of all) {
      const path = this.moves.find(({ from }) => from === doubt.path)?.to ?? doubt.path;
      const [[old], fresh] = [source ? [source] : await this.start.sources([doubt.path]), this.diffs.get(path)?.after];
      const [line = doubt.line] = (old && fresh && followDown(old.stored, fresh, [doubt.line, doubt.line])) || [];
      followed.push({ ...doubt, path, line });
    }
    const diffs = [...this.diffs.values()].filter(({ before, after }) => before !== after);
    return {
      commit,
      diffs: diffs.sort((a, b) => byPath(a.path, b.path)),
      moves: [...moves, ...this.moves],
      doubts: followed,
    };
  }
}
