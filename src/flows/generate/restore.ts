import { judgeCollateral } from '../../core/evaluate/collateral';
import { diffsOf } from '../../core/task/changes';
import type { Change, ShownFile } from '../../core/task/files';
import type { Can } from '../../effects';
import { compareAll } from '../evaluate/collateral';

/** Puts back what a reply dropped away from its real change. `notes` tell the user so. */
export async function restoreComments(
  { syntax }: Can<'syntax'>,
  instruction: string,
  files: readonly ShownFile[],
  changes: Change[],
): Promise<{ changes: Change[]; notes: string[] }> {
  const result = judgeCollateral({ instruction, files, changes }, await compareAll(syntax, diffsOf(files, changes)));
  if (result.problems.length > 0) return { changes, notes: [] };
  return { changes: result.changes, notes: result.mended.map(({ note }) => note) };
}
