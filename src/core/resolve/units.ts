// Proves a resolution from the syntax. A file is a set of units: each definition, each import, and all the rest.
// If no unit was changed by both sides, the right result is the one that has every unit as its changer left it.
import { allDefinitions } from '../syntax/definitions';
import type { Outline } from '../syntax/outline';
import { namesBoundBy } from './imports';
import type { ConflictLines, ConflictSides } from './markers';

/** The text of each unit, without blank lines and without that of its members. */
export type Units = ReadonlyMap<string, string>;

const IMPORT = '\0';

export function readUnits(lines: ConflictLines, outline: Outline): Units {
  const owners = lines.map(() => '');
  for (const { name, range } of allDefinitions(outline)) owners.fill(name, range[0] - 1, range[1]);
  for (const range of outline.imports) owners.fill(IMPORT, range[0] - 1, range[1]);
  const units = new Map<string, string>();
  for (const [at, line] of lines.entries()) {
    const isImport = owners[at] === IMPORT;
    // The closing bracket of an import says nothing that the parser has not checked.
    if (!(isImport ? /\w/ : /\S/).test(line)) continue;
    const key = isImport ? IMPORT + line.trim() : (owners[at] ?? '');
    units.set(key, `${units.get(key) ?? ''}${line.trimEnd()}\n`);
  }
  return units;
}

export const isImportLine = (units: Units, line: string): boolean => units.has(IMPORT + line.trim());

/** The names that only this side has added to the file, by an import or a definition. */
const addedNames = (own: Units, base: Units, other: Units): string[] =>
  [...own.keys()]
    .filter((key) => !base.has(key) && !other.has(key))
    .flatMap((key) => (key.startsWith(IMPORT) ? namesBoundBy(key) : key));

/** The units of the right result; undefined where both sides changed one unit, or gave one name two meanings. */
export function mergeUnits({ ours, base, theirs }: ConflictSides<Units>): Units | undefined {
  const ourNames = new Set(addedNames(ours, base, theirs));
  if (addedNames(theirs, base, ours).some((name) => ourNames.has(name))) return undefined;
  const merged = new Map<string, string>();
  for (const key of new Set([...base.keys(), ...ours.keys(), ...theirs.keys()])) {
    const changed = new Set([ours.get(key), theirs.get(key)].filter((text) => text !== base.get(key)));
    if (changed.size > 1) return undefined;
    const [text] = changed.size === 1 ? changed : [base.get(key)];
    if (text !== undefined) merged.set(key, text);
  }
  return merged;
}

/** The side has new units, and has left every old one as it was. */
export const onlyAddsUnits = (base: Units, side: Units): boolean =>
  side.size > base.size && [...base].every(([key, text]) => side.get(key) === text);

export const sameUnits = (a: Units, b: Units): boolean =>
  a.size === b.size && [...a].every(([key, text]) => b.get(key) === text);
