// Parses a code block in a fence or in `<file>` tags, and finds the file that it is for.
import { cutOff, refusal, type Block } from '../edit';
import { announcesPart } from '../guards/fragment';
import { isAdvice, isShell } from '../guards/unnamed';
import { seek, skipBlanks, type Cursor, type Name, type Parser } from '../read/cursor';
import { closes, closingLine, fenceOn, fenceLanguage } from '../read/fence';

import { cleanPath, pathInComment, pathOnLine } from '../read/names';
import type { Shown } from '../shown';
import { isBlank, isPatchFile, isProseFile, isSourceFile } from '../text';
import { fileFrom } from './json-lines';

const OPENING_TAG = /^<(file(?:-\d+)?) path=("(?:[^"\\]|\\.){1,4096}")(?: [a-z-]+="(?:[^"\\]|\\.){0,400}"){0,4} ?>$/;

function tagOn(line: string | undefined, shown: Shown): { closing: string; path: string } | undefined {
  const [, tag, quoted] = OPENING_TAG.exec(line?.trim() ?? '') ?? [];
  if (quoted === undefined) return undefined;
  const closing = `</${tag}>`;
  try {
    const written = cleanPath(quoted, shown);
    return { closing, path: shown.has(written) ? written : cleanPath(String(JSON.parse(quoted)), shown) };
  } catch {
    return { closing, path: cleanPath(quoted, shown) };
  }
}

function withoutFence(body: string[], original: readonly string[]): string[] {
  const fence = fenceOn(body[0]);
  return fence && body.length > 1 && closes(fence, body.at(-1)) && !fenceOn(original[0]) ? body.slice(1, -1) : body;
}

/** The prompt's own way of showing a file, which small models copy. */
export const parseTaggedFile: Parser = ({ lines, at, shown }) => {
  const tag = tagOn(lines[at], shown);
  if (!tag) return undefined;
  const { path, closing } = tag;
  const end = seek(lines, at + 1, (line) => line.trimEnd() === closing);
  if (end === lines.length) return { blocks: [cutOff(`there is no ${closing} line`, path)], end };
  const original = shown.document(path).lines;
  const body = lines.slice(at + 1, end);
  if (body.at(-1) === '' && original.at(-1) !== '') body.pop();
  return { blocks: [{ kind: 'whole', path, lines: withoutFence(body, original) }], end: end + 1 };
};

/** One or more tagged files inside a fence. */
function taggedFilesIn(body: string[], cursor: Cursor): Block[] {
  const blocks: Block[][] = [];
  for (let at = skipBlanks(body, 0); at < body.length;) {
    const parsed = parseTaggedFile({ ...cursor, lines: body, at });
    if (!parsed) return [refusal('the block mixes <file> tags with other text', cursor.name?.path)];
    blocks.push(parsed.blocks);
    at = skipBlanks(body, parsed.end);
  }
  return blocks.flat();
}

/** A comment that repeats the block's name is content, unless it says that it is a label or would break the file. */
const isMereLabel = ([first = '', second = '']: string[], path: string): boolean =>
  /\bfilepath:/i.test(first) || path.endsWith('.json') || /^(?:#!|<\?)/.test(second);

/** A name on the block's first line, which is content only if the file starts with it too. */
function nameInside(body: string[], { name, shown }: Cursor): { name: Name | undefined; lines: string[] } {
  const first = body[0] ?? '';
  const isNamed = name !== undefined && !name.guessed;
  const bare = /^[#/-]/.test(first) ? undefined : pathOnLine(first, shown);
  const isSurelyPath = bare !== undefined && (shown.has(bare) || /\/.*\.\w+$/.test(bare));
  const usable = bare === name?.path || (!isNamed && isSurelyPath) ? bare : undefined;
  const commented = pathInComment(first, shown);
  const path =
    usable ?? (!isNamed || (commented === name.path && isMereLabel(body, name.path)) ? commented : undefined);
  if (path === undefined || (body.length === 1 && !isNamed)) return { name, lines: body };
  const original = shown.document(path).lines;
  const padding = isBlank(body[1] ?? '.') && !isBlank(original[0] ?? '.') ? 1 : 0;
  const lines = original[0] === first ? body : body.slice(1 + padding);
  return { name: { path, guessed: !isNamed }, lines };
}

function toBlocks(body: string[], language: string, cursor: Cursor): Block[] {
  const { shown, introduction } = cursor;
  const opening = body[skipBlanks(body, 0)] ?? '';
  const isOwnLine = (line: string): boolean => !!cursor.name && shown.holdsLine(cursor.name.path, line);
  if (tagOn(opening, shown) && !isOwnLine(opening)) return taggedFilesIn(body, cursor);
  const { name, lines } = nameInside(body, cursor);
  if (
    name !== cursor.name &&
    lines.some((line) => shown.has(pathInComment(line, shown) ?? '') && !shown.holdsLine(name?.path ?? '', line))
  ) {
    return [refusal('the block holds several files; give each its own path line and fence', name?.path)];
  }
  const unnamed: Block = { kind: 'unnamed', lines: body, language, introduction };
  if (!name) return [unnamed];
  const { path } = name;
  const isCommand = isShell(language) && (isSourceFile(path) || path.endsWith('.json'));
  if (isCommand && !name.guessed) return [refusal('the block under this name is marked as a shell command', path)];
  if (isCommand || (name.guessed && name === cursor.name && isAdvice(unnamed, shown))) return [unnamed];
  if (
    isPatchFile(path) &&
    !shown.has(path) &&
    lines.some((line) => line.startsWith('+++ b/') && shown.has(line.slice(6)))
  ) {
    return [refusal('it is unclear whether to apply this diff or to save it; to apply it, leave out its name', path)];
  }
  const block = fileFrom(lines, language, path, shown);
  return [block.kind === 'whole' ? { ...block, guessed: name.guessed || announcesPart(introduction) } : block];
}

export const parseFencedFile: Parser = (cursor) => {
  const { lines, at, name, shown } = cursor;
  const fence = fenceOn(lines[at]);
  if (!fence) return undefined;
  const language = fenceLanguage(fence);
  const holdsFences = !!name && (isProseFile(name.path) || !!shown.files.get(name.path)?.includes(fence.marks));
  const nests = fence.marks.length === 3 && (holdsFences || /^(?:md|markdown)$/.test(language));
  const end = closingLine(cursor, fence, nests);
  if (typeof end === 'number') {
    const body = lines.slice(at + 1, end);
    return { blocks: toBlocks(body, language, cursor), end: end + 1 };
  }
  const unclear = 'it is unclear which fence ends the file; use an outer fence longer than any inside it';
  const problem =
    end === 'missing' ? cutOff('the code fence is never closed', name?.path) : refusal(unclear, name?.path);
  return { blocks: [problem], end: lines.length };
};
