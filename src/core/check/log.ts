// Reads a command's output of any length in bounded memory. It keeps both ends, and the failures between them.
import { ANSI, MOST_REPEATS, shapeOf, TROUBLE } from './output';

const END_CHARS = 96 * 1024;
const MIDDLE_CHARS = 256 * 1024;
const LONGEST_LINE = 16 * 1024;
const LINES_BEFORE = 4;
const LINES_AFTER = 30;
const MOST_SHAPES = 20_000;

/** Cuts a stream into lines without colours. An overlong line comes in pieces, and only a whole line ends in a newline. */
export class LineSplitter {
  private partial = '';

  constructor(private readonly emit: (line: string) => void) {}

  push(text: string): void {
    const lines = (this.partial + text).split('\n');
    this.partial = lines.pop() ?? '';
    for (const line of lines) this.emitPieces(`${line}\n`);
    if (this.partial.length > LONGEST_LINE) this.end();
  }

  end(): void {
    this.emitPieces(this.partial);
    this.partial = '';
  }

  private emitPieces(line: string): void {
    const plain = line.includes('\x1b') ? line.replace(ANSI, '') : line;
    for (let at = 0; at < plain.length; at += LONGEST_LINE) this.emit(plain.slice(at, at + LONGEST_LINE));
  }
}

/** V8 keeps a whole chunk of output alive for the sake of one slice of it. */
export const detached = (text: string): string => structuredClone(text);

interface NumberedLine {
  at: number;
  text: string;
}

export class BoundedLog {
  private readonly kept: NumberedLine[] = [];
  private tail: NumberedLine[] = [];
  private readonly shapes = new Map<string, number>();
  private count = 0;
  private keptChars = 0;
  private tailChars = 0;
  private keepUntil = -1;

  add(text: string): void {
    const line = { at: this.count++, text };
    if (this.keptChars < END_CHARS) this.keepUntil = Math.max(this.keepUntil, line.at);
    if (TROUBLE.test(text) && this.isNews(text)) {
      this.tail.slice(-LINES_BEFORE).forEach((earlier) => this.keep(earlier));
      this.keepUntil = line.at + LINES_AFTER;
    }
    if (line.at <= this.keepUntil) this.keep(line);
    this.tail.push(line);
    this.tailChars += text.length;
    if (this.tailChars > 2 * END_CHARS) this.trimTail();
  }

  text(): string {
    const last = this.kept.at(-1)?.at ?? -1;
    const lines = [...this.kept, ...this.tail.filter(({ at }) => at > last)];
    return lines.map(({ at, text }, index) => (at > (lines[index - 1]?.at ?? -1) + 1 ? `[…]\n${text}` : text)).join('');
  }

  private isNews(text: string): boolean {
    if (this.shapes.size >= MOST_SHAPES) return false;
    const shape = shapeOf(text);
    const seen = this.shapes.get(shape) ?? 0;
    if (seen < MOST_REPEATS) this.shapes.set(detached(shape), seen + 1);
    return seen < MOST_REPEATS;
  }

  private keep({ at, text }: NumberedLine): void {
    if (at <= (this.kept.at(-1)?.at ?? -1) || this.keptChars > END_CHARS + MIDDLE_CHARS) return;
    this.kept.push({ at, text: this.keptChars < END_CHARS ? text : detached(text) });
    this.keptChars += text.length;
  }

  private trimTail(): void {
    let dropped = 0;
    while (this.tailChars > END_CHARS) this.tailChars -= this.tail[dropped++]?.text.length ?? 0;
    this.tail = this.tail.slice(dropped);
  }
}
