// Chooses the reply format to ask for, and the code fence.
import { shownText } from '../view/extent';
import type { Settings } from '../settings';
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

export function chooseFormat(setting: Settings['format'], files: readonly File[]): Format {
  if (setting !== 'auto') return setting;
  return files.some(({ readOnly, text }) => !readOnly && text.trim() !== '') ? 'short' : 'whole';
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
