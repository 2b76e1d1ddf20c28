// Parses `PATH:FIRST-LAST` and `PATH::NAME`, and resolves them to lines.
import { AgentError } from '../errors';
import type { LineRange } from '../text/lines';
import { shellWord, showPath } from '../text/quoting';
import { allDefinitions, definitionsNamed, ownName, type NamedRange } from '../syntax/definitions';
import type { Outline } from '../syntax/outline';
import { nearestWords, plural } from '../text/wording';

/** `PATH:FIRST-LAST` or `PATH::NAME`, with the path as it was typed. */
export type PartSpec = { path: string; range: LineRange } | { path: string; name: string };

const MOST_CANDIDATES = 12;

/** Every way to read the text as a part. A path and a C++ name may both hold `::`, so the files must decide. */
export function partReadings(text: string): PartSpec[] {
  const [, path, first, last = first] = /^(.+):(\d+)(?:-(\d+))?$/s.exec(text) ?? [];
  const byName = [...text.matchAll(/(?<=.)::(?=.)/gs)].map(({ index }) => ({
    path: text.slice(0, index),
    name: text.slice(index + 2),
  }));
  return path === undefined ? byName : [{ path, range: [Number(first), Number(last)] }, ...byName];
}

export const showPart = (path: string, [first, last]: LineRange): string => `${showPath(path)}:${first}-${last}`;

export function checkedRange(path: string, range: LineRange, lineCount: number): LineRange {
  const [first, last] = range;
  if (first >= 1 && first <= last && last <= lineCount) return range;
  const cause = last > lineCount ? `the file has ${plural(lineCount, 'line')}` : 'lines count upwards from 1';
  const all = lineCount > 0 ? [`its lines are ${showPart(path, [1, lineCount])}`] : [];
  throw new AgentError('usage', `${showPart(path, range)} is no part of the file: ${cause}`, all);
}

/** The one definition of that name. An error offers the candidates in a form that can be pasted. */
export function rangeNamed(path: string, name: string, outline: Outline | undefined): LineRange {
  if (!outline) {
    throw new AgentError('usage', `cannot look for ${name}: no parser reads ${showPath(path)}`, [
      `name its lines instead, as in ${shellWord(`${path}:1-20`)}`,
    ]);
  }
  const matches = definitionsNamed(outline, name);
  if (matches.length === 1 && matches[0]) return matches[0].range;
  const all = allDefinitions(outline);
  const offer = ({ name: full, range }: NamedRange): string =>
    definitionsNamed(outline, full).length === 1 ? shellWord(`${path}::${full}`) : shellWord(showPart(path, range));
  if (matches.length > 1) {
    throw new AgentError('usage', `${showPath(path)} defines ${name} ${matches.length} times`, [
      `choose one of: ${matches.slice(0, MOST_CANDIDATES).map(offer).join(', ')}`,
    ]);
  }
  const asTyped = (full: string): string => (name.includes('.') ? full : ownName(full));
  const nearest = nearestWords(name, [...new Set(all.map((entry) => asTyped(entry.name)))], Infinity);
  const candidates = nearest
    .slice(0, MOST_CANDIDATES)
    .flatMap((word) => all.filter((entry) => asTyped(entry.name) === word))
    .slice(0, MOST_CANDIDATES);
  throw new AgentError(
    'usage',
    `${showPath(path)} does not define ${name}`,
    candidates.length > 0 ? [`the nearest are: ${candidates.map(offer).join(', ')}`] : [],
  );
}
