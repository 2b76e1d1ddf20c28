// Finds the places that compilers, linters and stack traces print, and matches them to the repository's files.
import { baseName } from '../text/paths';
import { detached } from './log';
import type { PrintedDiagnostic } from './result';

const MOST_DIAGNOSTICS = 2000;
const LONGEST_LINE = 1000;

/** What follows a path: `:7:3`, `:[7,3]`, `:(7,3)-(8,1)`, `(7,3)`, `", line 7`, ` line 7` or ` on line 7`. */
const POSITION =
  /(?<=\w)(?::(\d+)(?::(\d+)(?:-\d+)?)?|:?[[(](\d+)(?:, ?(\d+))?(?:,\d+,\d+)?[\])](?:-\(\d+,\d+\))?|(?:",|:| on|,)? line (\d+)(?:, col(?:umn)? (\d+))?)/g;
/** ESLint and its like print a file's name once, and these rows beneath it. */
const ROW = /^\s+(\d+):(\d+)\s+(\S.*)/;
/** Rust and ruff print the message first, and the place on the next line. */
const ARROW = /^\s*(-->|┌─|╭─)/;
const FRAME = /^\s*(at |File "|from |❯ |#\d+ )|:\d+: in \S+$| \+0x[\da-f]+$/;
const BEFORE_PATH = /[\s"'`([<=:,]/;

export type ResolvePath = (textEndingInPath: string) => string | undefined;

/**
 * A path may hold spaces and brackets, so its start is found by trying the known files, the longest spelling first.
 * One that is printed from a subfolder, as Go and Java do, counts where only one file ends so.
 */
export function pathResolver(paths: Iterable<string>): ResolvePath {
  const namesakes = new Map<string, string[]>();
  for (const path of paths) {
    const list = namesakes.get(baseName(path));
    if (list) list.push(path);
    else namesakes.set(baseName(path), [path]);
  }
  return (given) => {
    const text = given.slice(-300).replaceAll('\\', '/');
    for (let start = 0; start < text.length; start += 1) {
      if (start > 0 && !BEFORE_PATH.test(text.charAt(start - 1))) continue;
      const spelling = text.slice(start).replace(/^(\.\.?\/)+/, '');
      const candidates = namesakes.get(baseName(spelling)) ?? [];
      if (candidates.includes(spelling)) return spelling;
      const [only, other] = candidates.filter((path) => path.endsWith(`/${spelling}`));
      if (only && !other) return only;
    }
    return undefined;
  };
}

const levelOf = (text: string): PrintedDiagnostic['kind'] =>
  /warn/i.test(/error|warn/i.exec(text)?.[0] ?? '') ? 'warning' : 'error';

export class DiagnosticReader {
  private readonly found = new Map<string, PrintedDiagnostic>();
  private previous = '';
  private heading: string | undefined;
  /** GHC prints the message on the lines after the place. */
  private awaitingMessage: PrintedDiagnostic | undefined;

  constructor(private readonly resolve: ResolvePath) {}

  add(whole: string): void {
    if (this.found.size >= MOST_DIAGNOSTICS) return;
    const text = whole.slice(0, LONGEST_LINE).trimEnd();
    if (this.awaitingMessage && /^\s+\S/.test(text)) this.awaitingMessage.message += ` ${detached(text.trim())}`;
    this.awaitingMessage = undefined;
    if (!this.readRow(text)) this.readPlace(text);
    this.previous = text;
  }

  diagnostics(): PrintedDiagnostic[] {
    return [...this.found.values()];
  }

  private readRow(text: string): boolean {
    const [, line, column, message] = ROW.exec(text) ?? [];
    if (!message) {
      if (!/^\s/.test(text)) this.heading = undefined;
      return false;
    }
    const path = (this.heading ??= this.resolve(this.previous));
    if (path) this.keep({ path, line: Number(line), column: Number(column), kind: levelOf(message), message });
    return true;
  }

  private readPlace(text: string): void {
    for (const match of text.matchAll(POSITION)) {
      const path = this.resolve(text.slice(0, match.index));
      if (!path) continue;
      const [line = 1, column] = match.slice(1).filter(Boolean).map(Number);
      const rest = text.slice(match.index + match[0].length).replace(/^[\s:,)'"-]+/, '');
      const isFrame = FRAME.test(text);
      const message = ARROW.test(text) ? this.previous : isFrame || !rest ? text : rest;
      const kind = isFrame ? 'frame' : levelOf(ARROW.test(text) ? message : text.replace(baseName(path), ''));
      const kept = this.keep({ path, line, column, kind, message });
      if (/^(error|warning):?( \[[^\]]*\])*$/.test(rest)) this.awaitingMessage = kept;
      return;
    }
  }

  private keep(diagnostic: PrintedDiagnostic): PrintedDiagnostic | undefined {
    const own = { ...diagnostic, message: diagnostic.message.trim().replace(/\s+/g, ' ') };
    const key = JSON.stringify(own);
    if (this.found.has(key)) return undefined;
    this.found.set(key, JSON.parse(key) as PrintedDiagnostic);
    return this.found.get(key);
  }
}
