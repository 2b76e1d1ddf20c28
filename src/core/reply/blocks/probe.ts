// Reads a block as a list of complete definitions: of the top level, or of one of the file's classes or modules.
// A method seldom parses alone, so the block is parsed inside the first and last lines of each possible owner.
import type { Definition, Outline } from '../../syntax/outline';
import { contains, overlaps } from '../../text/lines';
import { isPlaceholder } from '../guards/placeholder';
import { indentOf, isBlank, wordsOf } from '../text';
import { linesAt, trimBlankLines, type Source } from './source';

/** One way to read a block, with the text to parse for it. */
export interface Probe {
  /** The definitions around the block, outermost first. */
  owners: Definition[];
  /** The block, indented as their members are. */
  lines: string[];
  text: string;
  /** How many lines of `text` come before the block. */
  offset: number;
  /** The model wrote it flush left. */
  isShifted: boolean;
  /** The model wrote its owner's first line above it. */
  isWrapped: boolean;
}

/** The ranges of `definitions` and `comments` count in `lines`. */
export interface BlockReading extends Probe, Pick<Outline, 'definitions' | 'comments'> {}

/** In PHP, Vue and Svelte, code is code only after such a line. */
const OPENS_CODE = /^<(?:\?php|script\b)/;

export function createProbe({ lines: file }: Source, lines: string[], owners: Definition[] = []): Probe {
  const opener = OPENS_CODE.test(lines[0] ?? '') ? undefined : file.find((line) => OPENS_CODE.test(line));
  const above = [
    ...(opener === undefined ? [] : [opener]),
    ...owners.flatMap(({ range, members }) => linesAt(file, [range[0], (members[0]?.range[0] ?? 0) - 1])),
  ];
  const below = owners.toReversed().flatMap(({ range, members }) => file.slice(members.at(-1)?.range[1], range[1]));
  const text = [...above, ...lines, ...below, opener?.startsWith('<script') ? '</script>' : ''].join('\n');
  return { owners, lines, text, offset: above.length, isShifted: false, isWrapped: false };
}

function probeInside(source: Source, body: string[], owners: Definition[], owner: Definition): Probe[] {
  const file = source.lines;
  const isWrapped = body[0]?.trimEnd() === file[owner.line - 1]?.trimEnd();
  const hasCloser = owner.range[1] > (owner.members.at(-1)?.range[1] ?? 0) && body.at(-1) === file[owner.range[1] - 1];
  const written = isWrapped ? trimBlankLines(body.slice(1, hasCloser ? -1 : undefined)) : body;
  const [wanted, given] = [indentOf(file[(owner.members[0]?.line ?? 0) - 1] ?? ''), indentOf(written[0] ?? '')];
  const words = new Set(written.filter((line) => indentOf(line) === given).flatMap(wordsOf));
  if (
    (given !== wanted && given !== '') ||
    !owner.members.some(({ name }) => wordsOf(name).every((word) => words.has(word)))
  )
    return [];
  const lines = given === wanted ? written : written.map((line) => (isBlank(line) ? line : wanted + line));
  return [{ ...createProbe(source, lines, owners), isShifted: given !== wanted, isWrapped }];
}

/** The top level first, then each shown definition with a member that the block may name. */
export function listProbes(source: Source, body: string[]): Probe[] {
  const within = (definitions: readonly Definition[], outer: Definition[]): Probe[] =>
    definitions
      .filter(
        ({ range, members }) => members.length > 0 && (source.parts?.some((part) => overlaps(part, range)) ?? true),
      )
      .flatMap((owner) => [
        ...probeInside(source, body, [...outer, owner], owner),
        ...within(owner.members, [...outer, owner]),
      ]);
  return [createProbe(source, body), ...within(source.outline?.definitions ?? [], [])];
}

/** The outline of a probe's text, with lines counted from the start of the block. */
export function shiftOutline(outline: Outline, { offset, owners }: Probe): Outline {
  const shift = ([first, last]: Definition['range']): Definition['range'] => [first - offset, last - offset];
  const members = owners.reduce((list) => (list.length === 1 ? (list[0]?.members ?? []) : []), outline.definitions);
  return {
    definitions: members.map((own) => ({ ...own, range: shift(own.range), line: own.line - offset })),
    imports: outline.imports.map(shift),
    comments: outline.comments.map(shift),
    errors: outline.errors,
  };
}

/** Undefined unless the probe parses, and every line of the block belongs to a definition. */
export function readProbe(probe: Probe, outline: Outline | undefined): BlockReading | undefined {
  if (outline?.errors.length !== 0) return undefined;
  const { definitions, comments } = shiftOutline(outline, probe);
  const { lines } = probe;
  const isCovered = (line: string, at: number): boolean =>
    isBlank(line) || definitions.some(({ range }) => contains(range, [at + 1, at + 1]));
  const isSound = ({ range }: Definition, at: number): boolean =>
    range[0] > (definitions[at - 1]?.range[1] ?? 0) &&
    range[1] <= lines.length &&
    !isPlaceholder(lines[range[0] - 1] ?? '');
  return lines.every(isCovered) && definitions.every(isSound) ? { ...probe, definitions, comments } : undefined;
}
