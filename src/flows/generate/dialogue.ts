// Builds each prompt of one attempt.
import { afterChanges } from '../../core/task/changes';
import { describeCheck, withoutNoise } from '../../core/check/output';
import type { Problem } from '../../core/reply';
import type { Prompt } from '../../core/model/exchange';
import type { CheckResult } from '../../core/check/result';
import { estimatePrompt } from '../../core/model/window';
import { widenParts } from '../../core/view/extent';
import { buildPrompt, replyStartHint, type Opening } from '../../core/generate/prompt';
import {
  changedTexts,
  changeFeedback,
  checkFeedback,
  formatFeedback,
  lookUpFeedback,
  replyFeedback,
  SAME_FAILURE,
} from '../../core/generate/feedback';
import { findFolds, type Fold } from '../../core/generate/folds';
import { chooseFormat, formatAfterFailure, type Format } from '../../core/generate/format';
import { fileTags, namedTag, type File, type Named } from '../../core/generate/tags';
import type { Change, ShownFile, View } from '../../core/task/files';
import type { LineRange } from '../../core/text/lines';
import type { Syntax } from '../../effects/syntax';
import type { Request } from '../task/request';

/** What a look-up found for the model. */
export interface LookedUp {
  files: ShownFile[];
  /** The rules of their folders. */
  rules: Named[];
  /** For each request that is not answered in full, what was left out and how to get it. */
  missing: string[];
}

/** The means by which a model asks to see more. */
export interface LookUp {
  /** How often it may ask. */
  rounds: number;
  /** What it is told of that. */
  offer?: string;
  /** Gives each file at most once. */
  answer(needs: readonly string[], view: View): Promise<LookedUp>;
}

/**
 * What the model has been told in one attempt. Each round only adds to the end of the last prompt, so that the model
 * reads nothing twice.
 */
export class Dialogue {
  /** Grows with each look-up. */
  view: View;
  /** The change so far, on which the next reply builds. */
  changes: readonly Change[] = [];
  /** How that change failed the check. */
  failure?: CheckResult;
  cutOffs = 0;
  lookUpsLeft: number;
  /** True when the model must work out the cause itself, as after a failed check. */
  diagnoses: boolean;
  /** The docstrings of which the model sees only the summary. */
  folds: readonly Fold[];
  private opening: Opening;
  private format: Format;
  /** Grows with each look-up. */
  private rules: readonly Named[];
  /** A function stands for a look-up, whose files' imports are read only before the next prompt. */
  private additions: (string | (() => string))[] = [];
  /** By the file's text. */
  private readonly imports = new Map<string, LineRange[] | undefined>();
  private lastCheck: string[] = [];
  private lastProblems: string[] = [];

  constructor(
    private readonly request: Request,
    lookUp?: LookUp,
    mayFold = false,
  ) {
    this.lookUpsLeft = lookUp?.rounds ?? 0;
    const { view, settings } = request;
    [this.view, this.rules] = [view, request.rules];
    this.diagnoses = request.fix !== undefined;
    // To find a fault, the model needs what the docstring promises.
    const folds = mayFold && settings.format === 'auto' && !this.diagnoses;
    this.folds = folds ? findFolds(view.files, request.instruction) : [];
    this.format = chooseFormat(settings.format, view.files, request.instruction, this.folds);
    const earlier = view.onto?.instructions ?? [];
    this.opening = {
      ...request,
      files: view.files,
      format: this.format,
      earlier,
      lookUpOffer: lookUp?.offer,
      diagnoses: this.diagnoses,
    };
  }

  get instruction(): string {
    return this.request.instruction;
  }

  get refactorer(): Request['refactorer'] {
    return this.request.refactorer;
  }

  /** The files as the next reply finds them. */
  get files(): ShownFile[] {
    return afterChanges(this.view.files, this.changes);
  }

  /** What the model has been told of faults, beside the instruction. */
  private get evidence(): string {
    return [...this.request.attachments.map(({ text }) => text), ...this.lastCheck].join('\n');
  }

  get isAtStart(): boolean {
    return this.additions.length === 0;
  }

  /** Finds the imports to show beside the parts. Call it before each prompt. */
  async readImports(syntax: Syntax): Promise<void> {
    for (const { path, text, ranges, readOnly } of this.files)
      if (ranges && !readOnly && !this.imports.has(text))
        this.imports.set(text, (await syntax.outline(path, text))?.imports);
  }

