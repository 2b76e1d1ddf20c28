// Parses the `NEED:` lines with which a model asks to see more code.
const NEED = /^[-*`\s]*NEED\**:[*`"'\s]*(.*?)[*`"'\s]*$/;
const MOST_NEEDS = 5;
const LONGEST_LINE = 400;

/** What an answer asks to see. One that also holds a block of code is an edit, and asks for nothing. */
export function needsIn(answer: string): string[] {
  const lines = answer.split(/\r?\n/).filter((line) => line.trim() !== '');
  const needs = lines.flatMap((line) => (line.length < LONGEST_LINE && NEED.exec(line)?.[1]) || []);
  const others = lines.length - needs.length - lines.filter((line) => line.startsWith('```')).length;
  const holdsCode = others > 0 && /^\s*(?:```|~~~|<{4}|<file|@@|\*\*\* )/m.test(answer);
  return holdsCode ? [] : [...new Set(needs)].slice(0, MOST_NEEDS);
}
