// Works through one file a piece at a time, for `each --parts`.
import { hasFailed } from '../../../core/evaluate/report';
import { policyError } from '../../../core/policy/scope';
import { AgentError } from '../../../core/errors';
import { CHARS_PER_TOKEN } from '../../../core/model/exchange';
import type { StoredReply } from '../../../core/session/job';
import { splitLines, subtractRanges, type LineRange } from '../../../core/text/lines';
import { followDown } from '../../../core/view/follow';
import { SMALL_PARTS_CHARS } from '../../../core/generate/format';
import type { ShownFile } from '../../../core/task/files';
import { piecesOf } from '../../../core/syntax/pieces';
import type { Can } from '../../../effects';
import { skippingGates } from '../../evaluate/gates';
import { checkFailure, findingsFailure } from '../../generate/failures';
import {
  askAbout,
  errorOf,
  evaluatorFor,
  storingAsk,
  type FileError,
  type FileFx,
  type FileResult,
  type Job,
} from './file';

/** A piece is read and written back, beside the instructions and a repair round. */
export const pieceCharsFor = (window = Infinity): number =>
  Math.floor(Math.min(SMALL_PARTS_CHARS, (window * CHARS_PER_TOKEN) / 4));

export async function piecesIn(
  { syntax }: Can<'syntax'>,
  file: Pick<ShownFile, 'path' | 'text' | 'ranges'>,
  chars: number,
): Promise<LineRange[]> {
  const { path, text, ranges } = file;
  const hidden = ranges ? subtractRanges([[1, splitLines(text).length]], ranges) : [];
  return subtractRanges(
    piecesOf(text, await syntax.outline(path, text), chars).map(({ range }) => range),
    hidden,
  );
}

/** One request for each piece, each on the result of the last. The formatter and the check run once, at the end. */
export async function workOnPieces(
  fx: FileFx,
  job: Job,
  file: ShownFile,
  stored: readonly StoredReply[],
  chars: number,
): Promise<FileResult> {
  const { path, mode } = file;
  const { settings } = job.promptConfig;
  // A later piece may mend the uses of a name that this one changes.
  const pieceSettings = skippingGates({ ...settings, check: undefined, formatter: undefined }, ['names']);
  const evaluatePiece = evaluatorFor(fx, job, path, pieceSettings);
  const pieces = await piecesIn(fx, file, chars);
  const failures: (FileError & { piece: number })[] = [];
  let [text, model] = [file.text, ''];
  for (const [piece, first] of pieces.entries()) {
    // A piece that an earlier one's change has swallowed stands nowhere, and is skipped.
    const range = followDown(file.text, text, first);
    if (!range) continue;
    const send = storingAsk(fx, job, path, stored, piece);
    const result = await askAbout(fx, job, { ...file, text, ranges: [range] }, evaluatePiece, send);
    if (result instanceof AgentError)
      failures.push({ piece, kind: result.kind, message: `lines ${first.join('-')}: ${result.message}` });
    else if (result) [text, model] = [result.candidate.changes[0]?.after?.text ?? text, result.candidate.author];
  }

  const error = failures[0] && { kind: failures[0].kind, message: failures.map(({ message }) => message).join('\n') };
  const view = { head: job.plan.base, files: [file] };
  const candidate = { view, changes: [{ path, after: { text, mode } }], author: model, caveats: [] };
  const evaluateFile = evaluatorFor(fx, job, path, skippingGates(settings, ['syntax', 'collateral', 'hollow']));
  const whole = text === file.text ? undefined : await evaluateFile(candidate);
  if (whole?.kind === 'refused') throw policyError(whole.refusals);
  if (whole && hasFailed(whole.report)) {
    const failure = whole.check?.passed === false ? checkFailure(whole.check) : findingsFailure(whole.report.findings);
    return { path, status: 'failed', error: errorOf(failure) };
  }
  const after = whole?.candidate.changes[0]?.after;
  if (!after) return error ? { path, status: 'failed', error } : { path, status: 'unchanged' };
  const failed = failures.map(({ piece }) => piece);
  return error
    ? { path, status: 'failed', error, partly: { model, after, failed } }
    : { path, status: 'changed', model, after };
}
