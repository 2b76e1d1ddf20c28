// Works out what the code blocks for one shown file replace in it: definitions, imports, parts, or all of it.
import { refusal, type BadBlock, type Numbered, type Whole } from '../edit';
import { placeholderIn } from '../guards/placeholder';
import { saysNoChanges } from '../read/markers';
import { sameLines } from '../text';
import { overlaps, type LineRange } from '../../text/lines';
import { placeDefinitions, type ParsedBlock } from './definitions';
import { placeImports } from './imports';
import type { Causes } from './omissions';
import { placeInPart } from './part';
import { linesAt, type Replacement, type Source } from './source';

export interface Revision {
  /** In the file's order. */
  replacements: Replacement[];
  /** The blocks that stand for the whole file. */
  wholes: Numbered<Whole>[];
  problems: Numbered<BadBlock>[];
}

export const TWO_TEXTS = 'an earlier block gives these lines a different text; send each change once';

export function reviseFile(
  source: Source,
  blocks: readonly Numbered<Whole>[],
  parsed: ReadonlyMap<Whole, ParsedBlock>,
  causes: Causes,
): Revision {
  const { path, lines, parts, outline } = source;
  const { replacements, wholes, problems }: Revision = { replacements: [], wholes: [], problems: [] };
  const imports: string[][] = [];

  function add(placed: Replacement[] | BadBlock, block: number): void {
    if (!Array.isArray(placed)) return void problems.push({ ...placed, path, block });
    for (const { range, lines: fresh } of placed) {
      const earlier = replacements.find((other) => overlaps(other.range, range));
      const problem = earlier
        ? !sameLines(earlier.lines, fresh) && refusal(TWO_TEXTS)
        : placeholderIn(linesAt(lines, range), fresh, path);
      if (problem) add(problem, block);
      else if (!earlier) replacements.push({ range, lines: fresh });
    }
  }

  // A lone block of imports may be the new text of a whole file, or of a part that holds no definition.
  const holds = (ranges: readonly LineRange[] = []): boolean =>
    ranges.some((own) => parts?.some((part) => overlaps(part, own)));
  const addsImports =
    !holds(outline?.imports) && (blocks.length > 1 || holds(outline?.definitions.map(({ range }) => range)));
  for (const edit of blocks.filter((block) => !parts || !saysNoChanges(block.lines))) {
    const block = parsed.get(edit);
    const isOnlyImports = !!block?.imports.length && block.readings[0]?.lines.length === 0 && addsImports;
    const placed = block && !isOnlyImports ? placeDefinitions(source, block, causes) : undefined;
    if (isOnlyImports || placed?.kind === 'definitions') imports.push(...(block?.imports ?? []));
    if (placed?.kind === 'definitions') add(placed.replacements, edit.block);
    else if (placed?.kind === 'refusal') add(placed, edit.block);
    else if (isOnlyImports) continue;
    else if (parts) add(placeInPart(source, edit.lines, placed?.kind === 'whole'), edit.block);
    else wholes.push({ ...edit, isWhole: placed?.kind === 'whole' });
  }
  const last = blocks.at(-1)?.block ?? 1;
  if (imports.length > 0) add(placeImports(source, imports), last);
  if (wholes.length > 0 && replacements.length > 0) add(refusal(TWO_TEXTS), last);
  return {
    replacements: replacements.sort((a, b) => a.range[0] - b.range[0] || a.range[1] - b.range[1]),
    wholes,
    problems,
  };
}
