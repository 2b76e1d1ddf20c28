// Builds an outline from a syntax tree.
import { mergeRanges, overlaps, type LineRange } from '../text/lines';
import { namedBy, rangeOf, type DefinitionReading, type Language, type Reading, type SyntaxNode } from './language';
import type { Definition, Outline, SyntaxFault } from './outline';

/** These speak of the whole file or of what is above them, never of the definition below. */
const DETACHED = /^\s*(#!|\/[/*]!|\{-#\s*(LANGUAGE|OPTIONS)|-- [\^*$])/;
const HADDOCK = /^\s*(-- ?|\{- ?)\|/;

interface Source {
  language: Language;
  lines: readonly string[];
  /** From the last line of each comment or attribute that has its lines to itself, to its first. */
  notes: Map<number, number>;
  imports: LineRange[];
}

const lineAt = ({ lines }: Source, line: number): string => lines[line - 1] ?? '';
const isBlank = (source: Source, line: number): boolean => lineAt(source, line).trim() === '';
const indentAt = (source: Source, line: number): number => lineAt(source, line).search(/\S/);
const byStart = (a: LineRange, b: LineRange): number => a[0] - b[0];

function read(node: SyntaxNode, language: Language): Reading | undefined {
  const special = language.read?.(node);
  if (special) return special;
  const { type } = node;
  if (language.imports.includes(type)) return { kind: 'import' };
  if (type === 'ERROR' || language.groups?.includes(type)) return { kind: 'group', nodes: node.namedChildren };
  if (language.wrappers?.includes(type)) {
    return node.namedChildren.map((child) => read(child, language)).findLast(Boolean);
  }
  const isFunction = language.functions?.includes(type);
  const hasMembers = isFunction || language.containers?.includes(type);
  if (!hasMembers && !language.definitions.includes(type)) return undefined;
  return namedBy(node.childForFieldName('name'), {
    body: hasMembers ? node.childForFieldName('body') : null,
    isFunction,
  });
}

/** Takes in the comments and attributes above a definition, as far up as the line after `floor`. */
function firstLine(source: Source, start: number, floor: number): number {
  let first = start;
  for (;;) {
    let above = first - 1;
    while (above > floor && isBlank(source, above)) above--;
    const note = source.notes.get(above);
    if (note === undefined || note <= floor || DETACHED.test(lineAt(source, note))) return first;
    // Only Haddock says by its form that it belongs to what follows, even after a blank line.
    if (above < first - 1 && !HADDOCK.test(lineAt(source, note))) return first;
    first = note;
  }
}

/** Where indentation ends a block, a grammar may count the next definition's comment into it. */
function lastLine(source: Source, [first, end]: LineRange): number {
  let last = end;
  for (;;) {
    while (last > first && isBlank(source, last)) last--;
    const note = source.notes.get(last);
    if (note === undefined || note <= first || indentAt(source, note) > indentAt(source, first)) return last;
    last = note - 1;
  }
}

function definitionOf(node: SyntaxNode, reading: DefinitionReading, source: Source, floor: number): Definition {
  const { name, at, body, isFunction = false, owner, secondary } = reading;
  const range = rangeOf(node);
  const members: Definition[] = [];
  if (body) collect(body.namedChildren, source, members, isFunction);
  return {
    name,
    range: [firstLine(source, range[0], floor), lastLine(source, range)],
    line: at.startPosition.row + 1,
    members,
    ...(owner && { owner }),
    ...(secondary && { secondary }),
  };
}

function collect(nodes: readonly SyntaxNode[], source: Source, into: Definition[], inFunction: boolean): void {
  const { language } = source;
  /** The definition just before, with nothing but comments between. */
  let neighbour: Definition | undefined;
  for (const node of nodes) {
    if (language.comments.includes(node.type)) continue;
    const reading = read(node, language);
    if (!reading && language.attributes?.includes(node.type)) continue;
    const previous = neighbour;
    neighbour = undefined;
    if (reading?.kind === 'import' && !inFunction) source.imports.push(rangeOf(node));
    if (reading?.kind === 'group') collect(reading.nodes, source, into, inFunction);
    if (reading?.kind !== 'definition') continue;

    const definition = definitionOf(node, reading, source, into.at(-1)?.range[1] ?? 0);
    if (inFunction && reading.isVariable && definition.members.length === 0) continue;
    // A struct and its `impl` share a name too, but are neither overloads nor clauses.
    const isBlock = Boolean(reading.body) && !reading.isFunction;
    const follows = previous?.name === definition.name && previous.owner === definition.owner && !isBlock;
    if (follows && language.hasClauses) {
      previous.range[1] = definition.range[1];
      if (!definition.secondary) delete previous.secondary;
      neighbour = previous;
    } else {
      if (follows) definition.continues = true;
      if (!isBlock) neighbour = definition;
      into.push(definition);
    }
  }
}

function errorsIn(root: SyntaxNode): LineRange[] {
  const errors: LineRange[] = [];
  const pending = root.hasError ? [root] : [];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const inner = node.type === 'ERROR' ? [] : node.children.filter((child) => child.hasError || child.isMissing);
    if (inner.length === 0) errors.push(rangeOf(node));
    for (const child of inner) pending.push(child);
  }
  return errors;
}

function notesAmong(nodes: readonly SyntaxNode[], lines: readonly string[]): Map<number, number> {
  const standsAlone = ({ startPosition: start, endPosition: end }: SyntaxNode): boolean =>
    !lines[start.row]?.slice(0, start.column).trim() &&
    (end.column === 0 || /^\s*($|\/\/)/.test(lines[end.row]?.slice(end.column) ?? ''));
  return new Map(
    nodes
      .filter(standsAlone)
      .map(rangeOf)
      .map(([first, last]) => [last, first]),
  );
}

/** In the file's order. A broken rule inside a parse error may be only an effect of that error. */
export function faultsOf(root: SyntaxNode, language: Language, text: string): SyntaxFault[] {
  const errors = errorsIn(root);
  const broken = mergeRanges(language.faults?.(root, text.split('\n')) ?? []);
  return [
    ...errors.map((range) => ({ range })),
    ...broken.map((range) => ({ range, isCertain: !errors.some((error) => overlaps(error, range)) })),
  ].sort((a, b) => byStart(a.range, b.range));
}

/** `text` is what was parsed, with `\n` endings. */
export function outlineOf(root: SyntaxNode, language: Language, text: string): Outline {
  const lines = text.split('\n');
  const comments = root.descendantsOfType(language.comments);
  const attributes = language.attributes ? root.descendantsOfType(language.attributes) : [];
  const source: Source = { language, lines, notes: notesAmong([...comments, ...attributes], lines), imports: [] };
  const definitions: Definition[] = [];
  collect(root.namedChildren, source, definitions, false);
  return {
    definitions,
    imports: source.imports,
    comments: [...comments, ...(language.docstrings?.(root) ?? [])].map(rangeOf).sort(byStart),
    errors: faultsOf(root, language, text).map(({ range }) => range),
  };
}
