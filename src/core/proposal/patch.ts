import { structuredPatch, type StructuredPatchHunk } from 'diff';
import { filesByPath } from '../task/changes';
import { splitLines } from '../text/lines';
import { CONTROL } from '../text/paths';
import { cQuote } from '../text/quoting';
import type { Change, Content } from '../task/files';
import { asLines } from '../text/wording';

// The shortest diff costs time in the square of its length; past this a file is replaced whole.
const MAX_EDIT_LENGTH = 3000;

const marked = (mark: string, lines: string[]): string[] =>
  lines.flatMap((line) =>
    line.endsWith('\n') ? mark + line.slice(0, -1) : [mark + line, '\\ No newline at end of file'],
  );

function hunksOf(before: string, after: string): StructuredPatchHunk[] {
  const patch = structuredPatch('', '', before, after, '', '', { context: 3, maxEditLength: MAX_EDIT_LENGTH });
  if (patch) return patch.hunks;
  const [removed, added] = [splitLines(before), splitLines(after)];
  const lines = [...marked('-', removed), ...marked('+', added)];
  return [{ oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines }];
}

const range = (start: number, count: number): string => `${count === 0 ? start - 1 : start},${count}`;

function modeLines(before?: Content, after?: Content): string[] {
  if (!before) return after ? [`new file mode ${after.mode}`] : [];
  if (!after) return [`deleted file mode ${before.mode}`];
  return before.mode === after.mode ? [] : [`old mode ${before.mode}`, `new mode ${after.mode}`];
}

function filePatch(path: string, before?: Content, after?: Content): string {
  const name = (side: string): string => (CONTROL.test(path) || /["\\]/.test(path) ? cQuote(side + path) : side + path);
  const tab = path.includes(' ') ? '\t' : '';
  const body = hunksOf(before?.text ?? '', after?.text ?? '').flatMap((hunk) => [
    `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
    ...hunk.lines,
  ]);
  const names = [`--- ${before ? name('a/') + tab : '/dev/null'}`, `+++ ${after ? name('b/') + tab : '/dev/null'}`];
  const header = [`diff --git ${name('a/')} ${name('b/')}`, ...modeLines(before, after)];
  return asLines(body.length > 0 ? [...header, ...names, ...body] : header);
}

/** The changes as a patch that `git apply` takes. */
export function patchOf(view: { files: readonly (Content & { path: string })[] }, changes: readonly Change[]): string {
  const shown = filesByPath(view.files);
  return changes.map(({ path, after }) => filePatch(path, shown.get(path), after ?? undefined)).join('');
}
