// Resolves a shortened path in a reply to the shown file that it means.
import { refusal, type BadBlock, type Edit, type Numbered } from '../edit';
import { isNewVersionOf } from '../guards/fragment';
import type { Operation } from '../operations';
import type { Shown } from '../shown';
import { escapesProject } from './names';

type Block = Numbered<Edit | Operation | BadBlock>;

/** `util.py` where `src/util.py` was shown: that file if the block bears it out, and never a twin beside it. */
function resolveShortPath(edit: Block, shown: Shown, settled: Set<string>): Block {
  if (edit.kind === 'refusal' || edit.kind === 'delete') return edit;
  const { path, block } = edit;
  if (shown.has(path) || settled.has(path) || escapesProject(path)) return edit;
  const twins = shown.endingIn(path).filter((twin) => !settled.has(twin));
  const [twin] = twins;
  if (twin === undefined) return edit;
  const fits = edit.kind === 'whole' ? isNewVersionOf(shown.document(twin).lines, edit.lines) : edit.kind !== 'create';
  if (fits && twins.length === 1) return { ...edit, path: twin };
  const advice = 'give the full path, or create the file with a diff from /dev/null';
  return { ...refusal(`this may be short for ${twins.slice(0, 3).join(' or ')}; ${advice}`, path), block };
}

export function resolvePaths(edits: readonly Block[], shown: Shown): Block[] {
  // Only a diff's lines have endings, and a diff from /dev/null leaves no doubt that the file is new.
  const isDiffCreation = (edit: Block): boolean =>
    edit.kind === 'create' && edit.hunk.lines.every((line) => line.ending !== undefined);
  const settled = new Set(
    edits.flatMap((edit) =>
      'to' in edit ? edit.to : isDiffCreation(edit) || edit.kind === 'delete' ? (edit.path ?? []) : [],
    ),
  );
  return edits.map((edit) => resolveShortPath(edit, shown, settled));
}
