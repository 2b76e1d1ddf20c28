// Folds long Python docstrings to their summaries. A slow model would spend most of its time reading and copying them.
import { findQuotes } from '../evaluate/instruction/quotes';
import { groupBy, indentOf, isBlank, parseDocument, wordsOf } from '../reply/text';
import type { Change } from '../task/files';
import { shownText, textsAt } from '../view/extent';
import type { File } from './tags';

export interface Fold {
  path: string;
  /** The docstring's lines, joined by LF. */
  text: string;
  /** The one-line docstring that stands for them. */
  line: string;
}

/** Instructions that may need the docstrings. One that is not in English may be about anything. */
const ABOUT_DOCS =
  /\b(?:doc|comment|typo|spell|grammar|word|reword|example|descri|explain|mention|note|say|help|translat|renam|annot|typ(?:es?|ing)\b)|[\u0080-\uffff]/i;

/** A string of several lines that is a statement of its own, directly below a header. */
const DOCSTRING = /(?<=:[ \t]*\n)[ \t]+r?("""|''')((?:(?!\1)[^])*)\1[ \t]*$/gm;

const withLf = (text: string): string => text.replaceAll('\r\n', '\n');

/** A small model drops markup as it copies, so a one-line docstring is known by its indentation and its words. */
const keyOf = (line: string): string | undefined =>
  /^\s+r?("""|''').*\1\s*$/.test(line) ? indentOf(line) + wordsOf(line).join(' ') : undefined;

function foldsIn(path: string, shown: string): Fold[] {
  return [...withLf(shown).matchAll(DOCSTRING)].flatMap(([text, quotes = '', content = '']) => {
    const { lines } = parseDocument(content.trim());
    const end = lines.findIndex((line) => isBlank(line) || /^\s*>>>/.test(line));
    if (end < 1) return [];
    const summary = lines.slice(0, end).map((line) => line.trim());
    return [{ path, text, line: `${indentOf(text)}${quotes}${summary.join(' ')}${quotes}` }];
  });
}

/** The writable docstrings that the instruction does not seem to need, and that their summaries identify. */
export function findFolds(files: readonly File[], instruction: string): Fold[] {
  if (ABOUT_DOCS.test(instruction)) return [];
  const folds = files
    .filter(({ path, readOnly }) => !readOnly && /\.pyi?$/.test(path))
    .flatMap(({ path, text, ranges }) => textsAt(text, ranges).flatMap((part) => foldsIn(path, part)));
  const quotes = findQuotes(instruction).filter(({ isCode }) => !isCode);
  const lines = [...files.flatMap((file) => shownText(file).split('\n')), ...folds.map(({ line }) => line)];
  const byKey = groupBy(lines, keyOf);
  return folds.filter(
    ({ text, line }) => !quotes.some((quote) => text.includes(quote.text)) && byKey.get(keyOf(line))?.length === 1,
  );
}

export const folded = (text: string, folds: readonly Fold[]): string =>
  folds.reduce((result, fold) => withLf(result).replaceAll(fold.text, () => fold.line), text);

/** Each copy of a folded line stands for its docstring. In a hunk, all the docstring's lines get the sign. */
export function unfolded(reply: string, folds: readonly Fold[]): string {
  if (folds.length === 0) return reply;
  const texts = new Map(folds.map(({ text, line }) => [keyOf(line), text]));
  return reply.replace(/^([ +-]?)(.+)$/gm, (line, sign: string, rest: string) => {
    return texts.get(keyOf(line)) ?? texts.get(keyOf(rest))?.replace(/^/gm, sign) ?? line;
  });
}

/** Whether the changes rewrite or remove a docstring of which the model saw only the summary. */
export const losesFold = (changes: readonly Change[], folds: readonly Fold[]): boolean =>
  folds.some(
    ({ path, text }) =>
      changes.some((change) => change.path === path) &&
      !changes.some(({ after }) => after && withLf(after.text).includes(text)),
  );
