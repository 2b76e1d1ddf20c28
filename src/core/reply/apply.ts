// Applies a parsed reply to the shown files: code blocks first, then edits, then operations. All of it, or none.
import { align } from './apply/align';
import { NOT_SHOWN } from './apply/file';
import { NOT_FOUND } from './apply/place';
import { isStorable, NOT_TEXT, planChanges, trackMovedLines } from './apply/plan';
import { applySplices, splicesFor } from './apply/splice';
import type { ParsedBlock } from './blocks/definitions';
import { reviseFile } from './blocks/revise';
import { linesAt, OUTSIDE, type Replacement, type Source } from './blocks/source';
import { refusal, type BadBlock, type Edit, type Numbered, type Whole } from './edit';
import { copiedExamples } from './guards/example';
import { leakIn } from './guards/leak';
import type { EditsReply } from './index';
import { MASK, unmaskText } from './mask';
import { replaceText } from './operations';
import type { FileChange, Problem, ReplyResult } from './result';
import { Shown } from './shown';
import { groupBy, parseDocument, printDocument } from './text';

export interface ReplyTarget {
  text: string;
  /** `text`, with the lines masked that may not be edited. */
  editable: string;
  /** Present for a file that has code blocks in the reply, or that was shown in parts. */
  source?: Source;
}

/** Every line that the replacements leave alone keeps its bytes. */
function replaceLines(text: string, replacements: readonly Replacement[]): string {
  const document = parseDocument(text);
  const splices = replacements.flatMap(({ range, lines }) =>
    splicesFor({ lines: align(linesAt(document.lines, range), lines) }, document, range[0] - 1),
  );
  return printDocument(applySplices(document, splices));
}

function toProblem({ path, block, reason, nearest }: Numbered<BadBlock>, isParted: boolean): Problem {
  const visible = nearest?.split('\n').filter((line) => !MASK.test(line));
  return {
    ...(path !== undefined && { path }),
    block,
    reason: isParted && reason === NOT_FOUND ? `${reason}; ${OUTSIDE}` : reason,
    ...(visible?.length && { nearest: visible.join('\n') }),
  };
}

export function applyReply(
  reply: EditsReply,
  targets: ReadonlyMap<string, ReplyTarget>,
  parsed: ReadonlyMap<Whole, ParsedBlock>,
  instruction: string,
): ReplyResult {
  const texts = new Map([...targets].map(([path, { editable }]) => [path, editable]));
  const isParted = (path = ''): boolean => !!targets.get(path)?.source?.parts;
  const problems = [...reply.problems];
  const changes = new Map<string, FileChange>();
  const refuse = (problem: BadBlock, { path, block }: Numbered<{ path: string }>): void =>
    void problems.push({ ...problem, path, block });
  function write(text: string, cause: Numbered<{ path: string }>): void {
    const { path } = cause;
    const problem = isStorable(text) ? leakIn(path, texts.get(path) ?? '', text, instruction) : refusal(NOT_TEXT);
    if (problem) refuse(problem, cause);
    texts.set(path, text);
    changes.set(path, { ...changes.get(path), path, text });
  }

  const isBlock = (edit: Numbered<Edit>): edit is Numbered<Whole> =>
    edit.kind === 'whole' && !!targets.get(edit.path)?.source;
  const movesLine = trackMovedLines(reply.edits);
  const edits = reply.edits.filter((edit): boolean => !isBlock(edit));
  for (const [path, blocks] of groupBy(reply.edits.filter(isBlock), (edit) => edit.path)) {
    const { source, editable } = targets.get(path) as Required<ReplyTarget>;
    const revision = reviseFile(source, blocks, parsed, { instruction, isMoved: (line) => movesLine(line, path) });
    problems.push(...revision.problems);
    for (const whole of revision.wholes) edits.push(whole);
    if (revision.replacements.length > 0)
      write(replaceLines(editable, revision.replacements), { path, block: blocks[0]?.block ?? 1 });
  }
  for (const edit of edits.filter(({ kind, path }) => isParted(path) && ['delete', 'rename', 'copy'].includes(kind)))
    refuse(refusal('only a part of the file was shown, so it cannot be deleted, moved or copied'), edit);

  const plan = planChanges(
    edits.toSorted((a, b) => a.block - b.block),
    new Shown(texts),
    instruction,
  );
  for (const change of plan.changes) {
    changes.set(change.path, change);
    if (change.text === null) texts.delete(change.path);
    else texts.set(change.path, change.text);
  }
  const refactorings = reply.operations.flatMap((operation) =>
    operation.name === 'Refactor' ? operation.refactoring : [],
  );
  for (const operation of reply.operations.filter((one) => one.name === 'Replace Text')) {
    const text = texts.get(operation.path);
    const result = text === undefined ? refusal(NOT_SHOWN) : replaceText(text, operation);
    if (typeof result === 'string') write(result, operation);
    else refuse(result, operation);
  }

  const all = [...problems, ...plan.problems].sort((a, b) => a.block - b.block);
  if (all.length > 0)
    return { kind: 'unusable', problems: all.map((problem) => toProblem(problem, isParted(problem.path))) };
  const result = [...changes.values()].flatMap((change) => {
    const original = targets.get(change.path)?.text;
    const text = change.text && isParted(change.path) ? unmaskText(change.text, original ?? '') : change.text;
    return text === original && !change.mode && !change.renamedFrom ? [] : [{ ...change, text }];
  });
  const copies = copiedExamples(result, (path) => targets.get(path)?.text ?? '', instruction);
  if (copies.length > 0) return { kind: 'unusable', problems: copies };
  const remarks = reply.remarks.length > 0 && { remarks: reply.remarks };
  return result.length + refactorings.length > 0
    ? { kind: 'changes', changes: result, ...remarks, ...(refactorings.length > 0 && { refactorings }) }
    : { kind: 'unchanged', echoed: true, ...remarks };
}
