// Operations: one-line orders, such as `*** Replace Text:`, which the parser returns as data and the tool carries out.
// To add one, extend `Operation`, give it a row in `READERS`, and carry it out after the reply's edits.
import { REFACTORING_READERS } from '../operations/parse';
import type { Refactoring } from '../refactor/refactoring';
import { refusal, type BadBlock } from './edit';
import type { Parser } from './read/cursor';
import { cleanPath } from './read/names';
import type { Shown } from './shown';
import { parseDocument, quoteLine } from './text';

export interface ReplaceText {
  kind: 'operation';
  name: 'Replace Text';
  path: string;
  old: string;
  fresh: string;
}

/** It may reach into files that were not shown, so it is carried out after the reply has been placed. */
export interface Refactor {
  kind: 'operation';
  name: 'Refactor';
  /** Empty where the reply names none. */
  path: string;
  refactoring: Refactoring;
}

export type Operation = ReplaceText | Refactor;

const STRING = String.raw`"(?:[^"\\\x00-\x08\x0a-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"`;
const REPLACE_TEXT = new RegExp(`^(.{1,1000}?) (${STRING}) ?(?:->|→|=>) ?(${STRING})$`);

function readReplaceText(argument: string, shown: Shown): Operation | BadBlock {
  const [, path, ...strings] = REPLACE_TEXT.exec(argument) ?? [];
  const [old, fresh] = strings.map((text) => String(JSON.parse(text.replaceAll('\t', '\\t'))));
  if (path === undefined || !old || fresh === undefined)
    return refusal('write *** Replace Text: path "old" -> "new", with both texts as JSON strings');
  return { kind: 'operation', name: 'Replace Text', path: cleanPath(path, shown), old, fresh };
}

const refactorReader =
  (read: (argument: string) => Refactoring | undefined, form: string) =>
  (argument: string): Operation | BadBlock => {
    const refactoring = read(argument);
    return refactoring
      ? { kind: 'operation', name: 'Refactor', path: refactoring.path ?? '', refactoring }
      : refusal(`write ${form}`);
  };

/** By the operation's name in lower case. */
const READERS = new Map<string, (argument: string, shown: Shown) => Operation | BadBlock>([
  ['replace text', readReplaceText],
  ...Array.from(REFACTORING_READERS, ([name, { read, form }]) => [name, refactorReader(read, form)] as const),
]);

/** An unknown operation is refused, since the rest of the reply may rely on it. */
export const parseOperation: Parser = ({ lines, at, shown }) => {
  const line = lines[at]?.trim().replace(/^`(.+)`$/, '$1') ?? '';
  const [, name, argument = ''] = /^\*\*\* ?(\w+ (?!File:)\w+): +([^*].*)$/i.exec(line) ?? [];
  if (name === undefined) return undefined;
  const block = READERS.get(name.toLowerCase())?.(argument, shown) ?? refusal(`there is no operation "${name}"`);
  return { blocks: [block], end: at + 1 };
};

/** The old text must occur once in `text`, which holds only what the model may edit. */
export function replaceText(text: string, operation: ReplaceText): string | BadBlock {
  const { usualEnding } = parseDocument(text);
  const [old = '', fresh = ''] = [operation.old, operation.fresh].map((own) => own.replace(/\r?\n/g, usualEnding));
  const at = text.indexOf(old);
  if (at < 0) return refusal(`the text ${quoteLine(old)} is not in the lines that may change; copy it exactly`);
  if (text.includes(old, at + 1))
    return refusal(`the text ${quoteLine(old)} occurs more than once; quote more of the text around it`);
  return text.slice(0, at) + fresh + text.slice(at + old.length);
}
