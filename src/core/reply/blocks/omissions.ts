// Tells a short reply, which leaves out what it does not change, from a rewrite, which leaves out what it removes.
// A short reply has no reason to repeat unchanged code, and a rewrite cannot use what it has removed.
import type { Definition } from '../../syntax/outline';
import { contains, overlaps, type LineRange } from '../../text/lines';
import { refusal, type BadBlock } from '../edit';
import { indentOf, isBlank, wordsOf } from '../text';
import { readImport } from './imports';
import type { BlockReading } from './probe';
import { linesAt, trimRange, USE_EDITS, type Source } from './source';

/** A definition of the block, with its namesake in the file. */
export interface Pair {
  fresh: Definition;
  old: Definition | undefined;
  lines: string[];
  isSame: boolean;
}

/** What may explain why a block lacks a definition. */
export interface Causes {
  instruction: string;
  /** Whether the reply writes this line into another file. */
  isMoved: (line: string) => boolean;
}

type Verdict = 'definitions' | 'whole' | BadBlock;

export function unclearRemoval(lost: readonly Definition[]): BadBlock {
  const names = lost.slice(0, 3).map(({ name }) => name);
  return refusal(`it is unclear whether the block means to remove ${names.join(', ')}; ${USE_EDITS}`);
}

/** The file, part or class that the block could be a rewrite of. */
function rewritableRange(source: Source, reading: BlockReading, namesakes: Definition[]): LineRange | undefined {
  const { lines, parts = [[1, lines.length]] } = source;
  const owner = reading.isWrapped ? reading.owners.at(-1) : undefined;
  const holds = (part: LineRange): boolean =>
    (owner ? [owner] : namesakes).every(({ line, range }) => contains(part, [line, range[1]]));
  const part = parts.find(holds);
  if (!part || reading.isShifted) return undefined;
  const range = trimRange(lines, part);
  return owner?.range ?? (indentOf(lines[range[0] - 1] ?? '') === indentOf(reading.lines[0] ?? '') ? range : undefined);
}

export function judgeOmissions(
  source: Source,
  reading: BlockReading,
  pairs: readonly Pair[],
  imports: readonly string[][],
  { instruction, isMoved }: Causes,
): Verdict {
  const { lines, outline, parts } = source;
  const namesakes = pairs.flatMap(({ old }) => old ?? []);
  const range = rewritableRange(source, reading, namesakes);
  if (!range || !outline) return 'definitions';
  const shownImports = outline.imports.filter((own) => contains(range, own));
  // These imports have no place in the part.
  if (parts && imports.length > 0 && shownImports.length === 0 && !reading.isWrapped) return 'definitions';

  const siblings = (reading.owners.at(-1)?.members ?? outline.definitions).filter((own) => overlaps(own.range, range));
  const omitted = siblings.filter((own) => !namesakes.includes(own));
  const code = reading.lines.join('\n');
  const used = new Set(wordsOf(code));
  const unqualified = new Set(wordsOf(code.replace(/(?<!\.)\.[\w$]+/g, '')));
  const imported = new Set(imports.flatMap((statement) => readImport(statement).names));
  const repeatedImports = imports.filter(([first = '']) => lines.includes(first)).length;
  const repeatsDefinition = pairs.some(({ isSame }) => isSame);
  const changesNothing = pairs.every(({ isSame }) => isSame) && repeatedImports === imports.length;

  if (omitted.length === 0) {
    if (reading.isWrapped || repeatedImports > 0) return 'whole';
    const isNeeded = (name: string): boolean => !imported.has(name) && (unqualified.has(name) || /\W/.test(name));
    if (shownImports.some((own) => readImport(linesAt(lines, own)).names.some(isNeeded))) return 'definitions';
    const accounted = [...siblings.map((own) => own.range), ...shownImports];
    const omitsStatements = linesAt(lines, range).some(
      (line, at) => !isBlank(line) && !accounted.some((own) => contains(own, [range[0] + at, range[0] + at])),
    );
    return omitsStatements && !repeatsDefinition ? 'definitions' : 'whole';
  }

  const lost = omitted.filter(({ name, line }) => !imported.has(name) && !isMoved(lines[line - 1]?.trim() ?? ''));
  const replacesOmitted = pairs.length >= siblings.length;
  const keepsMost = namesakes.length >= lost.length || replacesOmitted;
  const called = new Set(code.match(/(?<![\w$.])[\w$]+(?=\()/g));
  const isRewrite = (repeatsDefinition || repeatedImports > 1) && keepsMost;
  if (lost.length === 0 || (isRewrite && !lost.some(({ name }) => called.has(name)))) return 'whole';
  if (isRewrite) return unclearRemoval(lost);
  if (lost.some(({ name }) => used.has(name))) return 'definitions';
  // A removal has a cause: the instruction names the definition, or the block has dropped its last use.
  const mentioned = new Set([instruction, ...namesakes.flatMap((own) => linesAt(lines, own.range))].flatMap(wordsOf));
  const hasCause = lost.every(({ name }) => mentioned.has(name));
  if (hasCause ? repeatsDefinition || repeatedImports > 0 || replacesOmitted : changesNothing && repeatedImports > 0)
    return 'whole';
  const onlyAdds = !changesNothing && repeatedImports === 0 && pairs.every(({ old, isSame }) => isSame || !old);
  // A new definition that the block itself does not use may be a missing one, renamed.
  const mayRename = replacesOmitted && pairs.some(({ old, fresh }) => !old && code.split(fresh.name).length === 2);
  if (!hasCause && !mayRename && (!repeatsDefinition || onlyAdds)) return 'definitions';
  return unclearRemoval(lost);
}
