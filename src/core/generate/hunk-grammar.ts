// GBNF for hunks whose old lines can only be the shown lines, in order, so that a quotation cannot miss or fit twice.
import { groupBy, isBlank, parseDocument } from '../reply/text';
import { mergeRanges, type LineRange } from '../text/lines';
import { editableRanges } from '../view/surroundings';
import type { File } from './tags';

/** Above these, old lines are free text: a grammar is parsed for each request, and tried on each token. */
const MOST_LINES = 400;
const MOST_CHARS = 20_000;
/** A hunk may start at a line that occurs twice, if it goes on to be unique within this many lines. */
const LONGEST_OPENING = 4;

const LONG_DOCSTRING = /^\s+r?("""|''')(?!.*\1)/;

/** The places of the lines of long docstrings. */
function docstringLines(lines: readonly (string | undefined)[]): Set<number> {
  const places = new Set<number>();
  let quotes: string | undefined;
  for (const [at, line] of lines.entries()) {
    if (line === undefined) quotes = undefined;
    else if (quotes) {
      places.add(at);
      if (line.includes(quotes)) quotes = undefined;
    } else if (/:\s*$/.test(lines[at - 1] ?? '')) {
      quotes = LONG_DOCSTRING.exec(line)?.[1];
      if (quotes) places.add(at);
    }
  }
  return places;
}

/** GBNF has JSON's escapes, except `\b` and `\f`. */
export const literal = (text: string): string =>
  JSON.stringify(text).replace(/\\(.)/g, (escape, code) => ({ b: '\\x08', f: '\\x0c' })[code as string] ?? escape);

export const anyOf = (texts: Iterable<string>): string => `(${Array.from(new Set(texts), literal).join(' | ')})`;

/** The runs of consecutive lines that may be edited. */
function editableRuns(file: File): string[][] {
  const { lines } = parseDocument(file.text);
  const ranges: LineRange[] = mergeRanges(editableRanges(file) ?? [[1, lines.length]]);
  return ranges.map(([first, last]) => lines.slice(first - 1, last));
}

/** `q` quotes one line and adds any lines after it, `r` goes on from a line for as long as it likes, and `id` starts a hunk. */
function rulesForFile(id: string, runs: readonly string[][], isAboutCode: boolean): string[] {
  // An undefined line stands between runs, and no hunk crosses it.
  const lines = runs.flatMap((run) => [...run, undefined]);
  const places = groupBy([...lines.keys()], (at) => lines[at]);
  const skipped = isAboutCode ? docstringLines(lines) : undefined;
  const starts = lines.flatMap((line, at) => {
    if (line === undefined || isBlank(line) || skipped?.has(at)) return [];
    let rivals = places.get(line) ?? [];
    for (let offset = 0; offset < LONGEST_OPENING && lines[at + offset] !== undefined; offset++) {
      rivals = rivals.filter((other) => lines[other + offset] === lines[at + offset]);
      const forced = Array.from({ length: offset }, (_, index) => `${id}q${at + index} `);
      if (rivals.length === 1) return [`${forced.join('')}${id}r${at + offset}`];
    }
    return [];
  });
  const onwardFrom = (at: number): string => (lines[at] === undefined ? '' : ` ${id}r${at}?`);
  const quotations = lines.flatMap((line, at) => {
    if (line === undefined) return [];
    const next = lines[at + 1] ?? '';
    // A small model that starts at a function's first line copies its whole docstring, so only a removal goes on into one.
    const onward = LONG_DOCSTRING.test(next)
      ? ` | ${literal(`-${line}\n-${next}\n`)} added*${onwardFrom(at + 2)}`
      : onwardFrom(at + 1);
    return [
      `${id}q${at} ::= [ -]${line === '' ? '?' : ''} ${literal(`${line}\n`)} added*`,
      `${id}r${at} ::= ${id}q${at}${onward}`,
    ];
  });
  return [`${id} ::= "@@\\n" added* (${starts.join(' | ') || 'added'})`, ...quotations];
}

/**
 * After a sign, a small model often counts one space too many. So where the shown lines are indented in whole steps,
 * an added line is too. Only a line of a block comment, which starts with `*`, may stand between steps. Nor may the
 * line start with a second sign, such as the `!` of a context diff.
 */
function addedRule(lines: readonly string[]): string {
  const widths = lines.flatMap((line) => /^ *(?=[^\s*])/.exec(line)?.[0].length ?? []);
  const step = [4, 2].find((size) => widths.some(Boolean) && widths.every((width) => width % size === 0));
  const text = step
    ? String.raw`(("${' '.repeat(step)}"+ [^ \n] | [^ !+\n] | "${' '.repeat(step)}"* " *") [^\n]*)?`
    : String.raw`[^\n]*`;
  return String.raw`added ::= "+" ${text} "\n"`;
}

/** Defines `hunks`: a block of hunks for one of the writable files. If `isAboutCode`, none starts in a long docstring. */
export function hunkRules(files: readonly File[], fence: string, isAboutCode: boolean): string[] {
  const writable = files.filter(({ readOnly }) => !readOnly);
  const runs = writable.map(editableRuns);
  const all = runs.flat(2);
  const added = addedRule(all);
  const open = (path: string): string => literal(`File: ${path}\n${fence}diff\n`);
  if (writable.length === 0 || all.length > MOST_LINES || all.join('').length > MOST_CHARS) {
    const hunk = String.raw`("@@\n" (added | ([- ] [^\n]*)? "\n")+)+`;
    return [`hunks ::= "File: " path ${literal(`\n${fence}diff\n`)} ${hunk} ${literal(fence)}`, added];
  }
  return [
    `hunks ::= (${writable.map(({ path }, at) => `${open(path)} f${at}+`).join(' | ')}) ${literal(fence)}`,
    added,
    ...runs.flatMap((own, at) => rulesForFile(`f${at}`, own, isAboutCode)),
  ];
}
