import leven from 'leven';
import type { Problem } from '../../reply/result';
import type { Intent } from '../../intent';
import { splitLines } from '../../text/lines';
import { shownText } from '../../view/extent';
import type { ShownFile } from '../../task/files';
import { wordsIn } from '../../locate/words';
import { isTelling, type Comparison } from './comparison';
import { essenceOfLine } from './spelling';

const baseName = (path: string): string => path.replace(/.*[/\\]/, '');
const folded = (path: string): string =>
  path
    .toLowerCase()
    .replaceAll('\\', '/')
    .replace(/(?<=[^/])\.[^./]*$/, '')
    .replace(/[-_ ]/g, '');
const digitsOf = (path: string): string => path.replace(/\D/g, '');

/** Whether one path may be a slip for the other: another root, extension or spelling. */
function isSlip(path: string, other: string): boolean {
  const [own, theirs] = [folded(path), folded(other)];
  if (digitsOf(baseName(path)) !== digitsOf(baseName(other))) return false;
  return baseName(own) === baseName(theirs) || leven(own, theirs) <= Math.min(2, baseName(theirs).length / 3);
}

function isVersionOf(text: string, { after }: Comparison): boolean {
  const old = splitLines(text).map(essenceOfLine).filter(isTelling);
  const fresh = new Set(after.essences.filter(isTelling));
  const shared = old.filter((essence) => fresh.has(essence)).length;
  // A tiny file may have no line left as it was, but keeps most of its words.
  const words = new Set(wordsIn(after.text));
  if (old.length <= 2 && fresh.size <= 3)
    return wordsIn(text).filter((word) => words.has(word)).length * 4 >= wordsIn(text).length * 3 && old.length > 0;
  return shared * 2 >= old.length ? shared > 0 && shared * 3 >= fresh.size : shared > 2 && shared * 2 >= fresh.size;
}

/** New files that hold what was meant for a shown one, which is left as it was. */
export function twinsIn(changed: readonly Comparison[], shown: readonly ShownFile[], intent: Intent): Problem[] {
  const untouched = shown.filter(({ path }) => !changed.some((file) => file.path === path));
  return changed
    .filter(({ exists }) => !exists.before)
    .flatMap((file) => {
      const { path } = file;
      const twin = untouched.find((other) => isSlip(path, other.path) && isVersionOf(shownText(other), file));
      if (!twin || intent.createsFiles || intent.spells(path)) return [];
      const ownWords = wordsIn(path).filter((word) => !wordsIn(twin.path).includes(word));
      const isAskedFor = ownWords.length > 0 && ownWords.every((word) => wordsIn(intent.text).includes(word));
      // Without an instruction, a sibling in a folder of its own may well be meant.
      const maySibling =
        intent.text === '' &&
        ownWords.length > 0 &&
        path.split('/').length === twin.path.split('/').length &&
        baseName(path) === baseName(twin.path);
      const reason = `it would be a second copy of ${twin.path}; write to that path instead`;
      return isAskedFor || maySibling ? [] : { path, reason };
    });
}
