// Quotes text for a shell, a terminal or JSON, so that it stays text.
import { CONTROL } from './paths';

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };

const octal = (text: string): string =>
  Array.from(new TextEncoder().encode(text), (byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');

/** A path in git's C-style quotes. */
export const cQuote = (path: string): string =>
  `"${path.replace(/["\\]/g, '\\$&').replace(new RegExp(CONTROL, 'g'), octal)}"`;

/** Undoes git's C-style quotes; other text is returned as it is. */
export function cUnquote(text: string): string {
  if (!/^".*"$/.test(text)) return text;
  return text.slice(1, -1).replace(/((?:\\[0-3][0-7]{2})+)|\\(.)/g, (_, bytes: string | undefined, letter: string) => {
    if (!bytes) return ESCAPES[letter] ?? letter;
    const codes = bytes.split('\\').slice(1);
    return new TextDecoder().decode(Uint8Array.from(codes, (code) => parseInt(code, 8)));
  });
}

/** A path for one line of output: quoted only where it could not be read back otherwise. */
export const showPath = (path: string): string => (CONTROL.test(path) || path.startsWith('"') ? cQuote(path) : path);

/** A word for a hint, which the user may paste into a shell. */
export const shellWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** A path from the root, for a hint that works wherever the user stands. */
export const pathWord = (path: string): string => shellWord(`:/${path}`);

/** Spells out the control characters that a terminal would obey. */
export const harmless = (text: string): string =>
  text.replace(
    /[\x01-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)/g,
    (char) => `\\x${char.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );

/** JSON.stringify leaves DEL and the C1 controls raw. */
export const jsonLine = (value: unknown): string =>
  `${JSON.stringify(value).replace(/[\x7f-\x9f]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`)}\n`;

/** Splits a typed line into words, by the shell's quoting rules but with no expansion. */
export const splitWords = (line: string): string[] =>
  (line.match(/(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|\S)+/g) ?? []).map((word) =>
    word.replace(
      /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/g,
      (_, single?: string, double?: string, escaped?: string) =>
        single ?? escaped ?? (double ?? '').replace(/\\(["\\])/g, '$1'),
    ),
  );

/** Turns each `{}` of a shell command into its arguments, so that a path never becomes shell text. */
export const withPathArguments = (command: string): string =>
  command.replace(/\\.|'[^']*'|"(?:\\.|[^"\\])*"|\{\}/gs, (token) => {
    if (token === '{}' || token === "'{}'") return '"${@}"';
    return token.startsWith('"') ? token.replaceAll('{}', '${@}') : token;
  });
