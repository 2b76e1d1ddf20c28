// Writes changes as a git patch.
import { formatPatch, structuredPatch, type StructuredPatchHunk } from 'diff';
import { filesByPath } from '../task/changes';
import type { Change, Content } from '../task/files';
import { splitLines } from '../text/lines';

// The shortest diff costs time in the square of its length; past this a file is replaced whole.
const MAX_EDIT_LENGTH = 3000;

const marked = (mark: string, lines: string[]): string[] =>
  lines.flatMap((line) =>
    line.endsWith('\n') ? mark + line.slice(0, -1) : [mark + line, '\\ No newline at end of file'],
  );

export function hunksOf(before: string, after: string, context: number): StructuredPatchHunk[] {
  const patch = structuredPatch('', '', before, after, '', '', { context, maxEditLength: MAX_EDIT_LENGTH });
  if (patch) return patch.hunks;
  const [removed, added] = [splitLines(before), splitLines(after)];
  const lines = [...marked('-', removed), ...marked('+', added)];
  return [{ oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines }];
}

export function filePatch(path: string, before: Content | undefined, after: Content | undefined, context = 3): string {
  const modes = before?.mode === after?.mode ? {} : { oldMode: before?.mode, newMode: after?.mode };
  return formatPatch({
    isGit: true,
    isCreate: !before,
    isDelete: !after,
    oldFileName: before ? `a/${path}` : '/dev/null',
    newFileName: after ? `b/${path}` : '/dev/null',
    oldHeader: undefined,
    newHeader: undefined,
    ...modes,
    hunks: hunksOf(before?.text ?? '', after?.text ?? '', context),
  });
}

/** With the default `context`, `git apply` takes it. With none, it shows no line that the change leaves alone. */
export function patchOf(
  view: { files: readonly (Content & { path: string })[] },
  changes: readonly Change[],
  context?: number,
): string {
  const shown = filesByPath(view.files);
  return changes.map(({ path, after }) => filePatch(path, shown.get(path), after ?? undefined, context)).join('');
}
