// Adds the import statements that a model wrote above its definitions to the file's own imports, word for word.
import type { Outline } from '../../syntax/outline';
import type { LineRange } from '../../text/lines';
import { refusal, type BadBlock } from '../edit';
import { isBlank, wordsOf } from '../text';
import { linesAt, trimBlankLines, USE_EDITS, type Replacement, type Source } from './source';

const QUOTED = /["'<][^"'<>\n]+["'>]/g;

/** The names that an import statement binds, and the rest of its words. In Go and C the names are the quoted modules. */
export function readImport(lines: readonly string[]): { names: string[]; origin: string } {
  const text = lines.map((line) => line.replace(/\s(?:\/\/|#|--) .*/, '')).join(' ');
  const bound = text.replace(QUOTED, '"').match(/[\w$]+(?=\s*(?:[,}=;]|\)?\s*$| from\b))/g);
  const modules = text.match(QUOTED)?.map((module) => module.slice(1, -1));
  if (!bound) return { names: modules ?? [text.trim()], origin: '' };
  const others = wordsOf(text.replace(QUOTED, '')).filter((word) => !bound.includes(word));
  return { names: bound, origin: [...others, ...(modules ?? [])].join(' ') };
}

/** Takes the unindented import statements off the top of a block. `outline` is the block's own. */
export function splitImports(block: readonly string[], outline: Outline): { imports: string[][]; body: string[] } {
  const imports: string[][] = [];
  let end = 0;
  for (const range of outline.imports) {
    const lines = linesAt(block, range);
    if (!block.slice(end, range[0] - 1).every(isBlank) || !/^\S/.test(lines[0] ?? '')) break;
    if (range[0] > end) imports.push(lines);
    end = range[1];
  }
  return { imports, body: trimBlankLines(block.slice(end)) };
}

/** How many preprocessor conditions are open after the first `count` lines. */
const conditionDepth = (lines: readonly string[], count: number): number =>
  lines.slice(0, count).reduce((sum, line) => sum + Number(/^#\s*if/.test(line)) - Number(/^#\s*endif/.test(line)), 0);

/** Below the last unconditional import above the code, or else above the first definition. */
function insertImports(
  { lines }: Source,
  outline: Outline,
  own: LineRange[],
  added: string[],
): Replacement | undefined {
  const code = outline.definitions.find(({ line }) => !/^#\s*define\s+\w+\s*$/.test(lines[line - 1] ?? ''))?.range[0];
  const leading = own.filter(([, last]) => last < (code ?? Infinity));
  const depth = Number(/^#\s*ifndef (\w+)\s+#\s*define \1\s*$/m.test(lines.slice(0, 100).join('\n')));
  const last = leading.findLast(([, end]) => conditionDepth(lines, end) <= depth)?.[1];
  // Python allows these only before all other imports.
  const first = added.some((line) => line.startsWith('from __future__ ')) ? outline.imports[0]?.[0] : undefined;
  if (first !== undefined)
    return /^\S/.test(lines[first - 1] ?? '') ? { range: [first, first - 1], lines: added } : undefined;
  if (last !== undefined) return { range: [last + 1, last], lines: added };
  if (code === undefined || /^\s/.test(lines[code - 1] ?? '') || conditionDepth(lines, code) > depth) return undefined;
  return { range: [code, code - 1], lines: [...added, ''] };
}

/**
 * A statement that the file has already adds nothing, and one that extends the file's own replaces it. One that gives
 * a known name another meaning is refused.
 */
export function placeImports(source: Source, statements: readonly string[][]): Replacement[] | BadBlock {
  const { lines, outline } = source;
  if (!outline) return [];
  const ranges = outline.imports.filter(([first]) => /^\S/.test(lines[first - 1] ?? ''));
  const own = ranges.map((range) => ({ range, ...readImport(linesAt(lines, range)) }));
  const defined = new Set(outline.definitions.map(({ name }) => name));
  const replacements: Replacement[] = [];
  const added: string[] = [];
  for (const statement of new Map(statements.map((text) => [text.join('\n'), text])).values()) {
    const { names, origin } = readImport(statement);
    const rivals = own.filter((other) => other.names.some((name) => names.includes(name)));
    const sameOrigin = rivals.filter((other) => other.origin === origin);
    if (names.every((name) => sameOrigin.some((other) => other.names.includes(name)))) continue;
    const extended =
      rivals.length === 1 && sameOrigin.find((other) => other.names.every((name) => names.includes(name)));
    // As in `require(folder + '/x')`, where `folder` may be set below the imports.
    const isComputed = /\((?!\s*["'][^"']*["']\s*\))/.test(
      /(?:require|await import)\s*\(.*/.exec(statement.join(' '))?.[0] ?? '',
    );
    if (isComputed || names.some((name) => defined.has(name)) || (rivals.length > 0 && !extended))
      return refusal(`it is unclear how ${JSON.stringify(statement[0])} joins the file's imports; ${USE_EDITS}`);
    if (extended) replacements.push({ range: extended.range, lines: statement });
    else added.push(...statement);
  }
  if (added.length === 0) return replacements;
  const insertion = insertImports(source, outline, ranges, added);
  return insertion ? [...replacements, insertion] : refusal(`it is unclear where the new imports go; ${USE_EDITS}`);
}
