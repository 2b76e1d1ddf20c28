import { AgentError } from '../../core/errors';
import { CHARS_PER_TOKEN } from '../../core/exchange';
import type { StoredReply } from '../../core/job';
import { splitLines, subtractRanges, type LineRange } from '../../core/lines';
import { followDown } from '../../core/parts/follow';
import { SMALL_PARTS_CHARS } from '../../core/prompt/format';
import type { ShownFile } from '../../core/session';
import { piecesOf } from '../../core/syntax/pieces';
import type { Can } from '../../effects';
import { checkFailure } from '../failures';
import { runGates } from '../gates';
import {
  askAbout,
  errorOf,
  gateTools,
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
  const tools = gateTools(fx, job, path);
  const pieces = await piecesIn(fx, file, chars);
  const failures: (FileError & { piece: number })[] = [];
  let [text, model] = [file.text, ''];
  for (const [piece, first] of pieces.entries()) {
    // A piece that an earlier one's change has swallowed stands nowhere, and is skipped.
    const range = followDown(file.text, text, first);
    if (!range) continue;
    const send = storingAsk(fx, job, path, stored, piece);
    const result = await askAbout(fx, job, { ...file, text, ranges: [range] }, { ...tools, trials: undefined }, send);
    if (result instanceof AgentError)
      failures.push({ piece, kind: result.kind, message: `lines ${first.join('-')}: ${result.message}` });
    else if (result.kind === 'changed') {
      [text, model] = [result.changes[0]?.after?.text ?? text, result.reply.model];
    }
  }

  const error = failures[0] && { kind: failures[0].kind, message: failures.map(({ message }) => message).join('\n') };
  const candidate = { instruction: job.words.instruction, files: [file], changes: [{ path, after: { text, mode } }] };
  const judged =
    text === file.text
      ? undefined
      : await runGates({ ...tools, settings: { ...tools.settings, gates: false } }, candidate);
  if (judged?.finding?.kind === 'failed')
    return { path, status: 'failed', error: errorOf(checkFailure(judged.finding.check)) };
  const after = judged?.changes[0]?.after;
  if (!after) return error ? { path, status: 'failed', error } : { path, status: 'unchanged' };
  const failed = failures.map(({ piece }) => piece);
  return error
    ? { path, status: 'failed', error, partly: { model, after, failed } }
    : { path, status: 'changed', model, after };
}
