import { refusal, textsOf, type Edit, type Numbered, type Refusal } from '../edit';
import { isNewVersionOf } from '../guards/fragment';
import { escapesProject } from '../read/names';
import type { FileChange } from '../result';
import type { Shown } from '../shown';
import { groupBy } from '../text';
import { FileEditor, NOT_SHOWN, type Surroundings } from './file';

type Move = Numbered<Extract<Edit, { to: string }>>;

export interface Plan {
  changes: FileChange[];
  problems: Numbered<Refusal>[];
}

const isMove = (edit: Numbered<Edit>): edit is Move => 'to' in edit;

/** `util.py` where `src/util.py` was shown: that file if the block bears it out, and never a twin beside it. */
function resolveShortPath(edit: Numbered<Edit>, shown: Shown, settled: Set<string>): Numbered<Edit | Refusal> {
  const { path, block } = edit;
  if (shown.has(path) || settled.has(path) || escapesProject(path) || edit.kind === 'delete') return edit;
  const twins = shown.endingIn(path).filter((twin) => !settled.has(twin));
  const [twin] = twins;
  if (twin === undefined) return edit;
  const fits = edit.kind === 'whole' ? isNewVersionOf(shown.document(twin).lines, edit.lines) : edit.kind !== 'create';
  if (fits && twins.length === 1) return { ...edit, path: twin };
  const advice = 'give the full path, or create the file with a diff from /dev/null';
  return { ...refusal(`this may be short for ${twins.slice(0, 3).join(' or ')}; ${advice}`, path), block };
}

function resolveShortPaths(edits: Numbered<Edit>[], shown: Shown): Numbered<Edit | Refusal>[] {
  // Only a diff's lines have endings, and a diff from /dev/null leaves no doubt that the file is new.
  const isDiffCreation = (edit: Edit): boolean =>
    edit.kind === 'create' && edit.hunk.lines.every((line) => line.ending !== undefined);
  const settled = edits.flatMap((edit) =>
    isMove(edit) ? [edit.to] : isDiffCreation(edit) || edit.kind === 'delete' ? [edit.path] : [],
  );
  const paths = new Set(settled);
  return edits.map((edit) => resolveShortPath(edit, shown, paths));
}

function lineMover(edits: readonly Edit[]): Surroundings['movesLine'] {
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
function readMoves(edits: Numbered<Edit>[], shown: Shown, problems: Numbered<Refusal>[]): Map<string, Move> {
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

// The first test is the quick one, and settles most texts.
const isStorable = (text: string): boolean => !/[\0\uD800-\uDFFF]/.test(text) || !/[\0\p{Surrogate}]/u.test(text);

/** Works out every file's new state in memory. */
export function planChanges(written: Numbered<Edit>[], shown: Shown): Plan {
  const resolved = resolveShortPaths(written, shown);
  const problems = resolved.filter((edit) => edit.kind === 'refusal');
  const edits = resolved.filter((edit) => edit.kind !== 'refusal');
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
  const surroundings = { shown, movesLine: lineMover(edits) };

  const changes: FileChange[] = [...renames.keys()]
    .filter((path) => !byPath.has(path))
    .map((path) => ({ path, text: null }));
  for (const [path, fileEdits] of byPath) {
    const move = moves.get(path);
    const source = move?.path ?? (shown.has(path) && !renames.has(path) ? path : undefined);
    const { text, problems: own } = new FileEditor({ path, source, edits: fileEdits }, surroundings).run();
    for (const problem of own) problems.push(problem);
    const mode = fileEdits.findLast((edit) => edit.kind === 'mode')?.mode;
    if (text === shown.files.get(path) && !mode && !move) continue;
    if (text !== null && !isStorable(text)) {
      const reason = 'the result holds a NUL or a lone surrogate, so it is not UTF-8 text';
      problems.push({ ...refusal(reason, path), block: fileEdits[0]?.block ?? 1 });
    }
    changes.push({ path, text, ...(mode && { mode }), ...(move && { renamedFrom: move.path }) });
  }
  return { changes, problems };
}
