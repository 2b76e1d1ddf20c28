// Applies all the edits for one file, in order.
import { refusal, textsOf, type BadBlock, type Edit, type Hunk, type Numbered } from '../edit';
import type { Shown } from '../shown';
import { parseDocument, printDocument, sameLines, type Document } from '../text';
import { Draft } from './draft';
import { checkDeletion, createFile, rewriteFile } from './whole-file';

type NewText = Extract<Edit, { kind: 'whole' | 'create' }>;

export interface EditTarget {
  path: string;
  /** The shown file it starts from: itself, the file it was renamed or copied from, or none. */
  source: string | undefined;
  edits: Numbered<Edit>[];
}

export interface EditContext {
  shown: Shown;
  /** Whether the reply writes this line into some other file, as when it moves code. */
  movesLine: (line: string, from: string) => boolean;
}

export interface EditedFile {
  text: string | null;
  problems: Numbered<BadBlock>[];
}

export const NOT_SHOWN = 'the file was not shown, so it cannot be edited';
const TWO_TEXTS = 'an earlier block gives this file a different text; send one whole file, or only edits';

const linesIn = (edit: NewText): string[] => (edit.kind === 'whole' ? edit.lines : textsOf(edit.hunk.lines));

/** Takes the blocks about one file, in order. */
export class FileEditor {
  private readonly original: Document;
  private readonly isDeleted: boolean;
  private draft: Draft | undefined;
  private replacement: NewText | undefined;
  private hasHunks = false;
  private hasTwoTexts = false;

  constructor(
    private readonly target: EditTarget,
    private readonly context: EditContext,
  ) {
    const { path, source, edits } = target;
    const { shown } = context;
    this.original = source === undefined ? parseDocument('') : shown.document(source);
    this.isDeleted = edits.some((edit) => edit.kind === 'delete');
    if (source !== undefined && !this.isDeleted) this.draft = new Draft(path, this.original, shown.matcher(source));
  }

  run(): EditedFile {
    const { path, edits } = this.target;
    const problems = edits.flatMap((edit) => {
      const problem = this.take(edit) ?? (edit === edits.at(-1) ? this.draft?.doubt() : undefined);
      return problem ? [{ ...problem, path, block: edit.block }] : [];
    });
    return { text: this.draft ? printDocument(this.draft.result()) : null, problems };
  }

  private take(edit: Edit): BadBlock | undefined {
    if (edit.kind === 'delete') return this.delete(edit.hunk);
    if (edit.kind === 'whole' || edit.kind === 'create') return this.replace(edit);
    if (!this.draft) return refusal(this.isDeleted ? 'the reply both edits and deletes the file' : NOT_SHOWN);
    this.hasHunks ||= edit.kind === 'hunk';
    return edit.kind === 'hunk' ? this.draft.apply(edit.hunk) : undefined;
  }

  private delete(hunk: Hunk | undefined): BadBlock | undefined {
    const { path, source = path } = this.target;
    if (this.replacement || source !== path) return refusal('the reply both writes and deletes the file');
    return checkDeletion(hunk, path, this.context.shown);
  }

  /** Models repeat a file, or show it again after editing it. That is harmless only if the two agree. */
  private replace(edit: NewText): BadBlock | undefined {
    // Each comparison costs a pass over the file, so the first mismatch is the last.
    if (this.hasTwoTexts) return undefined;
    const earlier = this.hasHunks ? this.draft?.result().lines : this.replacement && linesIn(this.replacement);
    this.hasTwoTexts = !!earlier && !sameLines(earlier, linesIn(edit));
    if (earlier) return this.hasTwoTexts ? refusal(TWO_TEXTS) : undefined;
    const { path } = this.target;
    const result =
      edit.kind === 'create'
        ? createFile(edit.hunk, path, this.isDeleted ? parseDocument('') : this.original)
        : rewriteFile(edit, this.original, (line) => this.context.movesLine(line, edit.path));
    this.replacement = edit;
    this.draft = new Draft(path, 'kind' in result ? this.original : result);
    return 'kind' in result ? result : undefined;
  }
}
