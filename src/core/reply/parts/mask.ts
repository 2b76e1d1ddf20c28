import { applyEdits } from '..';
import { NOT_FOUND } from '../apply/place';
import type { Edit, Numbered } from '../edit';
import type { Problem } from '../result';
import { parseDocument } from '../text';
import { mergeRanges, overlaps, type LineRange } from '../../text/lines';
import { asLines } from '../../text/wording';
import { OUTSIDE, type Parted, type Replacement, type Revision } from './rewrite';
import { importsBeside } from '../../view/surroundings';
import { withoutImports } from './trim';

// A noncharacter, which no reply quotes. Each hidden line becomes one, so that a diff's line numbers still hold.
const HIDDEN = '\uFDD0';

const covers = (ranges: readonly LineRange[], line: number): boolean =>
  ranges.some((range) => overlaps(range, [line, line]));

function withoutMask({ reason, nearest, ...problem }: Problem): Problem {
  const visible = nearest?.replace(new RegExp(`^.*${HIDDEN}.*\n?`, 'gm'), '');
  return {
    ...problem,
    reason: reason === NOT_FOUND ? `${reason}; ${OUTSIDE}` : reason,
    ...(visible && { nearest: visible }),
  };
}

/** What now stands between the hidden lines. */
function stretchesOf(result: readonly string[], lineCount: number): Replacement[] {
  const stretches: Replacement[] = [];
  let [first, lines] = [1, [] as string[]];
  for (const line of [...result, `${HIDDEN}${lineCount + 1}`]) {
    if (!line.startsWith(HIDDEN)) {
      lines.push(line);
      continue;
    }
    const hidden = Number(line.slice(1));
    if (hidden > first || lines.length > 0) stretches.push({ range: [first, hidden - 1], lines });
    [first, lines] = [hidden + 1, []];
  }
  return stretches;
}

function editVisible(file: Parted, visible: readonly LineRange[], edits: readonly Numbered<Edit>[]): Revision {
  const { path, lines, ranges } = file;
  const masked = lines.map((line, at) => (covers(visible, at + 1) ? line : `${HIDDEN}${at + 1}`));
  const result = applyEdits(edits, new Map([[path, asLines(masked)]]));
  const revision: Revision = { replacements: [], imports: [], problems: [] };
  if (result.kind === 'unusable') return { ...revision, problems: result.problems.map(withoutMask) };
  if (result.kind === 'unchanged') return revision;

  for (const stretch of stretchesOf(parseDocument(result.changes[0]?.text ?? '').lines, lines.length)) {
    const [first, last] = stretch.range;
    // An import may gain a name, but nothing that was only context may be lost.
    const words = new Set(stretch.lines.join(' ').match(/[\w$]+/g));
    const context = lines.slice(first - 1, last).filter((_, offset) => !covers(ranges, first + offset));
    const losesContext = context
      .join(' ')
      .match(/[\w$]+/g)
      ?.some((word) => !words.has(word));
    if (losesContext || (last < first && first <= lines.length)) revision.problems.push({ path, reason: OUTSIDE });
    const { lines: rest, imports } = withoutImports({ path, lines, range: stretch.range }, stretch.lines);
    revision.imports.push(...imports);
    revision.replacements.push({ range: stretch.range, lines: rest });
  }
  return revision;
}

/** Applies hunks, which can match only in the parts, or else in the imports that were shown beside them. */
export function editParts(file: Parted, edits: readonly Numbered<Edit>[]): Revision {
  const inParts = editVisible(file, file.ranges, edits);
  const imports = inParts.problems.length > 0 ? importsBeside(file.path, file.lines, file.ranges) : [];
  if (imports.length === 0) return inParts;
  const withImports = editVisible(file, mergeRanges([...file.ranges, ...imports]), edits);
  return withImports.problems.length > 0 ? inParts : withImports;
}
