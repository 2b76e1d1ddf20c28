// Indents a hunk's new lines by the same rule that turns its quoted old lines into the file's.
import { newSide, oldSide, type Hunk } from '../edit';
import { indentOf, isBlank, opensMultilineString } from '../text';

type Reindent = (indent: string) => string | undefined;

interface Pair {
  written: string;
  actual: string;
}

const widthOf = (indent: string, tabWidth: number): number =>
  indent.length + (indent.split('\t').length - 1) * (tabWidth - 1);

function smallestStep(indents: readonly string[]): number | undefined {
  const widths = [...new Set(indents.filter((indent) => !indent.includes('\t')).map((indent) => indent.length))];
  const steps = widths.sort((a, b) => a - b).map((width, at) => width - (widths[at - 1] ?? width));
  return steps.filter((step) => step > 1).sort((a, b) => a - b)[0];
}

/** Ways in which the block's indentation may differ from the file's, likeliest first; each fits the first pair. */
function theories({ written, actual }: Pair, writtenIndents: string[], actualIndents: string[]): Reindent[] {
  const fileHasTabs = actualIndents.some((indent) => indent.includes('\t'));
  const blockHasTabs = writtenIndents.some((indent) => indent.includes('\t'));
  const theory =
    (tabWidth: number, scale: number): Reindent =>
    (indent) => {
      const width = widthOf(actual, tabWidth) + (widthOf(indent, tabWidth) - widthOf(written, tabWidth)) * scale;
      if (width < 0 || !Number.isInteger(width)) return undefined;
      return fileHasTabs ? '\t'.repeat(Math.floor(width / tabWidth)) + ' '.repeat(width % tabWidth) : ' '.repeat(width);
    };
  const [tabs, spaces] = blockHasTabs ? [written, actual] : [actual, written];
  const ratio = spaces.length / tabs.length;
  const step = smallestStep(blockHasTabs ? actualIndents : writtenIndents);
  const tabWidths = [step ?? ratio, ratio, 4, 2, 8].filter((width) => Number.isInteger(width) && width > 1);
  const scales = fileHasTabs || blockHasTabs ? [1] : [1, 2, 0.5];
  return scales.flatMap((scale) => tabWidths.map((tabWidth) => theory(tabWidth, scale)));
}

/**
 * The hunk with its added lines indented as the file is, or undefined where no one rule turns the block's indentation
 * into the file's: in Python or YAML a guess would change the meaning.
 */
export function reindent(hunk: Hunk, matched: readonly string[]): Hunk | undefined {
  const pairs = oldSide(hunk).flatMap(({ text }, at): Pair[] =>
    isBlank(text) ? [] : [{ written: indentOf(text), actual: indentOf(matched[at] ?? '') }],
  );
  const [first] = pairs;
  if (!first || pairs.every(({ written, actual }) => written === actual)) return hunk;
  if (newSide(hunk).some(({ text }) => opensMultilineString(text))) return undefined;
  // The new lines may have the file's indentation already, or be meant to go deeper.
  const opening = indentOf(newSide(hunk).find(({ text }) => !isBlank(text))?.text ?? first.written);
  if (opening !== first.written && opening === first.actual) return undefined;

  const writtenIndents = hunk.lines.filter(({ text }) => !isBlank(text)).map(({ text }) => indentOf(text));
  const rule = theories(
    first,
    writtenIndents,
    pairs.map(({ actual }) => actual),
  ).find((theory) => pairs.every(({ written, actual }) => theory(written) === actual));
  if (!rule) return undefined;
  const lines = hunk.lines.map((line) => {
    if (line.sign !== '+' || isBlank(line.text)) return line;
    const written = indentOf(line.text);
    const indent = rule(written);
    return indent === undefined ? undefined : { ...line, text: indent + line.text.slice(written.length) };
  });
  return lines.every((line) => line !== undefined) ? { ...hunk, lines } : undefined;
}
