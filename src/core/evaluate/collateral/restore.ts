// Puts dropped comments and blank lines back into a file's text, where that cannot change behaviour.
import { splitLines } from '../../text/lines';
import { SUPPRESSION } from '../hollow/patterns';
import type { Comparison } from './comparison';
import type { Stray } from './strays';
import { hasCode, type Line, type AnalysedText } from './version';

/** A comment is prose if it reads as a phrase. Anything else may be a directive, and Rust compiles `///`. */
function isProse({ comment }: Line): boolean {
  const body = comment.replace(/\*\/\s*$/, '').replace(/^\s*(?:#|\/\/|--|\/\*+|\*)(?:\s+|$)/, '');
  const isPhrase = /^(?:\p{Lu}\p{Ll}*,? \S|\p{Ll}+,? \p{L}+,? \p{L}|\p{Lo}|SPDX-|\s*$)/u.test(body);
  return isPhrase && !/[@=]|coding:/.test(body) && !SUPPRESSION.test(comment);
}

export function isRestorable({ path, before, after }: Comparison, { swap, kind, old }: Stray): boolean {
  // In a component file the parser sees only the script.
  if (!swap || !before.outline || after.outline?.errors.length !== 0 || /\.(?:vue|svelte)$/.test(path)) return false;
  const lines = [...before.lines.slice(...swap.old), ...after.lines.slice(...swap.fresh)];
  const [above, below] = [after.lines[swap.fresh[0] - 1], after.lines[swap.fresh[1]]];
  // A directive, like a backslash, applies to the very next line.
  const binds = above !== undefined && (above.text.endsWith('\\') || !isProse(above));
  const isInString = lines.some(({ inString }) => inString) || (below?.inString === true && hasCode(below));
  return !binds && !isInString && (kind === 'blank' || old.every(isProse));
}

export function restoreStrays({ before, after }: Comparison, strays: readonly Stray[]): string {
  const mark = after.text.startsWith('\ufeff') ? '\ufeff' : '';
  const ending = /\r?\n/.exec(after.text)?.[0] ?? '\n';
  const isOpenEnded = !after.text.endsWith('\n');
  const lines = splitLines(after.text.slice(mark.length) + (isOpenEnded ? ending : ''));
  const swaps = strays.flatMap(({ swap }) => swap ?? []);
  for (const { old, fresh } of swaps.sort((a, b) => b.fresh[0] - a.fresh[0] || b.fresh[1] - a.fresh[1]))
    lines.splice(fresh[0], fresh[1] - fresh[0], ...before.lines.slice(...old).map(({ text }) => text + ending));
  return mark + (isOpenEnded ? lines.join('').replace(/\r?\n$/, '') : lines.join(''));
}

/** True if two versions differ only in comments and blank lines, outside strings. */
export function haveSameCode(a: AnalysedText, b: AnalysedText): boolean {
  const codeOf = ({ lines }: AnalysedText): string =>
    lines.flatMap((line) => (line.inString ? line.text : hasCode(line) ? line.code.trimEnd() : [])).join('\n');
  return codeOf(a) === codeOf(b);
}
