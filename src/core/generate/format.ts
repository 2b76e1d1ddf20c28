// Chooses the reply format to ask for, and the code fence.
import { shownText, textsAt } from '../view/extent';
import type { Settings } from '../settings';
import { folded, type Fold } from './folds';
import { findSwap } from './swap';
import type { File } from './tags';

/** `short` is what `auto` asks for: only the changed lines, as hunks with no numbers. */
export type Format = Exclude<Settings['format'], 'auto'> | 'short';

/** A file up to this size is shown whole. */
export const SMALL_FILE_CHARS = 3000;

/** The same for all the writable parts together. A part is mostly one function, and has no other lines to spare. */
export const SMALL_PARTS_CHARS = 6000;

/** After a failed edit, a text up to this size is asked for whole: slower, but it cannot miss. */
const REWRITABLE_CHARS = 12_000;

export const rewrites = (format: Format): boolean => format === 'whole' || format === 'lines';

/** Up to here a text costs hardly more to write whole than to edit. */
const TINY_CHARS = 300;

/** Up to here, writing a text whole costs a small model less than the repairs that its hunks need. */
const SHORT_CHARS = 1000;

/** A name as only code spells it: called, or qualified. */
const CODE_NAME = /[\w$]{2,}(?=\()|[a-z_$][\w$]+(?=\.[a-z_$][\w$])/gi;

const ADDS = /\b(?:add|document|implement|write|create|comments?|docstrings?)\b/i;

/**
 * A small model adds a definition, a comment or an import well only when it writes the text whole. An instruction asks
 * for an addition if it says so, or names code which the files lack. A wrong guess here only costs time.
 */
export function chooseFormat(
  setting: Settings['format'],
  files: readonly File[],
  instruction: string,
  folds: readonly Fold[] = [],
): Format {
  if (setting !== 'auto') return setting;
  const texts = files.flatMap(({ readOnly, text, ranges }) => (readOnly ? [] : textsAt(text, ranges)));
  const isNew = (name: string): boolean => !files.some(({ path, text }) => path.includes(name) || text.includes(name));
  const adds = ADDS.test(instruction) || instruction.match(CODE_NAME)?.some(isNew);
  const most = adds ? SMALL_FILE_CHARS : findSwap(instruction, files) ? TINY_CHARS : SHORT_CHARS;
  return folded(texts.join(''), folds).length <= most ? 'whole' : 'short';
}

export function formatAfterFailure(format: Format, failed: readonly File[]): Format {
  const small = failed.length > 0 && failed.every((file) => shownText(file).length <= REWRITABLE_CHARS);
  return small && !rewrites(format) ? 'whole' : format;
}

/** A fence that no line of these files can close. Markdown gets a long one even before it holds any. */
export function fenceFor(files: readonly File[]): string {
  let longest = 2;
  for (const file of files.filter(({ readOnly }) => !readOnly)) {
    if (/\.(md|mdx|markdown)$/i.test(file.path)) longest = Math.max(longest, 3);
    for (const [run] of shownText(file).matchAll(/`{3,}/g)) longest = Math.max(longest, run.length);
  }
  return '`'.repeat(longest + 1);
}
