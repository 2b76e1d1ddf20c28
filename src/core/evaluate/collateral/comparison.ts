import { differences, type Difference, type Span } from '../../text/differences';
import { splitLines } from '../../text/lines';
import type { Outline } from '../../syntax/outline';
import { essenceOfLine, withoutCodeMarks, withoutSpace, withoutTrailingComment } from './spelling';

/** One version of a file. Its lists have an entry for each line. */
export interface Side {
  text: string;
  lines: string[];
  /** Empty for a blank line. */
  essences: string[];
  isComment: boolean[];
  outline?: Outline;
}

/** A line that both versions have, spelt differently. */
export interface Respelling {
  old: number;
  fresh: number;
  kind: 'indentation' | 'spacing' | 'lettering' | 'comment';
}

export interface Comparison {
  path: string;
  exists: { before: boolean; after: boolean };
  before: Side;
  after: Side;
  /** Where the text says something else, or blank lines come or go. */
  hunks: Difference[];
  respellings: Respelling[];
}

const PROSE = /\.(?:md|mdx|markdown|rst|txt|adoc)$/i;
const LINE_COMMENT = /^\s*(?:#(?:\s|$|!|#)|\/\/|--\s|;|%\s|\/\*|\*(?:\s|\/|$)|<!--.*-->\s*$)/;

function commentsOf(path: string, lines: readonly string[], outline: Outline | undefined): boolean[] {
  if (!outline) return lines.map((line) => (PROSE.test(path) ? /^\s*<!--.*-->\s*$/ : LINE_COMMENT).test(line));
  const flags = lines.map((line, at) => at === 0 && line.startsWith('#!'));
  for (const [first, last] of outline.comments) {
    const standsAlone = /^\s*(?:[#/]|--|\{-|[rubRUB]*["'])/.test(lines[first - 1] ?? '');
    flags.fill(true, standsAlone ? first - 1 : first, last);
  }
  return flags;
}

function sideOf(path: string, { text = '', outline }: { text?: string; outline?: Outline } = {}): Side {
  const lines = splitLines(text);
  const isComment = commentsOf(path, lines, outline);
  const essences = lines.map((line, at) => essenceOfLine(isComment[at] ? withoutCodeMarks(line) : line));
  return { text, lines, essences, isComment, outline };
}

const bare = (line: string): string => line.replace(/^\ufeff|\r?\n$/g, '');

function kindOf(old: string, fresh: string): Respelling['kind'] {
  if (withoutSpace(old) !== withoutSpace(fresh)) return 'lettering';
  return old.trim() !== '' && old.search(/\S/) + old.charAt(0) !== fresh.search(/\S/) + fresh.charAt(0)
    ? 'indentation'
    : 'spacing';
}

export function compare(path: string, ...versions: ({ text: string; outline?: Outline } | undefined)[]): Comparison {
  const [before, after] = [sideOf(path, versions[0]), sideOf(path, versions[1])];
  const [hunks, respellings]: [Difference[], Respelling[]] = [[], []];
  const keysIn = ({ lines, essences }: Side, span: Span): string[] =>
    positionsIn(span).map((at) => {
      const line = lines[at] ?? '';
      const code = PROSE.test(path) ? line : withoutTrailingComment(line);
      return code === line ? (essences[at] ?? '') : essenceOfLine(code);
    });

  function add(hunk: Difference): void {
    const last = hunks.at(-1);
    const isBlank = isBlankIn(before, hunk.old) && isBlankIn(after, hunk.fresh);
    if (isBlank || last?.old.end !== hunk.old.start || last.fresh.end !== hunk.fresh.start) hunks.push(hunk);
    else [last.old.end, last.fresh.end] = [hunk.old.end, hunk.fresh.end];
  }
  function pair(old: number, fresh: number): void {
    const [was, is] = [bare(before.lines[old] ?? ''), bare(after.lines[fresh] ?? '')];
    if (was === is) return;
    if (before.essences[old] === after.essences[fresh]) respellings.push({ old, fresh, kind: kindOf(was, is) });
    else if (essenceOfLine(withoutTrailingComment(was)) === after.essences[fresh])
      respellings.push({ old, fresh, kind: 'comment' });
    else add({ old: { start: old, end: old + 1 }, fresh: { start: fresh, end: fresh + 1 } });
  }

  // Lines that are exactly alike are paired first, since `}` is like any other `}` once its indentation is gone.
  for (const { old, fresh } of joinedOverBlanks(differences(before.lines.map(bare), after.lines.map(bare)), before)) {
    let [oldAt, freshAt] = [old.start, fresh.start];
    const inner = differences(keysIn(before, old), keysIn(after, fresh));
    for (const found of inner) {
      const hunk = { old: shifted(found.old, old.start), fresh: shifted(found.fresh, fresh.start) };
      while (oldAt < hunk.old.start) pair(oldAt++, freshAt++);
      [oldAt, freshAt] = [hunk.old.end, hunk.fresh.end];
      withBlanksApart(hunk, before, after).forEach(add);
    }
    while (oldAt < old.end) pair(oldAt++, freshAt++);
  }
  return { path, exists: { before: !!versions[0], after: !!versions[1] }, before, after, hunks, respellings };
}

/** Where lines were only modified, blank lines that went with them are a hunk of their own. */
function withBlanksApart(hunk: Difference, before: Side, after: Side): Difference[] {
  const { old, fresh } = hunk;
  const count = codeIn(before, old).length;
  if (count === 0 || count !== codeIn(after, fresh).length) return [hunk];
  const endOf = ({ essences }: Side, span: Span): number =>
    (positionsIn(span).findLast((at) => essences[at] !== '') ?? 0) + 1;
  const [oldEnd, freshEnd] = [endOf(before, old), endOf(after, fresh)];
  const blanks = { old: { ...old, start: oldEnd }, fresh: { ...fresh, start: freshEnd } };
  return oldEnd === old.end && freshEnd === fresh.end
    ? [hunk]
    : [{ old: { ...old, end: oldEnd }, fresh: { ...fresh, end: freshEnd } }, blanks];
}

const shifted = ({ start, end }: Span, by: number): Span => ({ start: start + by, end: end + by });

/** A blank line or a bracket that happens to match does not end a stretch of changes. */
function joinedOverBlanks(found: readonly Difference[], { essences }: Side): Difference[] {
  const joined: Difference[] = [];
  for (const { old, fresh } of found) {
    const last = joined.at(-1);
    if (last && essences.slice(last.old.end, old.start).every((essence) => !isTelling(essence)))
      [last.old.end, last.fresh.end] = [old.end, fresh.end];
    else joined.push({ old: { ...old }, fresh: { ...fresh } });
  }
  return joined;
}

/** It holds more than brackets and punctuation. */
export const isTelling = (line: string): boolean => /[\p{L}\p{N}]/u.test(line);

export const positionsIn = ({ start, end }: Span): number[] =>
  Array.from({ length: end - start }, (_, at) => start + at);

export const textIn = ({ lines }: Side, { start, end }: Span): string => lines.slice(start, end).join('');

/** The lines of a span that are neither blank nor comments. */
export const codeIn = ({ essences, isComment }: Side, span: Span): number[] =>
  positionsIn(span).filter((at) => essences[at] !== '' && !isComment[at]);

export const isBlankIn = ({ essences }: Side, span: Span): boolean =>
  positionsIn(span).every((at) => essences[at] === '');

/** The hunks that do more than drop comments, or add and drop blank lines. */
export const substanceOf = ({ before, after, hunks }: Comparison): Difference[] =>
  hunks.filter(({ old, fresh }) => !isBlankIn(after, fresh) || codeIn(before, old).length > 0);
