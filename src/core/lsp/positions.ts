// Converts between LSP positions and offsets in a file's text, and applies a server's edits.
import { withoutBom } from '../reply/text';

/** Both count from 0, and `character` counts UTF-16 code units, as JavaScript does. */
export interface SourcePosition {
  line: number;
  character: number;
}

/** Offsets in the file's text as it is stored, with its BOM and its own line endings. */
export interface TextSpan {
  path: string;
  start: number;
  end: number;
}

export interface TextReplacement extends TextSpan {
  text: string;
}

export interface FileMove {
  from: string;
  to: string;
}

/** Replacements name files by their paths before any move. */
export interface RepositoryEdit {
  replacements: TextReplacement[];
  moves: FileMove[];
}

export interface PositionMap {
  offsetAt(position: SourcePosition): number;
  positionAt(offset: number): SourcePosition;
}

/** Servers disagree on whether a BOM is a character, so none is shown one. Positions refer to `withoutBom(text)`, and offsets to `text`. */
export function mapPositions(text: string, lineBreak = /\r\n?|\n/g): PositionMap {
  const breaks = [...text.matchAll(lineBreak)];
  const starts = [text.length - withoutBom(text).length, ...breaks.map((found) => found.index + found[0].length)];
  return {
    offsetAt: ({ line, character }) =>
      Math.min((starts[line] ?? text.length) + character, breaks[line]?.index ?? text.length),
    positionAt(offset) {
      const line = Math.max(
        0,
        starts.findLastIndex((start) => start <= offset),
      );
      return { line, character: Math.max(0, offset - (starts[line] ?? 0)) };
    },
  };
}

/** Insertions at one offset keep their order, as LSP requires. */
export const applyReplacements = (text: string, replacements: readonly TextReplacement[]): string =>
  replacements
    .toSorted((a, b) => a.start - b.start)
    .reduceRight((result, edit) => result.slice(0, edit.start) + edit.text + result.slice(edit.end), text);
