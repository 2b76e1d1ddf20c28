// Hides the lines of a file that the model may not edit, so that no edit can match them, and brings them back afterwards.
import { contains, type LineRange } from '../text/lines';
import { parseDocument, printDocument } from './text';

// A hidden line becomes its own index, in hexadecimal digits that are Unicode noncharacters. Line numbers still hold.
const ZERO = 0xfdd0;
export const MASK = /[\uFDD0-\uFDDF]+/;

const encode = (index: number): string =>
  index.toString(16).replace(/./g, (digit) => String.fromCharCode(ZERO + parseInt(digit, 16)));
const decode = (mask: string): number => [...mask].reduce((sum, char) => sum * 16 + char.charCodeAt(0) - ZERO, 0);

export function maskText(text: string, visible: readonly LineRange[]): string {
  const document = parseDocument(text);
  const isVisible = (line: string, at: number): boolean =>
    !MASK.test(line) && visible.some((range) => contains(range, [at + 1, at + 1]));
  return printDocument({
    ...document,
    lines: document.lines.map((line, at) => (isVisible(line, at) ? line : encode(at))),
  });
}

export function unmaskText(masked: string, original: string): string {
  const { lines } = parseDocument(original);
  return masked.replace(new RegExp(MASK, 'g'), (mask) => lines[decode(mask)] ?? '');
}
