// Tests whether an instruction holds a name, a path or a word of the code. It gives no word a meaning.
import leven from 'leven';
import { termsIn } from '../../locate/words';

const WORD_CHARACTER = /\w/;

/** The offsets at which `text` holds `part`, other than as a piece of a longer word. */
export function findWhole(text: string, part: string): number[] {
  const joins = (a = '', b = ''): boolean => WORD_CHARACTER.test(a) && WORD_CHARACTER.test(b);
  const offsets: number[] = [];
  for (let at = part === '' ? -1 : text.indexOf(part); at >= 0; at = text.indexOf(part, at + part.length))
    if (!joins(text[at - 1], part[0]) && !joins(part.at(-1), text[at + part.length])) offsets.push(at);
  return offsets;
}

export const holdsWhole = (text: string, part: string): boolean => findWhole(text, part).length > 0;

/** As `holdsWhole`, in any case. */
export const spellsOut = (instruction: string, name: string): boolean =>
  holdsWhole(instruction.toLowerCase(), name.toLowerCase());

export const sharesTerm = (terms: ReadonlySet<string>, text: string): boolean =>
  termsIn(text).some((term) => terms.has(term));

export const identifiersIn = (text: string): string[] => text.match(/[\p{L}_$][\p{L}\p{N}_$]+/gu) ?? [];

/** The share of letters in which two texts differ, apart from case. */
export const relativeDistance = (a: string, b: string): number =>
  leven(a.toLowerCase(), b.toLowerCase()) / Math.max(a.length, b.length);
