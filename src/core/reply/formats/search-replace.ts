// Parses SEARCH/REPLACE blocks.
import { align } from '../apply/align';
import { cutOff, refusal, signed, type Block } from '../edit';
import { leaked } from '../guards/leak';
import { seek, type Cursor, type Parser } from '../read/cursor';
import { closes, fenceOn } from '../read/fence';
import { isReplaceMarker, isSearchMarker } from '../read/markers';
import type { Shown } from '../shown';
import { indentOf, isBlank, isProseFile } from '../text';

const MOST_DIVIDERS_TRIED = 64;

const dividerLength = (line: string): number => (/^={4,12}$/.test(line.trimEnd()) ? line.trimEnd().length : 0);

/** Dividers as long as the opening marker outrank the others, which are then the file's own lines. */
function dividersIn(body: readonly string[], markerLength: number): number[] {
  const all = body.flatMap((line, at) => (dividerLength(line) > 0 ? [at] : []));
  const fitting = all.filter((at) => [7, markerLength].includes(dividerLength(body[at] ?? '')));
  return fitting.length > 0 ? fitting : all;
}

const underlinesHeading = (lines: readonly string[], at: number): boolean =>
  !isBlank(lines[at - 1] ?? '') &&
  isBlank(lines[at - 2] ?? '') &&
  (at + 1 < lines.length ? isBlank(lines[at + 1] ?? '') : lines[at - 1]?.length === lines[at]?.length);

/** The longest SEARCH that the file bears out, provided that the dividers left over make sense as content. */
function chooseDivider(body: string[], dividers: number[], path: string | undefined, shown: Shown): number | undefined {
  if (dividers.length === 1) return dividers[0];
  if (path === undefined || dividers.length > MOST_DIVIDERS_TRIED) return undefined;
  const chosen = dividers.findLast((at) => at === 0 || shown.matcher(path).find(body.slice(0, at)) !== undefined);
  if (chosen === undefined) return undefined;
  const replacement = body.slice(chosen + 1);
  const leftOver = dividers.filter((at) => at > chosen).map((at) => at - chosen - 1);
  const carriedOver = leftOver.length <= dividers.indexOf(chosen);
  return carriedOver || (isProseFile(path) && leftOver.every((at) => underlinesHeading(replacement, at)))
    ? chosen
    : undefined;
}

function onlyFileHolding(search: string[], shown: Shown): string | undefined {
  const paths = shown.paths.length === 1 ? shown.paths : shown.paths.filter((path) => shown.matcher(path).find(search));
  return paths.length === 1 ? paths[0] : undefined;
}

function toBlock(body: string[], markerLength: number, { name, shown }: Cursor): Block {
  const dividers = dividersIn(body, markerLength);
  if (dividers.length === 0) return refusal('the block has no ======= line between SEARCH and REPLACE', name?.path);
  const divider = chooseDivider(
    body,
    dividers,
    name?.path ?? onlyFileHolding(body.slice(0, dividers[0]), shown),
    shown,
  );
  if (divider === undefined) return refusal('the block has several ======= lines; it needs exactly one', name?.path);
  const search = body.slice(0, divider);
  const replacement = body.slice(divider + 1);
  const creates = search.every(isBlank) && (search.length === 0 || !name || !shown.has(name.path));
  const path = name?.path ?? (creates ? undefined : onlyFileHolding(search, shown));
  if (path === undefined) return refusal('the block names no file; put the path on the line before it');
  const isFenced =
    !isProseFile(path) && !search.some(fenceOn) && !!fenceOn(replacement[0]) && !!fenceOn(replacement.at(-1));
  if (isFenced) return { ...leaked(replacement[0] ?? ''), path };
  return creates
    ? { kind: 'create', path, hunk: { lines: signed('+', replacement) } }
    : { kind: 'hunk', path, hunk: { lines: align(search, replacement) } };
}

/** A last marker without its word is told from a merge conflict's by the fence that closes under it. */
function bareEnd({ lines, at, fence }: Cursor, limit: number): number | undefined {
  const end = seek(lines, at + 1, (line, index) => index >= limit || /^>{7}$/.test(line.trimEnd()));
  return end < limit && fence && closes(fence, lines[end + 1]) ? end : undefined;
}

export const parseSearchReplace: Parser = (cursor) => {
  const { lines, at, name } = cursor;
  const marker = lines[at] ?? '';
  if (!isSearchMarker(marker)) return undefined;
  const indent = indentOf(marker);
  const next = seek(
    lines,
    at + 1,
    (line) => indentOf(line).length <= indent.length && (isReplaceMarker(line) || isSearchMarker(line)),
  );
  const end = isReplaceMarker(lines[next] ?? '') ? next : (bareEnd(cursor, next) ?? next);
  if (end === lines.length) return { blocks: [cutOff('the block has no >>>>>>> REPLACE line', name?.path)], end };
  if (isSearchMarker(lines[end] ?? '')) {
    return { blocks: [refusal('the next block starts before this one has its >>>>>>> REPLACE line', name?.path)], end };
  }
  const body = lines.slice(at + 1, end).map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line));
  const markerLength = marker.trim().search(/[^<-]/);
  return { blocks: [toBlock(body, markerLength, cursor)], end: end + 1 };
};
