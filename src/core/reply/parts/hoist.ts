import { isBlank } from '../text';
import { broughtBy, importsOf, nameOfItem, namedList, type Import } from './imports';

const PREAMBLE = /^\s*(?:#(?!\s*define\s+\w+\s+\S|\s*if\s|\s*ifdef)|\/\/|--|package |["']use strict|\{-#|$)/;
const BLOCK_ENDS: [opening: RegExp, closing: RegExp][] = [
  [/^r?("""|''')/, /("""|''')\s*$/],
  [/^\/\*/, /\*\//],
  [/^\{-(?!#)/, /-\}/],
  [/^module /, /\bwhere\b/],
];
const BELONGS_TO_FILE = /^(?:#!|#\s*(?:pragma|define)|\/\/!|package |["']|r["']|\{-#|module )/;

/** Where a file's first import goes: below its header, but above a comment that belongs to its first definition. */
function endOfHeader(lines: readonly string[]): number {
  let end = 0;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? '';
    const block = BLOCK_ENDS.find(([opening]) => opening.test(line));
    if (!block && !PREAMBLE.test(line)) break;
    if (block && !block[1].test(line.replace(block[0], ''))) {
      do at++;
      while (at < lines.length && !block[1].test(lines[at] ?? ''));
    }
    if (!isBlank(line) && (BELONGS_TO_FILE.test(line) || isBlank(lines[at + 1] ?? ''))) end = at + 1;
  }
  return Math.min(end, lines.length);
}

const DEFINED = /^(?:(?:export|default|pub|async) )*(?:def|class|function|const|let|var|fn|struct|enum|type) (\w+)/;

function addToGoBlock(lines: readonly string[], block: Import, modules: readonly string[]): string[] {
  const result = [...lines];
  for (const [added, module] of modules.entries()) {
    const line = `\t"${module}"`;
    const inner = result.slice(block.start + 1, block.end - 1 + added);
    const offset = inner.findIndex((other) => isBlank(other) || other > line);
    result.splice(block.start + 1 + (offset < 0 ? inner.length : offset), 0, line);
  }
  return result;
}

function addImport(path: string, lines: readonly string[], statement: Import): readonly string[] {
  const existing = importsOf(path, lines);
  const known = new Set([...existing.flatMap(broughtBy), ...lines.flatMap((line) => DEFINED.exec(line)?.[1] ?? [])]);
  const missing = broughtBy(statement).filter((name) => !known.has(name));
  if (missing.length === 0) return lines;

  const goBlock = path.endsWith('.go') && existing.find(({ start, end }) => end - start > 1);
  if (goBlock && !/[\w.] "/.test(statement.text.slice('import'.length))) return addToGoBlock(lines, goBlock, missing);
  const list = namedList(statement);
  const items = list?.items.filter((item) => missing.includes(nameOfItem(item))) ?? [];
  for (const other of list ? existing : []) {
    const own = namedList(other);
    const isSameModule = own && own.before + own.after === `${list?.before}${list?.after}`;
    if (isSameModule && lines[other.start] === other.text && !other.text.endsWith(')'))
      return lines.with(other.start, own.before + [...own.items, ...items].join(', ') + own.after);
  }
  const added = list
    ? [list.before + items.join(', ') + list.after]
    : statement.text.startsWith('import (')
      ? [...statement.text.matchAll(/(?:[\w.]+ )?"([^"]+)"/g)]
          .filter(([, module = '']) => missing.includes(module))
          .map(([spec]) => `import ${spec}`)
      : [statement.text];
  const last = existing.at(-1);
  if (last) return lines.toSpliced(last.end, 0, ...added);
  const at = endOfHeader(lines);
  return lines.toSpliced(at, 0, ...(at > 0 ? [''] : []), ...added, ...(isBlank(lines[at] ?? '') ? [] : ['']));
}

/** Puts imports that a model wrote above a part where the file keeps its own. What the file has already is left out. */
export const hoistImports = (path: string, lines: readonly string[], imports: readonly Import[]): readonly string[] =>
  imports.reduce((result, statement) => addImport(path, result, statement), lines);
