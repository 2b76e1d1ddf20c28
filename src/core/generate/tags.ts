// Wraps files, parts and other texts in the tags that a prompt shows them in.
import { parseDocument } from '../reply/text';
import { splitLines, textAt, type LineRange } from '../text/lines';
import { type Extent } from '../view/extent';
import { enclosingLines, importsBeside } from '../view/surroundings';
import { shorten } from '../text/wording';

export interface Named {
  path: string;
  text: string;
}

export type File = Named & Extent;

const LONGEST_HEADER = 100;

/** Wraps text in a tag that neither it nor the attributes can close. */
export function tagged(name: string, text: string, attributes = ''): string {
  const body = text.replace(/^\ufeff/, '').replaceAll('\r\n', '\n');
  const closers = new Set((attributes + body).toLowerCase().match(/(?<=<\/\s{0,9})[\w-]+/g));
  let tag = name;
  for (let suffix = 1; closers.has(tag); suffix += 1) tag = `${name}-${suffix}`;
  return `<${tag}${attributes}>\n${body}${body === '' || body.endsWith('\n') ? '' : '\n'}</${tag}>`;
}

const attribute = (name: string, value: string): string => ` ${name}=${JSON.stringify(value)}`;
const READ_ONLY = attribute('read-only', 'true');

export const namedTag = (name: string, { path, text }: Named): string => tagged(name, text, attribute('path', path));

/** A tag for each part. The lines around it are an attribute, since a small model repeats whatever it sees as text. */
export function partTags({ path, text }: Named, ranges: readonly LineRange[], readOnly: boolean): string[] {
  const [whole, { lines }] = [splitLines(text), parseDocument(text)];
  return ranges.map((range) => {
    const headers = enclosingLines(lines, range).map((at) => shorten(lines[at]?.trim() ?? '', LONGEST_HEADER));
    const inside = headers.length > 0 ? attribute('inside', headers.slice(-2).join(' ')) : '';
    const attributes = attribute('path', path) + attribute('lines', range.join('-')) + inside;
    return tagged('file', textAt(whole, range), attributes + (readOnly ? READ_ONLY : ''));
  });
}

function importsTag(file: File): string[] {
  const ranges = importsBeside(file);
  const lines = splitLines(file.text);
  const text = ranges.map((range) => textAt(lines, range)).join('');
  return text === '' ? [] : [tagged('imports', text, attribute('of', file.path))];
}

export function fileTags(file: File): string[] {
  const { path, text, readOnly, ranges, readOnlyRanges = [] } = file;
  if (!ranges) return [tagged('file', text, attribute('path', path) + (readOnly ? READ_ONLY : ''))];
  return [...importsTag(file), ...partTags(file, readOnlyRanges, true), ...partTags(file, ranges, readOnly)];
}
