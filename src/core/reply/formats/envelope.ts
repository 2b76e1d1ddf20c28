// Parses the `*** Begin Patch` format, and lone Delete File and Move File lines.
import { cutOff, refusal, type Block, type Hunk } from '../edit';
import { seek, type Parser } from '../read/cursor';
import { isFileHeader, isHunkHeader } from '../read/markers';
import { cleanPath } from '../read/names';
import type { Shown } from '../shown';
import { isBlank } from '../text';
import { anchorIn, toHunkLine, withoutTrailingEmpties } from './hunk-body';

const SECTION = /^\*\*\* ?(Add|Update|Delete|Rename|Move) File:(.*)$/i;
const MOVE = /^\*\*\* ?Move to:(.*)$/i;
const isBegin = (line: string): boolean => /^\*\*\* ?Begin Patch/i.test(line);
const isEnd = (line: string): boolean => /^\*\*\* ?End Patch(?: \*\*\*)?$/i.test(line.trimEnd());

function hunksIn(body: readonly string[]): Hunk[] {
  const hunks: Hunk[] = [];
  for (let at = 0; at < body.length;) {
    const first = seek(body, at, (line) => !isHunkHeader(line));
    const end = seek(body, first, isHunkHeader);
    const lines = withoutTrailingEmpties(body.slice(first, end));
    const atEnd = /^\*\*\* ?End of File/i.test(lines.at(-1) ?? '');
    if (atEnd) lines.pop();
    if (lines.length > 0)
      hunks.push({ lines: lines.map(toHunkLine), anchors: body.slice(at, first).flatMap(anchorIn), atEnd });
    at = end;
  }
  return hunks;
}

function update(path: string, body: string[], shown: Shown): Block[] {
  const destination = MOVE.exec(body[0] ?? '')?.[1];
  const to = destination === undefined ? path : cleanPath(destination, shown);
  const start = destination === undefined ? 0 : 1;
  const repeatsName = isFileHeader(body, start) && !!body[start + 1]?.trimEnd().endsWith(to);
  const hunks = hunksIn(body.slice(repeatsName ? start + 2 : start));
  const edits = hunks.map((hunk): Block => ({ kind: 'hunk', path: to, hunk }));
  if (to !== path) return [{ kind: 'rename', path, to }, ...edits];
  return edits.length > 0 ? edits : [refusal('the Update File section holds no change', path)];
}

function rename(paths: string, shown: Shown): Block {
  const [path, to, ...others] = paths.split(/ (?:->|→|=>) /).map((side) => cleanPath(side, shown));
  if (!path || !to || others.length > 0) return refusal('a rename must read "*** Rename File: old -> new"');
  return { kind: 'rename', path, to };
}

function section(header: string, body: string[], shown: Shown): Block[] {
  const [, verb = '', argument = ''] = SECTION.exec(header) ?? [];
  const path = cleanPath(argument.replace(/ \*\*\*$/, ''), shown);
  if (path === '') return [refusal(`the line ${JSON.stringify(header.slice(0, 80))} names no file`)];
  switch (verb.toLowerCase()) {
    case 'update':
      return update(path, body, shown);
    case 'add':
      return [{ kind: 'create', path, hunk: { lines: withoutTrailingEmpties(body).map(toHunkLine) } }];
    case 'delete':
      return [{ kind: 'delete', path, hunk: { lines: hunksIn(body).flatMap((hunk) => hunk.lines) } }];
    default:
      return [body.every(isBlank) ? rename(argument, shown) : refusal('a Rename File line takes no lines under it')];
  }
}

export const parseEnvelope: Parser = ({ lines, at, shown }) => {
  if (!isBegin(lines[at] ?? '')) return undefined;
  const end = seek(lines, at + 1, (line) => isEnd(line) || isBegin(line));
  const body = lines.slice(at + 1, end);
  const sections: Block[][] = [];
  for (let start = seek(body, 0, (line) => !isBlank(line)); start < body.length;) {
    const next = seek(body, start + 1, (line) => SECTION.test(line));
    sections.push(section(body[start] ?? '', body.slice(start + 1, next), shown));
    start = next;
  }
  const blocks = sections.flat();
  if (isEnd(lines[end] ?? '')) return { blocks, end: end + 1 };
  const last = blocks.at(-1);
  return {
    blocks: [cutOff('the patch has no *** End Patch line', last && 'path' in last ? last.path : undefined)],
    end,
  };
};

/** A deletion or rename on a line of its own, which any format may use. */
export const parseDirective: Parser = ({ lines, at, shown }) => {
  const line = lines[at]?.trim().replace(/^`(.+)`$/, '$1') ?? '';
  return /^\*\*\* ?(?:Delete|Rename|Move) File:/i.test(line)
    ? { blocks: section(line, [], shown), end: at + 1 }
    : undefined;
};
