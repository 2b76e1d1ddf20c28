import { wordsIn } from '../../locate/words';

/** How far two texts have the same words, from 0 to about 1. The first word counts a little more. */
export function likeness(a: string, b: string): number {
  const [own, other] = [wordsIn(a), wordsIn(b)];
  const shared = own.filter((word) => other.includes(word)).length;
  return (2 * shared + (own[0] === other[0] ? 1 : 0)) / (own.length + other.length + 1);
}
