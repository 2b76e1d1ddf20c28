import { languageOf } from '../../syntax/languages';

// Imports are read by pattern, not by a parser, since a model's block is often no complete file.

/** An import statement, on the lines from `start` up to `end`. */
export interface Import {
  start: number;
  end: number;
  /** On one line, without comments. */
  text: string;
}

const OPENING =
  /^(?:import\b(?!\s*[.=])|from [\w.]+ import\b|(?:pub )?use [\w:]+|#\s*include\s*[<"]|(?:const|let|var) (?:\w+|\{[^}]*\}) = require\([^()]*\)[\w.]*;?$)/;
const LONGEST_IMPORT = 200;

export const bracketDepth = (line: string): number => line.split(/[([{]/).length - line.split(/[)\]}]/).length;

/** The import that starts at this line, if one does. */
export function importAt(path: string, lines: readonly string[], start: number): Import | undefined {
  if (!languageOf(path) || !OPENING.test(lines[start]?.trim() ?? '')) return undefined;
  const pieces: string[] = [];
  let depth = 0;
  for (const line of lines.slice(start, start + LONGEST_IMPORT)) {
    const code = line.replace(/\s(?:\/\/|#|--) .*/, '').trim();
    pieces.push(code);
    depth += bracketDepth(code);
    if (depth <= 0 && !code.endsWith('\\')) return { start, end: start + pieces.length, text: pieces.join(' ') };
  }
  return undefined;
}

const DEFINITION = /^(?:(?:export|default|pub|public|static|async) )*(?:def|class|function|func|fn|impl|struct) /;

/** The unindented imports above the first definition. */
export function importsOf(path: string, lines: readonly string[]): Import[] {
  const imports: Import[] = [];
  let inString = false;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? '';
    const found = inString || /^\s/.test(line) ? undefined : importAt(path, lines, at);
    if (found) {
      imports.push(found);
      at = found.end - 1;
    } else if (!inString && DEFINITION.test(line)) break;
    else if (line.split(/"""|'''/).length % 2 === 0) inString = !inString;
  }
  return imports;
}

const QUOTED = /["'<]([^"'<>]+)["'>]/g;
const lastWord = (text: string): string[] => /([\w$]+)\W*$/.exec(text)?.slice(1) ?? [];

/** The list of names that a statement takes from one module, and what stands around that list. */
export function namedList({ text }: Import): { before: string; items: string[]; after: string } | undefined {
  const match = /^(from \S+ import )\(?([^()]*)\)?()$/.exec(text) ?? /^([^{]*\{\s*)([^{}]*?)(\s*\}.*)$/.exec(text);
  if (!match) return undefined;
  const [, before = '', list = '', after = ''] = match;
  return { before, items: list.split(',').flatMap((item) => item.trim() || []), after };
}

/** The name that an item such as `a as b` binds. */
export const nameOfItem = (item: string): string => lastWord(item)[0] ?? item;

/** What an import brings in: its names, or for Go, C and bare JavaScript imports the quoted modules. */
export function broughtBy(statement: Import): string[] {
  const { text } = statement;
  const list = namedList(statement);
  if (list) return [...(/^import ([\w$]+),/.exec(text)?.slice(1) ?? []), ...list.items.map(nameOfItem)];
  const bound = /^(?:import (?:type )?(?:\* as )?([\w$]+) from|(?:const|let|var) (\w+))/.exec(text);
  if (bound) return [bound[1] ?? bound[2] ?? ''];
  const quoted = [...text.matchAll(QUOTED)].map(([, name = '']) => name);
  if (quoted.length > 0) return quoted;
  // Haskell's lists and qualifiers, and a `*`, make the whole statement the only safe name.
  if (/[(*]|\bqualified\b/.test(text)) return [text.replace(/\s+/g, '')];
  const items = text.replace(/^(?:import(?: static)?|(?:pub )?use) /, '').split(',');
  return items.flatMap((item) => (/ as |;/.test(item) ? lastWord(item) : item.trim()));
}
