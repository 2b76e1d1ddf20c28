// Finds a text that an instruction quotes and the result lacks.
import { isTestFile } from '../../locate/roles';
import type { Comparison } from '../collateral/comparison';
import type { CodeHunk } from '../collateral/focus';
import type { Judged } from '../collateral/judged';
import { decodeEscapes } from '../collateral/spelling';
import { joinLines } from '../collateral/version';
import { quoted } from '../quote';
import { isBare, type QuotedSwap } from './leftovers';
import { holdsWhole, relativeDistance } from './mentions';
import { countUnquotedWords, countWords, type Quote } from './quotes';

const LITERAL = /"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|`([^`]*)`|>([^<>{}]+)</g;
/** A text that is put together when the program runs, or a quote that stands for many. */
const TEMPLATE = /[#$]?\{[^}]*\}|\$\w+|%[\d.]*[a-z]|<\w+>/;
const CONCATENATION = /["'`]\s*(?:\+|\.\.?\s|<>|<<)|(?:\+|\s\.\.?|<>)\s*["'`]/;
/** A longer instruction is a report, and quotes what was seen as much as what is wanted. */
const MOST_WORDS = 25;

/** Without what escaping, wrapping and concatenation add to a text. */
const squeeze = (text: string): string => decodeEscapes(text).replace(/\\n|[\s"'‘’`\\+]|^\s*(?:#|\/\/|\*)/gm, '');

const literalsIn = (code: string): string[] =>
  [...code.matchAll(LITERAL)].map((match) => match.slice(1).find(Boolean) ?? '').filter((text) => /\p{L}/u.test(text));

/** The quotes that no changed file holds, before or after. */
export function findAbsentQuotes(files: readonly Comparison[], quotes: readonly Quote[]): Quote[] {
  const texts = files.flatMap(({ before, after }) => [after.text, before.text]);
  const absent = quotes.filter(({ text }) => !texts.some((one) => one.includes(text)));
  const squeezed = absent.length > 0 ? texts.map(squeeze) : [];
  return absent.filter(({ text }) => !squeezed.some((one) => one.includes(squeeze(text))));
}

interface Context {
  instruction: string;
  quotes: readonly Quote[];
  edits: readonly CodeHunk[];
  replacements: readonly QuotedSwap[];
}

/** The strings that the change writes, other than those that the instruction quotes. */
function findWritten({ edits, quotes }: Context): { text: string; edit: CodeHunk; index: number; isPlain: boolean }[] {
  return edits.flatMap((edit) =>
    edit.fresh.flatMap(({ code, index }) =>
      literalsIn(code)
        .filter(
          (text) =>
            text.length < 500 && !edit.file.before.text.includes(text) && !quotes.some((quote) => quote.text === text),
        )
        .map((text) => ({ text, edit, index, isPlain: !TEMPLATE.test(text) && !CONCATENATION.test(code) })),
    ),
  );
}

/** A quote may also be an example or a symptom, so its absence is certain only beside other text in its place. */
export function judgeAbsentQuote({ text, isCode }: Quote, context: Context): Judged[] {
  const { instruction, quotes, edits, replacements } = context;
  if (countUnquotedWords(instruction) > MOST_WORDS || text.length > 500) return [];
  const at = (edit: CodeHunk | undefined, isCertain: boolean, detail = '', index = edit?.freshAt ?? 0): Judged[] => {
    const message = `the instruction quotes ${quoted(text)}, but the result ${detail || 'does not have that text'}`;
    const line = Math.max(1, Math.min(index + 1, edit?.file.after.lines.length ?? 1));
    return edit ? [{ path: edit.file.path, line, message, isCertain: isCertain && !TEMPLATE.test(text) }] : [];
  };
  const [isPhrase, written] = [countWords(text) > 1 && /\s|\p{Lo}/u.test(text), findWritten(context)];
  const [nearest] = written.toSorted((a, b) => relativeDistance(a.text, text) - relativeDistance(b.text, text));
  const instead = (isCertain: boolean): Judged[] =>
    at(nearest?.edit, isCertain && nearest?.isPlain === true, `has ${quoted(nearest?.text ?? '')}`, nearest?.index);

  // A template gives the text if all its fixed pieces are in it.
  const pieces = written.filter(({ isPlain }) => !isPlain).flatMap((one) => one.text.split(TEMPLATE));
  if (pieces.length > 0 && pieces.every((piece) => text.includes(piece))) return [];
  // The other quote was taken out, and this one was not put in.
  const taken = replacements.find(({ fresh }) => fresh === undefined)?.edits[0];
  const other = quotes.length === 2 ? quotes.find((quote) => quote.text !== text) : undefined;
  const emptied =
    taken ??
    edits.find(
      ({ old, fresh }) => other && holdsWhole(joinLines(old), other.text) && !holdsWhole(joinLines(fresh), other.text),
    );
  if (emptied && other && !isCode) return nearest ? instead(true) : at(emptied, isBare(instruction));
  if (isCode) return [];
  if (nearest && relativeDistance(nearest.text, text) <= 0.25)
    return instead(isPhrase && !isTestFile(nearest.edit.file.path));
  if (other && isBare(instruction)) {
    const untouched = edits.find(({ file }) => !isTestFile(file.path) && holdsWhole(file.before.text, other.text));
    if (untouched) return at(untouched, true);
  }
  if (!isPhrase) return [];
  // Where only strings change, the task is their wording. A quote more like an old string cites that one.
  const masked = (edit: CodeHunk, side: 'old' | 'fresh'): string => joinLines(edit[side], 'masked').trim();
  const onlyRewords = edits.every((edit) => masked(edit, 'old') === masked(edit, 'fresh'));
  const removed = edits.flatMap(({ old }) => literalsIn(joinLines(old, 'code')));
  if (
    removed.some(
      (old) =>
        old.length < 500 && relativeDistance(old, text) < Math.min(0.5, relativeDistance(nearest?.text ?? '', text)),
    )
  )
    return [];
  if (nearest && countWords(nearest.text) > 1) return instead(onlyRewords && quotes.length === 1);
  return quotes.length === 1 ? at(edits[0], false) : [];
}
