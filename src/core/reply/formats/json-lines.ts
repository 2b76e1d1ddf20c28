// Parses a file that is given as a JSON array of its lines.
import { cutOff, refusal, type BadBlock, type Block } from '../edit';
import { skipBlanks, type Parser } from '../read/cursor';
import { startsStringArray } from '../read/markers';
import type { Shown } from '../shown';
import { isBlank, isSourceFile, withoutBom, withoutCr } from '../text';

const ESCAPES: Record<string, string> = { '"': '"', '\\': '\\', '/': '/', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };

/** An escape JSON lacks, such as `\d`, can only be a literal backslash; but beside one, `\b` could be either. */
function decode(source: string): string | undefined {
  const seen = { invalid: false, twoWay: false };
  const text = source.replace(/\\(u[0-9a-fA-F]{4}|[^])/g, (escape, code: string) => {
    if (code.length > 1) return String.fromCharCode(parseInt(code.slice(1), 16));
    seen.invalid ||= ESCAPES[code] === undefined;
    seen.twoWay ||= "bfnrt'\\".includes(code);
    return ESCAPES[code] ?? escape;
  });
  return seen.invalid && seen.twoWay ? undefined : text;
}

function closingQuote(line: string, opening: number): number {
  let at = opening + 1;
  while (at < line.length && line[at] !== '"') at += line[at] === '\\' ? 2 : 1;
  return at;
}

/** Forgives a trailing comma and invalid escapes, and nothing that could hide a missing line. */
function readArray(lines: readonly string[], from: number): { strings: string[] | BadBlock; end: number } {
  const strings: string[] = [];
  let expected = '[';
  for (let row = from; row < lines.length; row++) {
    const line = lines[row] ?? '';
    const invalid = (): ReturnType<typeof readArray> => ({
      strings: refusal(`the JSON array of lines is not valid at ${JSON.stringify(line.trim().slice(0, 80))}`),
      end: row + 1,
    });
    for (let at = 0; at < line.length; at++) {
      const char = line[at] ?? '';
      if (isBlank(char)) continue;
      if (!expected.includes(char)) return invalid();
      if (char === ']') return isBlank(line.slice(at + 1)) ? { strings, end: row + 1 } : invalid();
      expected = char === '"' ? ',]' : '"]';
      if (char !== '"') continue;
      const end = closingQuote(line, at);
      const text = end < line.length ? decode(line.slice(at + 1, end)) : undefined;
      if (text === undefined) return invalid();
      strings.push(text);
      at = end;
    }
  }
  return { strings: cutOff('the JSON array of lines is never closed'), end: lines.length };
}

function toLines(strings: readonly string[]): string[] {
  const terminated = strings.every((text) => text.endsWith('\n'));
  return strings.flatMap((text) => (terminated ? text.slice(0, -1) : text).split('\n')).map(withoutCr);
}

function isJsonContainer(text: string): boolean {
  try {
    return typeof JSON.parse(withoutBom(text)) === 'object';
  } catch {
    return false;
  }
}

/** A JSON file may itself be an array of strings; they are its lines only if they spell out JSON. */
function isTheFileItself(strings: string[] | BadBlock, path: string, shown: Shown): boolean {
  const { lines } = shown.document(path);
  const wasArray = lines.length > 0 && startsStringArray(lines, 0);
  if (!wasArray && !/\.json[c5l]?$/i.test(path)) return false;
  if (!Array.isArray(strings)) return false;
  const opensContainer = /^(?:\{$|\[$|\{\s*"|\/[/*])/.test(strings[0]?.trim() ?? '');
  return !isJsonContainer(strings.join('\n')) && !opensContainer;
}

/** The file that a block holding just an array stands for. */
function fileFromArray(body: string[], path: string, shown: Shown): Block {
  const { strings, end } = readArray(body, 0);
  const isJsonFile = /\.json[c5l]?$/i.test(path);
  const holdsOtherValues = isJsonFile && !Array.isArray(strings) && isJsonContainer(body.join('\n'));
  if (holdsOtherValues || isTheFileItself(strings, path, shown)) return { kind: 'whole', path, lines: body };
  if (!Array.isArray(strings)) return { ...strings, path };
  if (!body.slice(end).every(isBlank)) return refusal('the JSON array of lines is followed by other text', path);
  return { kind: 'whole', path, lines: toLines(strings) };
}

/** The file that a fenced block stands for: its own text, or the lines it lists. */
export function fileFrom(body: string[], language: string, path: string, shown: Shown): Block {
  const first = skipBlanks(body, 0);
  const isList = startsStringArray(body, first) || (body[first]?.trim() === '[' && isSourceFile(path));
  return isList && ['json', ''].includes(language)
    ? fileFromArray(body, path, shown)
    : { kind: 'whole', path, lines: body };
}

/** An array with no fence of its own. */
export const parseJsonLines: Parser = ({ lines, at, name, shown }) => {
  const opensUnderName = !!name && !name.guessed && lines[at]?.trim() === '[';
  if (!opensUnderName && !startsStringArray(lines, at)) return undefined;
  const { end } = readArray(lines, at);
  if (!name || name.guessed)
    return { blocks: [refusal('the array names no file; put "# path" on the line before it')], end };
  return { blocks: [fileFromArray(lines.slice(at, end), name.path, shown)], end };
};
