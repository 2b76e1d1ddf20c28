// Finds what an instruction asks for beside its operations, so that half of it is never committed as the whole.
import type { Refactoring } from '../refactor/refactoring';

const BETWEEN_CLAUSES = /[.;!?]\s+|\n+|,?\s+(?:and|then)\s+|,\s+(?=also\b)/i;
const POLITE = /^(?:(?:and|then|also|please|finally|can you|could you),?\s+)*/i;

/** The verbs that ask for work, each with the operations whose own work they may describe. */
const VERBS: [verbs: RegExp, covers: Refactoring['kind'][]][] = [
  [/^(?:fix|write|document|implement|raise|throw|return|handle|simplify|rewrite|convert|optimi[sz]e|sort)\b/i, []],
  [/^(?:make(?! sure)|give|let|have|set)\b/i, ['addParameter', 'moveSymbols']],
  [/^(?:add|create)\b(?!.*\b(?:tests?|docstrings?|comments?|docs|hints)\b)/i, ['addParameter', 'moveSymbols']],
  [/^(?:add|create)\b/i, []],
  [/^(?:remove|delete|drop)\b/i, ['moveSymbols', 'moveFile']],
];

/** Every operation mends the places that use what it changes. */
const ABOUT_USES = /\b(?:us(?:e|age)s?|references?|imports?|importers|call(?:s|ers)?|alias|accordingly|param\w*)\b/i;

/** The first clause of an English instruction that asks for work which none of these operations does. */
export const findRemainder = (instruction: string, refactorings: readonly Refactoring[]): string | undefined =>
  instruction
    .split(BETWEEN_CLAUSES)
    .map((clause) => clause.trim().replace(POLITE, '').replace(/\.$/, ''))
    .find((clause) => {
      const [, covers] = VERBS.find(([verbs]) => verbs.test(clause)) ?? [];
      return covers && !ABOUT_USES.test(clause) && !refactorings.some(({ kind }) => covers.includes(kind));
    });
