// Looks up the definitions of an outline by qualified name or by line.
import type { LineRange } from '../text/lines';
import type { Definition, Outline } from './outline';

export interface NamedRange {
  /** With the names of what it belongs to, as in `Class.method`. */
  name: string;
  range: LineRange;
}

export interface DefinitionEntry extends NamedRange {
  secondary: boolean;
  members: DefinitionEntry[];
}

const qualifiedName = ({ owner, name }: Definition, parent?: string): string =>
  [parent, owner, name].filter(Boolean).join('.');

/** A qualified name without what it belongs to. */
export const ownName = (name: string): string => name.slice(name.lastIndexOf('.') + 1);

function entriesOf(definitions: readonly Definition[], parent?: string): DefinitionEntry[] {
  const entries: DefinitionEntry[] = [];
  for (const definition of definitions) {
    const name = qualifiedName(definition, parent);
    const secondary = definition.secondary ?? false;
    const members = entriesOf(definition.members, name);
    const previous = entries.at(-1);
    if (definition.continues && previous) {
      previous.range = [previous.range[0], definition.range[1]];
      previous.secondary &&= secondary;
      previous.members = previous.members.concat(members);
    } else entries.push({ name, range: definition.range, secondary, members });
  }
  return entries;
}

/** The top level under qualified names, with overloads that stand side by side made one. */
export const topLevel = (outline: Outline): DefinitionEntry[] => entriesOf(outline.definitions);

const flattened = (entries: readonly DefinitionEntry[]): DefinitionEntry[] =>
  entries.flatMap((entry) => [entry, ...flattened(entry.members)]);
const plain = ({ name, range }: DefinitionEntry): NamedRange => ({ name, range });

/** In the file's order, each before its members. */
export const allDefinitions = (outline: Outline): NamedRange[] => flattened(topLevel(outline)).map(plain);

/** What NAME or `Class.method` means: the top level before members, and a definition before its prototype. */
export function definitionsNamed(outline: Outline, name: string): NamedRange[] {
  const spellings = [name, name.replace(/(?:::|->)\$?|(?<=\w)[#:\\]/g, '.').replace('.prototype.', '.')];
  const isExact = (entry: DefinitionEntry): boolean => spellings.includes(entry.name);
  const matches = flattened(topLevel(outline)).filter(
    (entry) => isExact(entry) || spellings.some((spelling) => entry.name.endsWith(`.${spelling}`)),
  );
  const primary = matches.filter(({ secondary }) => !secondary);
  const best = [primary.filter(isExact), primary, matches.filter(isExact), matches].find(({ length }) => length > 0);
  return (best ?? []).map(plain);
}

/** The innermost definition that holds the line. */
export function definitionAround(outline: Outline, line: number): NamedRange | undefined {
  return allDefinitions(outline).findLast(({ range }) => range[0] <= line && line <= range[1]);
}
