// Finds a new file that holds what was meant for a shown one, under a slip of its path or under another name.
import leven from 'leven';
import { roleOf } from '../../locate/roles';
import { wordsIn } from '../../locate/words';
import { dottedExtension, possibleLanguages, shareLanguage } from '../../syntax/file-types';
import type { ShownFile } from '../../task/files';
import { baseName } from '../../text/paths';
import { showPath } from '../../text/quoting';
import { textsAt } from '../../view/extent';
import { spellsOut } from '../instruction/mentions';
import type { Comparison } from './comparison';
import type { Judged } from './judged';
import { normalizeLine } from './spelling';

/** A header, an interface or a stub stands beside its source under the same name. */
const DECLARATIONS = /\.(?:h|hh|hpp|hxx|inc|mli|pyi|pxd|rbi|rbs|d\.[cm]?ts)$/i;

/** Without its extension, case and punctuation. */
const foldPath = (path: string): string =>
  path
    .toLowerCase()
    .replaceAll('\\', '/')
    .replace(/(?<=[^/])\.\w+$/, '')
    .replace(/[^\p{L}\p{N}/]/gu, '');

function isSameName(path: string, other: string): boolean {
  const isEquivalent = dottedExtension(path) === dottedExtension(other) || shareLanguage(path, other);
  return foldPath(path) === foldPath(other) && isEquivalent && DECLARATIONS.test(path) === DECLARATIONS.test(other);
}

/** Another root, extension or spelling. Numbered files are a series. */
function isSimilarName(path: string, other: string): boolean {
  const [own, theirs] = [foldPath(path), foldPath(other)];
  if (baseName(own).replace(/\D/g, '') !== baseName(theirs).replace(/\D/g, '')) return false;
  return baseName(own) === baseName(theirs) || leven(own, theirs) <= Math.min(2, baseName(theirs).length / 3);
}

function isVersionOf(oldText: string, text: string): boolean {
  const [old = [], fresh = []] = [oldText, text].map((one) =>
    one.split('\n').flatMap((line) => (/[\p{L}\p{N}]/u.test(line) ? normalizeLine(line) : [])),
  );
  // A tiny file may have no line left as it was, but keeps most of its words.
  const isTiny = old.length <= 2 && fresh.length <= 3;
  const [units, present] = isTiny ? [wordsIn(oldText), new Set(wordsIn(text))] : [old, new Set(fresh)];
  const shared = units.filter((unit) => present.has(unit)).length;
  if (isTiny) return shared > 0 && shared * 4 >= units.length * 3;
  return shared * 2 >= old.length ? shared * 3 >= present.size && shared > 0 : shared > 2 && shared * 2 >= present.size;
}

/** True if the instruction has the new path, or all that sets it apart: a folder, an extension or its language. */
function isAskedFor(instruction: string, path: string, twin: string): boolean {
  const languages = shareLanguage(path, twin) ? [] : possibleLanguages(path);
  const ownWords = wordsIn(path).filter((word) => !wordsIn(twin).includes(word));
  if (spellsOut(instruction, baseName(path)) && baseName(path) !== baseName(twin)) return true;
  if (spellsOut(instruction.replaceAll(twin, ' '), path) || (path.endsWith(twin) && spellsOut(instruction, path)))
    return true;
  if (languages.some(({ name }) => spellsOut(instruction, name))) return true;
  return ownWords.length > 0 && ownWords.every((word) => wordsIn(instruction).includes(word));
}

/** True if the new code has most words of what the model was shown and could have changed. */
function isRewriteOf({ path, text, ranges, readOnly }: ShownFile, file: Comparison): boolean {
  if (readOnly || roleOf(file.path) !== 'code' || !shareLanguage(path, file.path)) return false;
  const [old, fresh] = [new Set(textsAt(text, ranges).flatMap(wordsIn)), new Set(wordsIn(file.after.text))];
  return old.size > 0 && [...old].filter((word) => fresh.has(word)).length * 4 >= old.size * 3;
}

/** Under an unlike name the copy may be meant, as a new class that is modelled on the old one is. */
export function findTwins(files: readonly Comparison[], shown: readonly ShownFile[], instruction: string): Judged[] {
  const untouched = shown.filter(({ path }) => !files.some((file) => file.path === path));
  return files
    .filter(({ isNew }) => isNew)
    .flatMap((file) => {
      const { path, after } = file;
      const slip = untouched.find(
        (other) =>
          isSimilarName(path, other.path) && (isSameName(path, other.path) || isVersionOf(other.text, after.text)),
      );
      if (slip) {
        const message = `it would be a second copy of ${showPath(slip.path)}; write to that path instead`;
        return isAskedFor(instruction, path, slip.path) ? [] : { path, line: 1, message, isCertain: true };
      }
      const source = untouched.find((other) => isRewriteOf(other, file));
      if (!source || spellsOut(instruction, baseName(path))) return [];
      const message = `this new file repeats code of ${showPath(source.path)}, which is left as it was`;
      return { path, line: 1, message, isCertain: false };
    });
}
