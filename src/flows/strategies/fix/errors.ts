// Works through a list of errors one at a time: by the checker's own suggestion, or by a slow model's rewrite.
import type { PrintedDiagnostic } from '../../../core/check/result';
import { buildStatementPrompt, findStatement, withStatementFrom, type Freedom } from '../../../core/fix/statements';
import { applySuggestion } from '../../../core/fix/suggestions';
import { answerOf } from '../../../core/reply';
import type { ShownFile } from '../../../core/task/files';
import type { Candidate } from '../../../core/task/task';
import { touchedRanges } from '../../../core/text/differences';
import { splitLines } from '../../../core/text/lines';
import { showPath } from '../../../core/text/quoting';
import type { Can } from '../../../effects';
import type { FixSearch, Footing } from './state';
import type { ModelSearch } from './with-model';

export interface ListedError {
  error: PrintedDiagnostic;
  /** As it is on the footing. */
  file: ShownFile;
}

/** One try each, in this order. */
const FREEDOMS: Freedom[] = ['rest', 'other', 'all', 'all'];
const MOST_TRIES = FREEDOMS.length;

/** Lines move as other errors are mended, so an error is known by the text of its line. */
const keyOf = ({ error: { path, line, message }, file }: ListedError): string =>
  [path, splitLines(file.text)[line - 1], message].join('\0');

export class ErrorWork {
  private readonly suggested = new Set<string>();
  private readonly tries = new Map<string, number>();

  constructor(
    private readonly fx: Can<'read' | 'syntax' | 'template'>,
    private readonly search: FixSearch,
    private readonly model: ModelSearch,
    private readonly constrain: boolean,
  ) {}

  /** Gives a better footing as soon as an error is mended. */
  async mendOne(footing: Footing, errors: readonly ListedError[]): Promise<Footing | undefined> {
    const { search, model } = this;
    for (const listed of errors) {
      const next = search.isOver ? undefined : await this.trySuggestion(footing, listed);
      if (next) return next;
    }
    // Shown a list of errors, a small model says that nothing is wrong.
    const triesAt = (listed: ListedError): number => this.tries.get(keyOf(listed)) ?? 0;
    while (model.isSlow && !model.hasEnded && !search.isOver) {
      const [listed] = errors.toSorted((a, b) => triesAt(a) - triesAt(b));
      const attempt = listed ? triesAt(listed) : MOST_TRIES;
      if (!listed || attempt === MOST_TRIES) break;
      const next = await this.tryModel(footing, listed, attempt);
      // The same error on a like line starts with the try that has worked here.
      if (next) return next;
      this.tries.set(keyOf(listed), attempt + 1);
    }
    return undefined;
  }

  private async trySuggestion(footing: Footing, listed: ListedError): Promise<Footing | undefined> {
    const { error, file } = listed;
    const suggestion = applySuggestion(footing.failure.output, error, file.text);
    // A fast model can weigh what an unsafe one would change.
    if (!suggestion || this.suggested.has(keyOf(listed)) || (suggestion.isUnsafe && !this.model.isSlow)) return;
    const message = "the check's program suggested this change, and calls it unsafe";
    const next = await this.judge(footing, file, suggestion.text, {
      author: 'git-agent suggestion',
      origins: ["the check's own suggestion, with no model"],
      doubts: suggestion.isUnsafe ? [{ path: file.path, line: touchedLine(file.text, suggestion.text), message }] : [],
      skipGate: ['collateral', 'instruction'],
    });
    if (!next) this.suggested.add(keyOf(listed));
    return next;
  }

  private async tryModel(
    footing: Footing,
    { error, file }: ListedError,
    attempt: number,
  ): Promise<Footing | undefined> {
    const { fx } = this;
    const { path, text } = file;
    const found = await fx.syntax.readTree(path, text, (root) => findStatement(root, text, error));
    const statement = found ?? { range: [error.line, error.line], names: [] };
    fx.ui.note(`asking about ${showPath(path)}:${error.line}${attempt > 0 ? ` (${attempt + 1})` : ''}`);
    const freedom = this.constrain ? FREEDOMS[attempt] : undefined;
    const prompt = buildStatementPrompt(await fx.template.builtIn('statement'), file, statement, error, freedom);
    const reply = await this.model.askAlone(prompt, attempt);
    const after = reply && withStatementFrom(answerOf(reply.text), text, statement, error);
    if (!reply || after === undefined || after === text) return undefined;
    return this.judge(footing, file, after, { author: reply.model, origins: ['the model'] });
  }

  private async judge(
    footing: Footing,
    file: ShownFile,
    text: string,
    maker: Pick<Candidate, 'author' | 'origins' | 'doubts' | 'skipGate'>,
  ): Promise<Footing | undefined> {
    const view = { head: this.fx.read.head, files: [{ ...file, ranges: touchedRanges(file.text, text) }] };
    const changes = [{ path: file.path, after: { text, mode: file.mode } }];
    return this.search.advance(footing, await this.search.judge(footing, { ...maker, view, changes, caveats: [] }));
  }
}

const touchedLine = (before: string, after: string): number => touchedRanges(after, before)[0]?.[0] ?? 1;
