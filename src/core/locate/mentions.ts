// Matches the paths that a text names to the repository's files.
import { baseName } from '../text/paths';
import type { Mention } from './query';
import { subjectOfFile } from './roles';

/** A file of the repository that the text names. */
export interface Mentioned {
  /** From 1, for the only file that a mention can mean, downwards. */
  certainty: number;
  /** Innermost first. */
  lines: number[];
}

const MOST_SAME_NAMED = 8;

function sharedEnd(a: readonly string[], b: readonly string[]): number {
  let count = 0;
  while (count < Math.min(a.length, b.length) && a.at(-1 - count) === b.at(-1 - count)) count++;
  return count;
}

/**
 * Which of the listed files the mentions mean. A trace may come from another machine or an installed copy, so paths
 * match from their ends. Only listed paths come back, so no text can bring in an ignored or outside file.
 */
export function resolveMentions(mentions: readonly Mention[], paths: readonly string[]): Map<string, Mentioned> {
  const wanted = new Set(mentions.map(({ path }) => baseName(path)));
  const sameNamed = new Map<string, string[][]>();
  for (const path of paths) {
    const name = baseName(path);
    if (wanted.has(name)) sameNamed.set(name, [...(sameNamed.get(name) ?? []).slice(-500), path.split('/')]);
  }
  const found = new Map<string, Mentioned>();
  let frames = 0;
  for (const { path, line } of mentions) {
    const names = path.split('/').filter((name) => !/^\.{0,2}$/.test(name));
    const fits = (sameNamed.get(baseName(path)) ?? [])
      .map((own) => ({ own, shared: sharedEnd(own, names) }))
      .filter(({ own, shared }) => shared >= Math.min(2, names.length, own.length) && !names.includes('node_modules'));
    const most = Math.max(...fits.map(({ shared }) => shared));
    const best = fits.filter(({ shared }) => shared === most);
    const exact = best.filter(({ own }) => own.length === most);
    const meant = exact.length > 0 ? exact : best.length > MOST_SAME_NAMED ? [] : best;
    // Each frame further out is less likely to be the place.
    const certainty = (line === undefined ? 0.8 : 0.6 + 0.4 / (1 + frames / 2)) / meant.length;
    for (const { own } of meant) {
      const entry = found.get(own.join('/')) ?? { certainty, lines: [] };
      found.set(own.join('/'), {
        certainty: Math.max(certainty, entry.certainty),
        lines: line ? [...entry.lines, line] : entry.lines,
      });
    }
    if (line !== undefined && meant.length > 0) frames += 1;
  }
  return found;
}

/** Whether the text spells the file as a module: `Text.Pandoc.Readers.Org`, `click.core`, or just `Org`. */
export function moduleCertainty(path: string, names: ReadonlyMap<string, number>): number {
  const subject = subjectOfFile(path).replace(/[-_]/g, '');
  let best = 0;
  for (const [name, certainty] of names)
    if (name.toLowerCase().replace(/[-_]/g, '') === subject) best = Math.max(best, certainty);
  return best;
}
