// Small helpers for messages: plurals, lists, durations and tables.
import leven from 'leven';
import { showPath } from './quoting';

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export const asLines = (lines: readonly string[]): string => lines.map((line) => `${line}\n`).join('');

export function somePaths(paths: readonly string[], most = 5): string {
  const named = paths.slice(0, most).map(showPath).join(', ');
  return paths.length > most ? `${named} and ${paths.length - most} more` : named;
}

/** The first line of `text`, without control characters. */
export const firstLine = (text: string): string =>
  (text.trim().split(/[\r\n]/, 1)[0] ?? '').replace(/[\x00-\x1f\x7f-\x9f]+/g, ' ').trim();

export function shorten(line: string, most: number): string {
  if (line.length <= most) return line;
  const characters = Array.from(line);
  return characters.length > most ? `${characters.slice(0, most - 1).join('')}…` : line;
}

/** The candidates that `typed` may be a slip for, likeliest first: at most `most` letters away, or holding it. */
export function nearestWords(typed: string, candidates: readonly string[], most = 2): string[] {
  const word = typed.toLowerCase();
  const distance = (candidate: string): number =>
    Math.min(
      leven(word, candidate.toLowerCase()),
      word.length > 2 && candidate.toLowerCase().includes(word) ? 2 : Infinity,
    );
  return candidates
    .map((candidate) => ({ candidate, distance: distance(candidate) }))
    .filter((entry) => entry.distance <= most)
    .sort((a, b) => a.distance - b.distance)
    .map(({ candidate }) => candidate);
}

const SECONDS = { w: 604_800, d: 86_400, h: 3600, m: 60, s: 1 };

/** `90` gives `1m`. */
export function duration(seconds: number): string {
  const [unit, size] = Object.entries(SECONDS).find(([, length]) => seconds >= length) ?? ['s', 1];
  return `${Math.max(0, Math.floor(seconds / size))}${unit}`;
}

/** `7d` in seconds; undefined for other text. */
export function parseDuration(text: string): number | undefined {
  const [, count, unit] = /^(\d+)([wdhms])$/.exec(text.trim()) ?? [];
  return count === undefined ? undefined : Number(count) * SECONDS[unit as keyof typeof SECONDS];
}

/** Columns padded to their widest cell. */
export function table(rows: readonly (readonly string[])[]): string[] {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}
