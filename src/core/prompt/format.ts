import type { Settings } from '../settings';

export type Format = Exclude<Settings['format'], 'auto'>;

export interface File {
  path: string;
  text: string;
  readOnly: boolean;
}

/** Up to here `auto` asks for whole files, which small models get right far more often than edits. */
const SMALL_FILE_CHARS = 3000;

/** After a failed edit, a file up to this size is asked for whole: slower, but it cannot miss. */
const REWRITABLE_CHARS = 12_000;

export function chooseFormat(setting: Settings['format'], files: readonly File[]): Format {
  if (setting !== 'auto') return setting;
  return files.some((file) => !file.readOnly && file.text.length > SMALL_FILE_CHARS) ? 'edit' : 'whole';
}

export function formatAfterFailure(format: Format, failed: readonly File[]): Format {
  const small = failed.length > 0 && failed.every((file) => file.text.length <= REWRITABLE_CHARS);
  return small && (format === 'edit' || format === 'diff') ? 'whole' : format;
}

/** A fence that no line of these files can close. Markdown gets a long one even before it holds any. */
export function fenceFor(files: readonly File[]): string {
  let longest = 2;
  for (const { path, text } of files.filter((file) => !file.readOnly)) {
    if (/\.(md|mdx|markdown)$/i.test(path)) longest = Math.max(longest, 3);
    for (const [run] of text.matchAll(/`{3,}/g)) longest = Math.max(longest, run.length);
  }
  return '`'.repeat(longest + 1);
}
