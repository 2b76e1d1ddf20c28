// Divides a large prompt's room among the ranked files.
import { TAG_CHARS } from './places';
import { roleOf } from './roles';

interface Sized {
  path: string;
  score: number;
  chars: number;
  /** It gets as much room as the best file. */
  required: boolean;
}

const FILES_SHOWN = 8;
/** Tests and docs that rank lower than this mostly repeat the code's words. Those that matter are chosen apart. */
const RANKS_OF_ANY_ROLE = 3;
const LARGEST_SHARE = 100_000;
/** Less would buy only stray lines. */
const SMALLEST_SHARE = 1000;
/** Cutting a file up to this size saves little, and may cut away the place. */
const ALWAYS_WHOLE = 16_000;
/** A file's chance of holding the place falls much faster than its score. */
const FALL = 6;

/** The characters that each file may take, in the order of `ranked`, which is best first. A file that gets none is absent. */
export function shareRoom(ranked: readonly Sized[], total: number): Map<string, number> {
  const bestScore = ranked[0]?.score || 1;
  const likely = ranked.filter(({ path }, rank) => rank < RANKS_OF_ANY_ROLE || roleOf(path) === 'code');
  const claims = ranked
    .filter((file) => file.required || likely.slice(0, FILES_SHOWN).includes(file))
    .map(({ path, score, chars, required }) => {
      const size = chars + TAG_CHARS;
      const weight = LARGEST_SHARE * (required ? 1 : (score / bestScore) ** FALL);
      return { path, size, weight: Math.max(weight, chars <= ALWAYS_WHOLE ? size : 1), share: 0 };
    });
  let [room, weights] = [total, claims.reduce((sum, { weight }) => sum + weight, 0)];
  // Those that need the least of their claim go first, and leave the rest to the others.
  for (const claim of claims.toSorted((a, b) => a.size / a.weight - b.size / b.weight)) {
    claim.share = Math.min(claim.size, claim.weight * Math.min(1, room / weights));
    room -= claim.share;
    weights -= claim.weight;
  }
  const useful = claims.filter(({ share, size }) => share >= Math.min(size, SMALLEST_SHARE));
  return new Map(useful.map(({ path, share }) => [path, share]));
}
