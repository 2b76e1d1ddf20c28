// Finds where a Markdown code fence opens and closes, also when the file holds fences of its own.
import { isBlank } from '../text';
import { seek, type Cursor, type Fence } from './cursor';
import { pathOnLine } from './names';

export function fenceOn(line: string | undefined): Fence | undefined {
  const match = /^([ \t]*)(`{3,}|~{3,})/.exec(line ?? '');
  if (!match || line === undefined) return undefined;
  const info = line.slice(match[0].length).trim();
  return info.includes('`') ? undefined : { indent: match[1] ?? '', marks: match[2] ?? '', info };
}

export const fenceLanguage = (fence: Fence): string => /^[\w+#-]*/.exec(fence.info)?.[0].toLowerCase() ?? '';

/** A fence that could pair with `outer`. One indented further belongs to the content. */
function rivalOf(outer: Fence, line: string | undefined): Fence | undefined {
  const fence = fenceOn(line);
  return fence?.marks.startsWith(outer.marks) && fence.indent.length <= outer.indent.length ? fence : undefined;
}

export const closes = (outer: Fence, line: string | undefined): boolean => rivalOf(outer, line)?.info === '';

/** Takes a list item's indentation off a fenced block, in place, and returns the fence as it then stands. */
export function outdentBlock(lines: string[], at: number, fence: Fence): Fence {
  if (fence.indent === '') return fence;
  const end = seek(lines, at + 1, (line) => !isBlank(line) && !line.startsWith(fence.indent));
  const closing = seek(lines, at + 1, (line, index) => index >= end || closes(fence, line));
  if (closing >= end) return fence;
  const last = at + lines.slice(at, end).findLastIndex((line) => closes(fence, line));
  for (let index = at; index <= last; index++) lines[index] = lines[index]?.slice(fence.indent.length) ?? '';
  return { ...fence, indent: '' };
}

/** How a bare fence sits among its neighbours: an opening one leans on the text below, a closing one on that above. */
function leaning(lines: readonly string[], at: number): 'opens' | 'closes' | 'unclear' {
  const above = lines[at - 1]?.trim() ?? '';
  if (isBlank(lines[at + 1] ?? '')) return 'closes';
  return above === '' || above.endsWith(':') || /^#+ /.test(above) ? 'opens' : 'unclear';
}

/** Markdown cannot nest fences of one length, but models do, so a bare one may open a block of the file's own. */
function roleOfBareFence(cursor: Cursor, at: number, outer: Fence, nests: boolean): 'opens' | 'closes' | 'unclear' {
  const { lines, shown } = cursor;
  const own = leaning(lines, at);
  const next = seek(lines, at + 1, (line) => rivalOf(outer, line) !== undefined);
  if (next === lines.length) {
    const isIntroduced = own === 'opens' || !!lines[at - 2]?.endsWith(':');
    return nests && isIntroduced && isBlank(lines[at - 1] ?? '') ? 'unclear' : 'closes';
  }
  if (!closes(outer, lines[next])) return 'closes';
  const nextCloses = leaning(lines, next) === 'closes';
  const startsNamedBlock = pathOnLine(lines[next - 1] ?? '', shown) !== undefined;
  if (startsNamedBlock && !(nests && nextCloses && own !== 'closes')) return 'closes';
  if (own === 'closes') return nests && nextCloses ? 'unclear' : 'closes';
  if (nextCloses || (own === 'opens' && leaning(lines, next) !== 'opens')) return 'opens';
  return nests || leaning(lines, next) === 'unclear' ? 'unclear' : 'closes';
}

/** The line that closes the fence at the cursor. `nests` says that the file is of a kind that holds fences. */
export function closingLine(cursor: Cursor, outer: Fence, nests: boolean): number | 'missing' | 'unclear' {
  const { lines } = cursor;
  let inner: Fence | undefined;
  for (let at = cursor.at + 1; at < lines.length; at++) {
    const fence = rivalOf(outer, lines[at]);
    if (!fence) continue;
    if (inner) {
      if (closes(inner, lines[at])) inner = undefined;
      continue;
    }
    const role = fence.info === '' ? roleOfBareFence(cursor, at, outer, nests) : 'opens';
    if (role === 'closes') return at;
    if (role === 'unclear') return role;
    inner = fence;
  }
  return 'missing';
}

/** Where the fence at the cursor ends, if it is only a wrapper around a reply that has fences of its own. */
export function endOfWrapper(cursor: Cursor, fence: Fence): number | undefined {
  const { lines, at, shown } = cursor;
  const wraps = /^(?:|md|markdown|text)$/.test(fence.info) && pathOnLine(lines[at + 1] ?? '', shown) !== undefined;
  const inner = fenceOn(lines[at + 2]);
  if (!wraps || !inner || closes(fence, lines[at + 2])) return undefined;
  const end = closingLine(cursor, fence, true);
  return typeof end === 'number' && inner.marks.length < fence.marks.length ? end : undefined;
}
