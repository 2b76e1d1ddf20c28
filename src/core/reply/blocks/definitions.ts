// Places each complete definition of a block over its namesake in the file.
import type { Definition } from '../../syntax/outline';
import { contains, overlaps, type LineRange } from '../../text/lines';
import { refusal, type BadBlock } from '../edit';
import { indentOf, opensMultilineString, sameLines } from '../text';
import { judgeOmissions, unclearRemoval, type Causes, type Pair } from './omissions';
import type { BlockReading } from './probe';
import { linesAt, OUTSIDE, USE_EDITS, type Replacement, type Source } from './source';

/** A code block, with what the parser made of it. */
export interface ParsedBlock {
  imports: string[][];
  readings: BlockReading[];
}

/** `text` is a block that holds no definitions to place, and `whole` one that is plainly all of its file or part. */
export type Placed = { kind: 'definitions'; replacements: Replacement[] } | { kind: 'text' | 'whole' } | BadBlock;

const COMMENT = /^\s*(?:\/[/*]|#(?!\[)|--|\{-)/;
/** What only a member's declaration holds. Without it, an unindented function may be meant to leave its class. */
const MEMBER = /\(\s*&?(?:mut )?(?:self|cls)\b|^\s*(?:(?:public|private|protected|override) |@(?:static|class)method)/;
const OWN_IMPORTS = /^\s*(?:pub\S* )?(?:mod|module) /;

const headerOf = (lines: readonly string[], { line }: Definition): string => lines[line - 1]?.trim() ?? '';

/** The file's comment above a definition stays, unless the block brings its own. */
function withComment({ lines, outline }: Source, old: Definition, written: string[]): string[] {
  let end = old.range[0];
  for (const [first, last] of COMMENT.test(written[0] ?? '') ? [] : (outline?.comments ?? []))
    if (first === end && last < old.line && COMMENT.test(lines[first - 1] ?? '')) end = last + 1;
  return [...linesAt(lines, [old.range[0], end - 1]), ...written];
}

/** Among overloads, the namesake is the one with the same first line. Undefined where that leaves a doubt. */
function pairUp(source: Source, reading: BlockReading, siblings: readonly Definition[]): Pair[] | undefined {
  const isShown = ({ range }: Definition): boolean => source.parts?.some((part) => overlaps(part, range)) ?? true;
  const pairs: Pair[] = [];
  for (const fresh of reading.definitions) {
    const isNamesake = ({ name, owner, secondary }: Definition): boolean =>
      name === fresh.name && owner === fresh.owner && secondary === fresh.secondary;
    const isRestated = (old: Definition, by: Definition): boolean =>
      headerOf(source.lines, old) === headerOf(reading.lines, by);
    const all = siblings.filter(isNamesake);
    const free = all.filter((old) => !reading.definitions.some((other) => isRestated(old, other)));
    const choices = [all.filter((old) => isRestated(old, fresh)), free].find(({ length }) => length > 0) ?? [];
    const [old, rival] = choices.some(isShown) ? choices.filter(isShown) : choices;
    if (rival || (old && pairs.some((pair) => pair.old === old))) return undefined;
    const written = linesAt(reading.lines, fresh.range);
    const lines = old ? withComment(source, old, written) : written;
    pairs.push({ fresh, old, lines, isSame: !!old && sameLines(lines, linesAt(source.lines, old.range)) });
  }
  return pairs;
}

/** Whether the namesake has its lines to itself, at the block's depth, and no part ends in the middle of it. */
function isReplaceable(
  { lines, parts }: Source,
  reading: BlockReading,
  siblings: Definition[],
  old: Definition,
): boolean {
  const code: LineRange = [old.line, old.range[1]];
  return (
    indentOf(lines[old.range[0] - 1] ?? '') === indentOf(reading.lines[0] ?? '') &&
    reading.owners.every(({ line }) => line < old.range[0]) &&
    siblings.every((other) => other === old || !overlaps(other.range, old.range)) &&
    (parts ?? []).every((part) => contains(part, code) || !overlaps(part, code))
  );
}

/** A new definition goes beside the namesake that the model wrote it beside. */
function toReplacements(source: Source, { lines }: BlockReading, pairs: readonly Pair[]): Replacement[] | BadBlock {
  const replacements: Replacement[] = [];
  for (const [at, { old, fresh, lines: own }] of pairs.entries()) {
    if (!old) continue;
    const next = pairs.findIndex((pair, index) => index > at && pair.old);
    const above = pairs.slice(0, at).some((pair) => pair.old) ? [] : lines.slice(0, fresh.range[0] - 1);
    const below = lines.slice(fresh.range[1], pairs.at(next < 0 ? -1 : next - 1)?.fresh.range[1]);
    const all = [...above, ...own, ...below];
    if (sameLines(all, linesAt(source.lines, old.range))) continue;
    const part = source.parts ? source.parts.find((range) => overlaps(range, old.range)) : old.range;
    const unseen = part ? linesAt(source.lines, [old.range[0], part[0] - 1]) : [];
    if (!part || !sameLines(unseen, all.slice(0, unseen.length)))
      return refusal(`${old.name} is not all within the writable lines; ${OUTSIDE}`);
    replacements.push({ range: old.range, lines: all });
  }
  return replacements;
}

/** Indenting is certain only for what must be a member, and only if no string would change by it. */
function whyNotIndented({ path }: Source, reading: BlockReading, parsesAlone: boolean): BadBlock | undefined {
  const { lines, definitions, comments } = reading;
  const isMember = ({ range, line }: Definition): boolean =>
    linesAt(lines, [range[0], line + 1]).some((text) => MEMBER.test(text));
  const hasString = lines.some(
    (line, at) => opensMultilineString(line) && !comments.some((range) => overlaps(range, [at + 1, at + 1])),
  );
  if (!hasString && (!parsesAlone || /\.(?:java|cs)$/.test(path) || definitions.every(isMember))) return undefined;
  return refusal(
    `${definitions[0]?.name} is indented in the file but not in the block; write it with its indentation, ` +
      `or to move it out of ${reading.owners.at(-1)?.name}, ${USE_EDITS}`,
  );
}

/** A few definitions that are all new may be meant to join the shown ones, and not to replace them. */
function whyNotOnlyNew(
  { lines, parts, outline }: Source,
  written: Definition[],
  { isMoved }: Causes,
): BadBlock | undefined {
  const shown = (outline?.definitions ?? []).filter(
    (own) => (parts?.every((part) => contains(part, own.range)) ?? true) && !isMoved(headerOf(lines, own)),
  );
  const isNew = ({ name }: Definition): boolean => shown.every((own) => own.name !== name);
  return written.length > 0 && written.length < shown.length && written.every(isNew)
    ? unclearRemoval(shown)
    : undefined;
}

export function placeDefinitions(source: Source, { imports, readings }: ParsedBlock, causes: Causes): Placed {
  const isWritable = ({ old }: Pair): boolean =>
    !!old && (source.parts?.some((part) => overlaps(part, old.range)) ?? true);
  const alone = readings.find(({ owners }) => owners.length === 0);
  const topLevel = new Set(source.outline?.definitions.map((own) => headerOf(source.lines, own)));
  const isTopLevel = alone?.definitions.some((own) => topLevel.has(headerOf(alone.lines, own)));
  const fits = readings
    .filter(({ isShifted }) => !(isShifted && isTopLevel))
    .flatMap((reading) => {
      const siblings = reading.owners.at(-1)?.members ?? source.outline?.definitions ?? [];
      const pairs = pairUp(source, reading, siblings) ?? [];
      const isFit =
        pairs.some(isWritable) && pairs.every(({ old }) => !old || isReplaceable(source, reading, siblings, old));
      return isFit ? [{ reading, pairs, verdict: judgeOmissions(source, reading, pairs, imports, causes) }] : [];
    });
  // A class with some of its methods is read as those methods, and a class with all of them as one definition.
  const wrapped = fits.filter(({ reading, verdict }) => reading.isWrapped && verdict !== 'whole');
  const bare = fits.filter(({ reading }) => !reading.isWrapped);
  const candidates = wrapped.length > 0 ? wrapped : bare;
  const restating = candidates.filter(({ reading, pairs }) =>
    pairs.every(({ old, fresh }) => !old || headerOf(source.lines, old) === headerOf(reading.lines, fresh)),
  );
  const [fit, rival] = restating.length > 0 ? restating : candidates;
  if (!fit) return whyNotOnlyNew(source, alone?.definitions ?? [], causes) ?? { kind: 'text' };
  const { reading, pairs, verdict } = fit;
  if (rival) return refusal(`the file defines ${pairs.find(isWritable)?.fresh.name} more than once; ${USE_EDITS}`);
  if (verdict === 'whole') return { kind: 'whole' };
  if (verdict !== 'definitions') return verdict;
  const scope = reading.owners.find((owner) => OWN_IMPORTS.test(headerOf(source.lines, owner)));
  if (scope && imports.length > 0)
    return refusal(`it is unclear whether the imports go inside ${scope.name}; ${USE_EDITS}`);
  const replacements =
    (reading.isShifted && whyNotIndented(source, reading, !!alone)) || toReplacements(source, reading, pairs);
  return Array.isArray(replacements) ? { kind: 'definitions', replacements } : replacements;
}
