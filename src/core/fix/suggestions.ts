// Applies the change that a linter or compiler prints below one of its errors, as ruff and rustc do.
import type { PrintedDiagnostic } from '../check/result';
import { splitLines, withLineEndingOf } from '../text/lines';

export interface Suggestion {
  /** The whole file afterwards. */
  text: string;
  /** The program itself says that it may change what the code does. */
  isUnsafe: boolean;
}

/** A line's number in the new text, its sign, and its text. */
const ROW = /^ *(\d*) ([-+|])(?: (.*))?$/;

/** Undefined where none is printed, or the lines that it quotes are not the file's. */
export function applySuggestion(output: string, error: PrintedDiagnostic, text: string): Suggestion | undefined {
  const place = `${error.path}:${error.line}:${error.column}`;
  const paragraph = output.split(/\r?\n\r?\n/).find((one) => one.split(/\s+/).includes(place)) ?? '';
  const printed = paragraph.split(/\r?\n/);
  const start = printed.findIndex((line) => line.startsWith('help: '));
  if (start < 0) return undefined;

  const bom = text.startsWith('\ufeff') ? '\ufeff' : '';
  const lines = splitLines(text.slice(bom.length));
  let [removed, next] = [[] as string[], 0];
  const holds = (at: number, wanted: readonly string[]): boolean =>
    wanted.every((line, offset) => (lines[at + offset] ?? '').trimEnd() === line.trimEnd());
  for (const row of printed.slice(start + 1)) {
    const [, number = '', sign, content = ''] = ROW.exec(row) ?? [];
    if (sign === '-') removed.push(content);
    else if (sign && number !== '') {
      const at = Number(number) - 1;
      if (!holds(at, sign === '|' ? [...removed, content] : removed)) return undefined;
      lines.splice(at, removed.length, ...(sign === '+' ? [withLineEndingOf(text, `${content}\n`)] : []));
      [removed, next] = [[], at + 1];
    }
  }
  if (!holds(next, removed)) return undefined;
  const result = bom + lines.toSpliced(next, removed.length).join('');
  return result === text ? undefined : { text: result, isUnsafe: /\bunsafe fix|display-only/.test(paragraph) };
}