  /** Where the additions have outgrown the window, it starts again from the files as they now are. */
  prompt(window = Infinity): Prompt {
    const prompt = this.build();
    if (estimatePrompt(prompt) + (prompt.minReplyTokens ?? 0) <= window) return prompt;
    this.startAgain();
    return this.build();
  }

  /** The reply was dropped. Small texts are now asked for whole, unless `keepFormat` keeps one that the user chose. */
  reject(problems: readonly Problem[], keepFormat: boolean): void {
    const { files } = this;
    const blamed = files.filter(
      (file) => !file.readOnly && problems.some(({ path }) => (path ?? file.path) === file.path),
    );
    this.folds = [];
    this.lastProblems = [replyFeedback(problems)];
    this.additions.push(...this.lastProblems);
    const format = keepFormat && this.format !== 'short' ? this.format : formatAfterFailure(this.format, blamed);
    if (this.format === 'short' && format !== 'short') {
      // Shown the examples of both formats, a small model copies one of them.
      this.format = format;
      return this.startAgain();
    }
    this.changeFormat(format);
    this.additions.push(...replyStartHint(this.format, this.diagnoses));
  }

  /** The same question is asked again, with the docstrings in full. */
  unfold(): void {
    this.folds = [];
    this.startAgain();
  }

  /** The change was kept, and has failed the check. */
  buildOn(view: View, changes: readonly Change[], check: CheckResult): void {
    // An operation may have brought in more files.
    this.view = view;
    const [before, failure] = [this.files, describeCheck(check)];
    const isKnown = withoutNoise(this.evidence).includes(withoutNoise(failure));
    [this.changes, this.failure, this.diagnoses] = [changes, check, true];
    [this.lastCheck, this.lastProblems] = [[checkFeedback(failure)], []];
    this.additions.push(
      changeFeedback(changedTexts(before, this.files, this.format)),
      ...(isKnown && failure.length > SAME_FAILURE.length ? [SAME_FAILURE] : this.lastCheck),
      ...replyStartHint(this.format, this.diagnoses),
    );
  }

  show({ files, rules, missing }: LookedUp): void {
    const known = new Map(this.view.files.map((file) => [file.path, file]));
    for (const file of files) {
      const earlier = known.get(file.path);
      known.set(file.path, earlier ? widenParts(earlier, file) : file);
    }
    this.view = { ...this.view, files: [...known.values()] };
    this.lookUpsLeft -= 1;
    const newRules = rules.filter(({ path }) => !this.rules.some((sent) => sent.path === path));
    this.rules = [...this.rules, ...newRules];
    const shown = afterChanges(files, this.changes).filter(({ path }) => files.some((file) => file.path === path));
    const tags = (): string[] => [
      ...newRules.map((file) => namedTag('rules', file)),
      ...this.withImports(shown).flatMap(fileTags),
    ];
    const mayGoOn = this.lookUpsLeft > 0;
    this.additions.push(() => lookUpFeedback(tags(), missing, mayGoOn));
    if (chooseFormat(this.request.settings.format, this.files, this.instruction, this.folds) === 'short')
      this.changeFormat('short');
    this.additions.push(...replyStartHint(this.format, this.diagnoses));
  }

  private startAgain(): void {
    const { files, rules, format } = this;
    const lookUpOffer = this.lookUpsLeft > 0 ? this.opening.lookUpOffer : undefined;
    this.opening = { ...this.opening, files, rules, format, lookUpOffer };
    this.additions = [...this.lastCheck, ...this.lastProblems, ...replyStartHint(this.format, this.diagnoses)];
  }

  private changeFormat(format: Format): void {
    if (format !== this.format) this.additions.push(formatFeedback(this.request.templates, format, this.files));
    this.format = format;
  }

  private withImports(files: readonly File[]): File[] {
    return files.map((file) => ({ ...file, imports: this.imports.get(file.text) }));
  }

  private build(): Prompt {
    const [files, format] = [this.withImports(this.files), this.format];
    const additions = this.additions.map((addition) => (typeof addition === 'string' ? addition : addition()));
    const opening = { ...this.opening, files: this.withImports(this.opening.files) };
    const { constrain } = this.request.settings;
    const { diagnoses, folds } = this;
    const round = { files, format, additions, constrain, mayLookUp: this.lookUpsLeft > 0, diagnoses, folds };
    return { ...buildPrompt(opening, round), cutOffs: this.cutOffs };
  }
}
