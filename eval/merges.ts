// Finds the real merges of a clone that conflict, and compares what two files have in a marked hunk's place.
import { execFileSync } from 'node:child_process';

export interface RealMerge {
  commit: string;
  ours: string;
  theirs: string;
  /** The conflicted files that both sides have. */
  paths: string[];
}

export const git = (clone: string, args: readonly string[], input = ''): string =>
  execFileSync('git', ['-C', clone, ...args], { encoding: 'utf8', maxBuffer: Infinity, input, stdio: 'pipe' });

/** Newest first. It writes objects, so the clone must be our own. */
export function findMerges(clone: string, tip: string): RealMerge[] {
  const lines = git(clone, ['rev-list', '--min-parents=2', '--max-parents=2', '--parents', tip]).split('\n');
  const merges = lines.filter(Boolean).map((line) => line.split(' '));
  const input = merges.map(([, ours, theirs]) => `${ours} ${theirs}\n`).join('');
  const flags = ['--stdin', '--no-messages', '--allow-unrelated-histories'];
  const records = git(clone, ['merge-tree', ...flags], input).split('\0\0');
  return merges.flatMap(([commit = '', ours = '', theirs = ''], at) => {
    const inStage = (stage: number): string[] =>
      Array.from(records[at]?.matchAll(new RegExp(` ${stage}\t([^\0]*)`, 'g')) ?? [], ([, path = '']) => path);
    const paths = inStage(2).filter((path) => inStage(3).includes(path));
    return paths.length > 0 ? { commit, ours, theirs, paths } : [];
  });
}

const squash = (text: string): string => text.replace(/\s+/g, '');

/** The lines next to a hunk, nearest first, as far as needed to be unique in the file: at least two. */
function chooseAnchor(file: string, lines: readonly string[], join: (lines: string[]) => string): string {
  for (let count = 2; ; count += 1) {
    const anchor = join(lines.slice(0, count));
    if (count >= lines.length || file.indexOf(anchor) === file.lastIndexOf(anchor)) return anchor;
  }
}

export interface RealHunk {
  text: string;
  /** What a version of the file has in the hunk's place, without white space. Undefined if the lines around it changed. */
  placeIn(version: string): string | undefined;
}

/** It reads the markers apart from the product's own code, to check that. */
export function splitHunks(marked: string): RealHunk[] {
  const parts = marked.split(/(^<{7} .*\r?\n[^]*?^>{7} .*\r?\n)/m);
  const framed = (text: string): string => `\0${squash(text)}\0`;
  const linesOf = (at: number): string[] =>
    `${at === 0 ? '\0\n' : ''}${parts[at]}${at === parts.length - 1 ? '\n\0' : ''}`
      .split('\n')
      .map(squash)
      .filter(Boolean);
  return parts.flatMap((text, at) => {
    if (at % 2 === 0) return [];
    const above = chooseAnchor(framed(marked), linesOf(at - 1).reverse(), (lines) => lines.reverse().join(''));
    const below = chooseAnchor(framed(marked), linesOf(at + 1), (lines) => lines.join(''));
    const placeIn = (version: string): string | undefined => {
      const whole = framed(version);
      const start = whole.indexOf(above);
      const end = whole.indexOf(below, start + above.length);
      return !above || !below || start < 0 || end < 0 ? undefined : whole.slice(start + above.length, end);
    };
    return { text, placeIn };
  });
}
