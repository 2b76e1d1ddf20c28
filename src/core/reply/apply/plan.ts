// Groups a reply's edits by file, resolves renames, and works out each file's new text.
import { refusal, textsOf, type BadBlock, type Edit, type Numbered } from '../edit';
import { leakIn } from '../guards/leak';
import type { FileChange } from '../result';
import type { Shown } from '../shown';
import { groupBy } from '../text';
import { FileEditor, NOT_SHOWN, type EditContext } from './file';

type Move = Numbered<Extract<Edit, { to: string }>>;

export interface Plan {
  changes: FileChange[];
  problems: Numbered<BadBlock>[];
}

const isMove = (edit: Numbered<Edit>): edit is Move => 'to' in edit;

export function trackMovedLines(edits: readonly Edit[]): EditContext['movesLine'] {
  let writers: Map<string, { path: string }[]> | undefined;
  const added = (edit: Edit): string[] =>
    edit.kind === 'whole'
      ? edit.lines
      : 'hunk' in edit
        ? textsOf(edit.hunk?.lines.filter(({ sign }) => sign === '+') ?? [])
        : [];
  return (line, from) => {
    writers ??= groupBy(
      edits.flatMap((edit) => added(edit).map((text) => ({ text, path: edit.path }))),
      ({ text }) => text.trim(),
    );
    const paths = writers.get(line) ?? [];
    return [paths[0], paths.at(-1)].some((writer) => writer && writer.path !== from);
  };
}

/** Renames happen together and first, as in git, so two files can swap names. */
function readMoves(edits: Numbered<Edit>[], shown: Shown, problems: Numbered<BadBlock>[]): Map<string, Move> {
  const moves = edits.filter(isMove).filter(({ path, to }) => path !== to);
  const vacated = new Set(edits.filter(({ kind }) => kind === 'rename' || kind === 'delete').map(({ path }) => path));
  const byDestination = new Map<string, Move>();
  const renamed = new Set<string>();
  for (const move of moves) {
    const { path, to, block } = move;
    if (byDestination.get(to)?.path === path) continue;
    const taken = byDestination.has(to) || (shown.has(to) && !vacated.has(to));
    const twice = move.kind === 'rename' && renamed.has(path);
    const reason = !shown.has(path)
      ? NOT_SHOWN
      : taken
        ? `it cannot become ${to}, which already exists`
        : twice && 'it is renamed twice';
    if (reason) problems.push({ ...refusal(reason, path), block });
    else byDestination.set(to, move);
    if (move.kind === 'rename') renamed.add(path);
  }
  return byDestination;
}

export const NOT_TEXT = 'the result holds a NUL or a lone surrogate, so it is not UTF-8 text';

// The first test is the quick one, and settles most texts.
export const isStorable = (text: string): boolean =>
  !/[\0\uD800-\uDFFF]/.test(text) || !/[\0\p{Surrogate}]/u.test(text);

/** Works out every file's new state in memory. */
export function planChanges(edits: Numbered<Edit>[], shown: Shown, instruction: string): Plan {
  const problems: Numbered<BadBlock>[] = [];
  const moves = readMoves(edits, shown, problems);
  const renames = new Map(
    [...moves.values()].filter(({ kind }) => kind === 'rename').map(({ path, to }) => [path, to]),
  );
  const destinationOf = (edit: Numbered<Edit>): string => {
    if (isMove(edit)) return edit.to;
    return edit.kind === 'create' || moves.has(edit.path) ? edit.path : (renames.get(edit.path) ?? edit.path);
  };
  const isMadeWay = (edit: Edit): boolean =>
    edit.kind === 'delete' && (moves.has(edit.path) ? shown.has(edit.path) : renames.has(edit.path));
  const byPath = groupBy(
    edits.filter((edit) => (isMove(edit) ? moves.get(edit.to) === edit : !isMadeWay(edit))),
    destinationOf,
  );
  const context = { shown, movesLine: trackMovedLines(edits) };

  const changes: FileChange[] = [...renames.keys()]
    .filter((path) => !byPath.has(path))
    .map((path) => ({ path, text: null }));
  for (const [path, fileEdits] of byPath) {
    const move = moves.get(path);
    const source = move?.path ?? (shown.has(path) && !renames.has(path) ? path : undefined);
    const { text, problems: own } = new FileEditor({ path, source, edits: fileEdits }, context).run();
    for (const problem of own) problems.push(problem);
    const mode = fileEdits.findLast((edit) => edit.kind === 'mode')?.mode;
    if (text === shown.files.get(path) && !mode && !move) continue;
    const isFromGit = fileEdits.every((edit) => ('hunk' in edit ? edit.hunk?.fromGit : edit.kind !== 'whole'));
    if (text !== null && own.length === 0) {
      const leak = isFromGit ? undefined : leakIn(path, shown.files.get(source ?? '') ?? '', text, instruction);
      const problem = isStorable(text) ? leak : refusal(NOT_TEXT);
      if (problem) problems.push({ ...problem, path, block: fileEdits[0]?.block ?? 1 });
    }
    changes.push({ path, text, ...(mode && { mode }), ...(move && { renamedFrom: move.path }) });
  }
  return { changes, problems };
}
