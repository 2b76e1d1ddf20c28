// Settles the conflicts whose resolution follows from the syntax, with no model.
import { linesWith, type Conflict, type MarkedFile } from '../../core/resolve/conflict';
import { joinImports, mergeImportedNames } from '../../core/resolve/imports';
import { toText, type ConflictLines } from '../../core/resolve/markers';
import { addsLines, isEquivalent } from '../../core/resolve/options';
import { isImportLine, mergeUnits, onlyAddsUnits, readUnits, sameUnits, type Units } from '../../core/resolve/units';
import { droppedSides, joinDiffering, joinWhole, weave } from '../../core/resolve/weave';
import type { Syntax } from '../../effects/syntax';

export async function findCertain(
  syntax: Syntax,
  file: MarkedFile,
  conflict: Conflict,
): Promise<ConflictLines | undefined> {
  if (isEquivalent(conflict.ours, conflict.theirs)) return conflict.ours;

  async function unitsWith(resolution: ConflictLines): Promise<Units | undefined> {
    const lines = linesWith(file, conflict, resolution);
    const outline = await syntax.outline(file.path, toText(lines));
    return outline?.errors.length === 0 ? readUnits(lines, outline) : undefined;
  }
  const ours = await unitsWith(conflict.ours);
  const base = ours && (await unitsWith(conflict.base));
  const theirs = base && (await unitsWith(conflict.theirs));
  if (!ours || !base || !theirs) return undefined;

  const isImport = (line: string): boolean => isImportLine(ours, line) || isImportLine(theirs, line);
  const sides = [conflict.ours, conflict.theirs];
  const isImports = sides.flat().every((line) => !/\w/.test(line) || isImport(line));
  const oneStatement = isImports && mergeImportedNames(conflict);
  if (oneStatement) return oneStatement;

  // New code beside a change of the other side often needs that change too, which no parser can tell.
  const isIndependent =
    (onlyAddsUnits(base, ours) && onlyAddsUnits(base, theirs)) || !sides.some((side) => addsLines(conflict.base, side));
  const wanted = isIndependent && mergeUnits({ ours, base, theirs });
  if (!wanted) return undefined;
  const importsAtStart = (lines: ConflictLines): ConflictLines =>
    lines.slice(
      0,
      [...lines, ''].findIndex((line) => !isImport(line) || /[({]$/.test(line)),
    );
  const above = importsAtStart(file.lines.slice(0, conflict.span.start).reverse()).toReversed();
  const below = importsAtStart(file.lines.slice(conflict.span.end));
  const joins = [...(isImports ? [joinImports(above, below)] : []), joinWhole, joinDiffering];
  for (const lines of [...joins.map((join) => weave(conflict, join)), conflict.ours, conflict.theirs]) {
    const units = lines && droppedSides(conflict, lines).length === 0 && (await unitsWith(lines));
    if (units && sameUnits(units, wanted)) return lines;
  }
  return undefined;
}
