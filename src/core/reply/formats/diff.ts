// Parses unified diffs, and hunks under a file name.
import { cutOff, newSide, oldSide, refusal, type Block, type Hunk } from '../edit';
import { skipBlanks, type Cursor, type Parser } from '../read/cursor';
import { isDiffFence, isHunkHeader, startsDiff } from '../read/markers';
import { pathOnLine } from '../read/names';
import type { Shown } from '../shown';
import { readDiffHeader, type DiffHeader } from './diff-header';
import { anchorIn, readHunkBody } from './hunk-body';

const NUMBERS = /^@@ ?-(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? ?@@/;
const EMPTY_BLOB = /^0+\.\.(?:e69de29|473a0f4)/;

function numbersIn(header: string): { oldStart: number; newStart: number; old: number; new: number } | undefined {
  const match = NUMBERS.exec(header);
  if (!match) return undefined;
  const [old, fresh] = [Number(match[2] ?? 1), Number(match[4] ?? 1)];
  // An empty side is numbered by the line before it.
  return {
    oldStart: Number(match[1]) - Math.sign(old),
    newStart: Number(match[3]) - Math.sign(fresh),
    old,
    new: fresh,
  };
}

function readHunks(cursor: Cursor, from: number, fromGit: boolean): { hunks: Hunk[]; end: number } {
  const { lines } = cursor;
  const hunks: Hunk[] = [];
  let end = from;
  let growth = 0;

  for (let at = skipBlanks(lines, end); ; at = skipBlanks(lines, end)) {
    const line = lines[at] ?? '';
    const hasHeader = isHunkHeader(line);
    const isHeadless = hunks.length === 0 && isDiffFence(cursor.fence) && !/^(?:```|~~~|$)/.test(line);
    if (!hasHeader && (!isHeadless || startsDiff(lines, at))) return { hunks, end };
    const numbers = numbersIn(line);
    const body = readHunkBody(cursor, hasHeader ? at + 1 : at, numbers);
    if (!hasHeader && body.end === at) return { hunks, end };
    const hunk: Hunk = { lines: body.lines, fromGit };
    if (hasHeader && !numbers) hunk.heading = anchorIn(line)[0];
    end = body.end;
    hunks.push(hunk);
    const missing = numbers && { old: numbers.old - oldSide(hunk).length, new: numbers.new - newSide(hunk).length };
    if (skipBlanks(lines, end) === lines.length) {
      const endsMidLine = cursor.endsMidLine && end === lines.length && /^(?:\+|\s+$)/.test(lines.at(-1) ?? '');
      hunk.tail = { missing, otherCountsWrong: cursor.countsHaveErred, endsMidLine };
    }
    if (!numbers) continue;
    const countsFit = missing?.old === 0 && missing.new === 0;
    hunk.claimedStart = numbers.oldStart;
    hunk.soundHeader = countsFit && numbers.newStart === numbers.oldStart + growth;
    growth += numbers.new - numbers.old;
    cursor.countsHaveErred ||= !countsFit;
  }
}

function unsupported({ fields }: DiffHeader): string | undefined {
  if (fields.has('Binary files') || fields.has('GIT binary')) return 'binary patches are not supported';
  const modes = [...fields].flatMap(([key, value]) => (key.endsWith('mode') ? [value] : []));
  const indexMode = fields.get('index')?.split(' ')[1];
  const odd = [...modes, indexMode].find((mode) => mode !== undefined && mode !== '100644' && mode !== '100755');
  return odd === undefined
    ? undefined
    : `mode ${odd.slice(0, 20)} is not a regular file's; symlinks and submodules are not supported`;
}

/** Git leaves out the hunks only for a rename, a copy, a mode change or an empty file. */
function needsHunks({ from, to, fields, end }: DiffHeader, { lines, shown }: Cursor): boolean {
  // Models also leave out the lines of a deleted file, which is suspect only at the very end of a reply.
  if (to === null)
    return fields.has('deleted file mode') && !!shown.files.get(from ?? '') && skipBlanks(lines, end) === lines.length;
  if (from === null) return !EMPTY_BLOB.test(fields.get('index') ?? '');
  if (fields.has('index') || (fields.get('similarity index') ?? '100%') !== '100%') return true;
  return !(fields.has('rename to') || fields.has('copy to') || fields.has('new mode'));
}

function changesTo(from: string, to: string, { fields }: DiffHeader, hunks: Hunk[], shown: Shown): Block[] {
  const [only] = hunks;
  if (from === to && !shown.has(to) && hunks.length === 1 && only?.claimedStart === 0 && oldSide(only).length === 0) {
    if (!only.fromGit) return [{ kind: 'create', path: to, hunk: only }];
  }
  const edits = hunks.map((hunk): Block => ({ kind: 'hunk', path: to, hunk }));
  const isBackup = !fields.has('rename from') && !shown.has(from) && shown.has(to);
  if (from === to || isBackup) return edits;
  if (!fields.has('rename to') && /^[._](?:new|fixed|modified|updated)$/.test(to.slice(from.length))) {
    return [refusal('the --- and +++ lines name different files; give the same path on both', from)];
  }
  return [{ kind: fields.has('copy from') ? 'copy' : 'rename', path: from, to }, ...edits];
}

function toBlocks(header: DiffHeader, hunks: Hunk[], cursor: Cursor): Block[] {
  const { from, to, fields } = header;
  const path = to ?? from;
  if (!path || from === '') return [refusal('the diff names no file; start it with --- and +++ lines')];
  const reason = unsupported(header);
  if (reason !== undefined) return [refusal(reason, path)];
  if (hunks.length === 0 ? needsHunks(header, cursor) : hunks.some((hunk) => hunk.lines.length === 0)) {
    return [cutOff('a diff header has no lines under it', path)];
  }
  const joined = { ...hunks.at(-1), lines: hunks.flatMap((hunk) => hunk.lines) };
  if (to === null) return [{ kind: 'delete', path, hunk: joined }];
  const blocks: Block[] =
    from === null ? [{ kind: 'create', path, hunk: joined }] : changesTo(from, to, header, hunks, cursor.shown);
  const mode = fields.get('new mode') ?? fields.get('new file mode');
  return mode === '100644' || mode === '100755' ? [...blocks, { kind: 'mode', path, mode }] : blocks;
}

/** Hunks with no header belong to the file named before them. */
function impliedHeader({ lines, at, name, fence, shown }: Cursor): DiffHeader | undefined {
  const line = lines[at] ?? '';
  const isPreamble =
    /^(?:diff |index |Index: |={9}|\*\*\*|<file)/i.test(line) ||
    (!/^[ +-]/.test(line) && pathOnLine(line, shown) !== undefined);
  if (!isHunkHeader(line) && (!isDiffFence(fence) || isPreamble)) return undefined;
  const path = name?.path ?? (shown.paths.length === 1 ? shown.paths[0] : undefined) ?? '';
  return { from: path, to: path, fields: new Map(), end: at };
}

export const parseDiff: Parser = (cursor) => {
  const header = startsDiff(cursor.lines, cursor.at) ? readDiffHeader(cursor) : impliedHeader(cursor);
  if (!header) return undefined;
  const { hunks, end } = readHunks(cursor, header.end, header.fields.has('index'));
  return end > cursor.at ? { blocks: toBlocks(header, hunks, cursor), end } : undefined;
};
