// Finds the places that compilers, linters and stack traces print, and matches them to the repository's files.
import { placesInLog, type LogPlace } from '../locate/log-places';
import { baseName } from '../text/paths';
import { detached } from './log';
import type { PrintedDiagnostic } from './result';

const MOST_DIAGNOSTICS = 2000;
const LONGEST_LINE = 1000;

/** Spares most lines of a long log the search for places. */
const MAY_HOLD_POSITION = /(?:[:([]|#L|lines? )\d/;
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
  /** The last line that was not indented, which in ESLint's output names the file of the next ones. */
  private heading = '';
  /** GHC prints the message on the lines after the place. */
  private awaitingMessage: PrintedDiagnostic | undefined;

  constructor(private readonly resolve: ResolvePath) {}

  add(whole: string): void {
    if (this.found.size >= MOST_DIAGNOSTICS) return;
    const text = whole.slice(0, LONGEST_LINE).trimEnd();
    if (this.awaitingMessage && /^\s+\S/.test(text)) this.awaitingMessage.message += ` ${detached(text.trim())}`;
    this.awaitingMessage = undefined;
    if (MAY_HOLD_POSITION.test(text)) this.readPlace(text);
    if (!/^\s/.test(text)) this.heading = text;
    this.previous = text;
  }

  diagnostics(): PrintedDiagnostic[] {
    return [...this.found.values()];
  }

  private resolvePlace({ path }: LogPlace, text: string): string | undefined {
    const line = [text, this.heading].map((own) => own.replaceAll('\\', '/')).find((own) => own.includes(path)) ?? path;
    return this.resolve(line.slice(0, line.indexOf(path) + path.length));
  }

  private readPlace(text: string): void {
    for (const place of placesInLog(`${/^\s+(line )?\d/.test(text) ? this.heading : ''}\n${text}`)) {
      const { line, column, row } = place;
      const path = row === 1 && line !== undefined && this.resolvePlace(place, text);
      if (!path) continue;
      const rest = place.rest.replace(/^[\s:,)'"-]+/, '');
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
