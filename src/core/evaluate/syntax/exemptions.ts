// The files and lines that are not held to the syntax that the file's name suggests.
import type { LineRange } from '../../text/lines';
import type { TextChange } from './change';

/** A new file here may be broken on purpose, or be a template. */
export const mayBeBroken = (path: string): boolean =>
  /(?:^|[/_.-])(?:fixtures?|testdata|templates?|invalid|broken|malformed|bad)(?:$|[/_.-])/i.test(path);

/** A parser notices an error up to a few lines from its cause. */
export const linesNear = ({ lines }: TextChange, [first, last]: LineRange): string =>
  lines.slice(Math.max(first - 3, 0), last + 2).join('\n');

/** `#if` may cut a statement anywhere, which no grammar follows. */
export const isAtConditionalDirective = (change: TextChange, range: LineRange): boolean =>
  /^\s*#(?:if(?:n?def)?|else|elif|endif)\b/m.test(linesNear(change, range));

const DIRECTIVE = /^\s*(?:- )?(?:\{\{|\{%|<%)|(?<!\$)\{\{(?:-|\s*(?:[.$]|(?:include|template|tpl|toYaml)\s))|:\s+<%/;

/** True for data that a template engine such as Helm, Jinja or ERB fills in before anything parses it. */
export function isTemplatedData(path: string, text: string): boolean {
  if (/(?:^|\/)templates\//.test(path) && text.includes('{{')) return true;
  // What is inside a quoted value or a comment is only text.
  return text.split('\n').some((line) => DIRECTIVE.test(line.replace(/"[^"]*"|'[^']*'|#.*/g, '""')));
}
