// GBNF for hunks whose old lines can only be the shown lines, in order, so that a quotation cannot miss or fit twice.
import { groupBy, indentOf, isBlank, parseDocument } from '../reply/text';
import { mergeRanges, type LineRange } from '../text/lines';
import { editableRanges } from '../view/surroundings';
import { folded, type Fold } from './folds';
import type { File } from './tags';

/** Above these, old lines are free text: a grammar is parsed for each request, and tried on each token. */
const MOST_LINES = 400;
const MOST_CHARS = 20_000;
/** A hunk may start at a line that occurs twice, if it goes on to be unique within this many lines. */
const LONGEST_OPENING = 4;

const LONG_DOCSTRING = /^\s+r?("""|''')(?!.*\1)/;

/** GBNF has JSON's escapes, except `\b` and `\f`. */
export const literal = (text: string): string =>
  JSON.stringify(text).replace(/\\(.)/g, (escape, code) => ({ b: '\\x08', f: '\\x0c' })[code as string] ?? escape);

export const anyOf = (texts: Iterable<string>): string => `(${Array.from(new Set(texts), literal).join(' | ')})`;

/** The runs of consecutive lines that may be edited. */
function editableRuns(file: File, folds: readonly Fold[]): string[][] {
  const { lines } = parseDocument(file.text);
  const ranges: LineRange[] = mergeRanges(editableRanges(file) ?? [[1, lines.length]]);
  return ranges.map(([first, last]) => folded(lines.slice(first - 1, last).join('\n'), folds).split('\n'));
}

/**
 * The indentation below which the successor of a removed line cannot stand: its own, unless it only ends its block.
 * A small model would else copy the indentation of the prompt's example.
 */
function leastIndent(lines: readonly (string | undefined)[], at: number): string {
  const isCode = (line: string | undefined): boolean => line === undefined || !/^\s*(?:#|\/\/|$)/.test(line);
  const [above, indent, below] = [lines.slice(0, at).findLast(isCode), lines[at], lines.slice(at + 1).find(isCode)].map(
    (line) => indentOf(line ?? ''),
  ) as [string, string, string];
  return above.length < indent.length || below.length >= indent.length ? indent : '';
}

/**
 * `q` quotes one line and adds any lines after it, `r` goes on from a line for as long as it likes, `s` does so as the
 * first line of a hunk, and `id` starts a hunk.
 */
function rulesForFile(id: string, runs: readonly string[][]): string[] {
  // An undefined line stands between runs, and no hunk crosses it.
  const lines = runs.flatMap((run) => [...run, undefined]);
  const places = groupBy([...lines.keys()], (at) => lines[at]);
  const starts = lines.flatMap((line, at) => {
    if (line === undefined || isBlank(line)) return [];
    let rivals = places.get(line) ?? [];
    for (let offset = 0; offset < LONGEST_OPENING && lines[at + offset] !== undefined; offset++) {
      rivals = rivals.filter((other) => lines[other + offset] === lines[at + offset]);
      const forced = Array.from({ length: offset }, (_, index) => `${id}q${at + index} `);
      if (rivals.length === 1) return [offset === 0 ? `${id}s${at}` : `${forced.join('')}${id}r${at + offset}`];
    }
    return [];
  });
  const onwardFrom = (at: number): string => (lines[at] === undefined ? '' : ` ${id}r${at}?`);
  const quotations = lines.flatMap((line, at) => {
    if (line === undefined) return [];
    const [text, next] = [`${id}t${at}`, lines[at + 1] ?? ''];
    // A small model that starts at a function's first line copies its whole docstring, so only a removal goes on into one.
    const onward = LONG_DOCSTRING.test(next)
      ? ` | ${literal(`-${line}\n-${next}\n`)} added*${onwardFrom(at + 2)}`
      : onwardFrom(at + 1);
    const successor = `${literal(`+${leastIndent(lines, at)}`)} code`;
    return [
      `${text} ::= ${literal(`${line}\n`)}`,
      `${id}q${at} ::= [ -]${line === '' ? '?' : ''} ${text} added*`,
      `${id}r${at} ::= ${id}q${at}${onward}`,
      `${id}s${at} ::= (" " ${text} added* | "-" ${text} (${successor} added*)?)${onward}`,
    ];
  });
  return [`${id} ::= "@@\\n" added* (${starts.join(' | ') || 'added'})`, ...quotations];
}

/**
 * After a sign, a small model often counts one space too many. So where the shown lines are indented in whole steps,
 * an added line is too. Only a line of a block comment, which starts with `*`, may stand between steps. Nor may the
 * line start with a second sign, such as the `!` of a context diff.
 */
function addedRules(lines: readonly string[]): string[] {
  const widths = lines.flatMap((line) => /^ *(?=[^\s*])/.exec(line)?.[0].length ?? []);
  const step = [4, 2].find((size) => widths.some(Boolean) && widths.every((width) => width % size === 0));
  const text = step
    ? String.raw`(("${' '.repeat(step)}"+ [^ \n] | [^ !+\n] | "${' '.repeat(step)}"* " *") [^\n]*)?`
    : String.raw`[^\n]*`;
  return ['added ::= "+" code', String.raw`code ::= ${text} "\n"`];
}

/** Defines `hunks`: a block of hunks for one of the writable files. */
export function hunkRules(files: readonly File[], fence: string, folds: readonly Fold[]): string[] {
  const writable = files.filter(({ readOnly }) => !readOnly);
  const runs = writable.map((file) => editableRuns(file, folds));
  const all = runs.flat(2);
  const added = addedRules(all);
  const open = (path: string): string => literal(`File: ${path}\n${fence}diff\n`);
  if (writable.length === 0 || all.length > MOST_LINES || all.join('').length > MOST_CHARS) {
    const hunk = String.raw`("@@\n" (added | ([- ] [^\n]*)? "\n")+)+`;
    return [`hunks ::= "File: " path ${literal(`\n${fence}diff\n`)} ${hunk} ${literal(fence)}`, ...added];
  }
  return [
    `hunks ::= (${writable.map(({ path }, at) => `${open(path)} f${at}+`).join(' | ')}) ${literal(fence)}`,
    ...added,
    ...runs.flatMap((own, at) => rulesForFile(`f${at}`, own)),
  ];
}
