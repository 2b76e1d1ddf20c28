// Puts back the comments and blank lines that a reply dropped away from its real change. It never touches code.
import { editsIn, focusOf } from '../../core/evaluate/collateral/focus';
import { haveSameCode, isRestorable, restoreStrays } from '../../core/evaluate/collateral/restore';
import { findStrays } from '../../core/evaluate/collateral/strays';
import { diffsOf, filesByPath } from '../../core/task/changes';
import type { Change, ShownFile } from '../../core/task/files';
import { showPath } from '../../core/text/quoting';
import { plural } from '../../core/text/wording';
import type { Can } from '../../effects';
import { compareFiles, readVersion } from '../evaluate/collateral';

/** `notes` tell the user what was restored. */
export async function restoreComments(
  { syntax }: Can<'syntax'>,
  instruction: string,
  files: readonly ShownFile[],
  changes: Change[],
): Promise<{ changes: Change[]; notes: string[] }> {
  const comparisons = instruction === '' ? [] : await compareFiles(syntax, diffsOf(files, changes));
  const focus = focusOf(instruction, editsIn(comparisons));
  const result = filesByPath(changes);
  const notes: string[] = [];
  for (const file of focus.isNarrow && focus.isExhausted ? comparisons : []) {
    const { path } = file;
    const strays = findStrays(file, focus).filter((stray) => isRestorable(file, stray));
    const mode = result.get(path)?.after?.mode;
    // A file with no edit of its own was changed for the sake of its comments.
    if (strays.length === 0 || !mode || !focus.edits.some((edit) => edit.file === file)) continue;
    const text = restoreStrays(file, strays);
    if (!haveSameCode(file.after, await readVersion(syntax, path, text))) continue;
    result.set(path, { path, after: { text, mode } });
    notes.push(
      `${showPath(path)}: restored comments or blank lines in ${plural(strays.length, 'place')} away from the change (--skip-gate collateral keeps the reply as written)`,
    );
  }
  return { changes: [...result.values()], notes };
}
