// Picks the real lines to show a model whose quotation did not match.
import { significant } from '../text';
import { IGNORING_INDENT, type Matcher } from './match';

const MARGIN = 2;
const MOST_LINES = 30;
const LONGEST_LINE = 400;

export function excerpt(lines: readonly string[], start: number, length: number): string {
  const from = Math.max(0, start - MARGIN);
  const to = Math.min(start + length + MARGIN, from + MOST_LINES);
  return lines
    .slice(from, Math.max(to, MARGIN))
    .map((line) => line.slice(0, LONGEST_LINE))
    .join('\n');
}

function startByVotes(matcher: Matcher, wanted: readonly string[]): number | undefined {
  const votes = new Map<number, number>();
  wanted.slice(0, MOST_LINES).forEach((line, offset) => {
    const starts = significant([line]).length > 0 ? (matcher.find([line], IGNORING_INDENT)?.starts ?? []) : [];
    for (const at of starts.slice(0, 100)) votes.set(at - offset, (votes.get(at - offset) ?? 0) + 1 / starts.length);
  });
  return [...votes].sort((a, b) => b[1] - a[1])[0]?.[0];
}

function startByWords(lines: readonly string[], wanted: readonly string[]): number | undefined {
  const words = [...new Set(significant(wanted)[0]?.match(/[\p{L}\p{N}_]+/gu))].slice(0, 8);
  let best: { at?: number; score: number } = { score: 0 };
  lines.forEach((line, at) => {
    const score = words.reduce((sum, word) => sum + (line.includes(word) ? word.length : 0), 0);
    if (score > best.score) best = { at, score };
  });
  return best.at;
}

/** The real lines that look most like `wanted`, for the model to copy from on its next try. */
export function nearestLines(matcher: Matcher, wanted: readonly string[]): string | undefined {
  const start = startByVotes(matcher, wanted) ?? startByWords(matcher.lines, wanted);
  return start === undefined ? undefined : excerpt(matcher.lines, start, wanted.length);
}
