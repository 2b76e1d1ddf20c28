import { applyEdits } from '..';
import type { Edit, Numbered } from '../edit';
import type { Problem } from '../result';
import { isBlank, parseDocument, sameLines } from '../text';
import type { LineRange } from '../../text/lines';
import { asLines } from '../../text/wording';
import { quoted } from '../../evaluate/quote';
import { excerptOf } from '../../view/excerpt';
import type { Import } from './imports';
import { restoreIndent, splitOffOuter, withoutBlankEdges } from './indent';
import { splitAmongParts } from './split';
import { enclosingLines } from '../../view/surroundings';
import { linesOfPart, strayLine, withoutImports, withoutSurroundings, type Site } from './trim';

export type Whole = Numbered<Extract<Edit, { kind: 'whole' }>>;

/** New lines for a range. A range that ends before it starts is the gap above its first line. */
export interface Replacement {
  range: LineRange;
  lines: string[];
}

/** What a reply does to a file of which it saw parts. */
export interface Revision {
  replacements: Replacement[];
  imports: Import[];
  problems: Problem[];
}

export interface Parted {
  path: string;
  lines: readonly string[];
  ranges: readonly LineRange[];
  /** Parts that were shown only as context. */
  readOnlyRanges: readonly LineRange[];
}

export const OUTSIDE = 'only the part that was shown may change';

/** A model neither sees nor repeats the blank lines at a part's edges. */
function solidRange(lines: readonly string[], [first, last]: LineRange): LineRange {
  while (first < last && isBlank(lines[first - 1] ?? '')) first++;
  while (first < last && isBlank(lines[last - 1] ?? '')) last--;
  return [first, last];
}

/** Puts a new definition above the outermost one around the part, spaced as that one is. */
function aboveEnclosing({ lines, range }: Site, definition: string[]): Replacement {
  let at = enclosingLines(lines, range)[0] ?? 0;
  while (at > 0 && /^(?:@|#|\/[/*]| \*|--)/.test(lines[at - 1] ?? '')) at--;
  const gap = at > 1 && isBlank(lines[at - 1] ?? '') && isBlank(lines[at - 2] ?? '') ? ['', ''] : [''];
  return { range: [at + 1, at], lines: [...definition, ...gap] };
}

function rewritePart(site: Site, block: readonly string[], edit: Whole, instruction: string): Revision {
  const { path, range } = site;
  const part = linesOfPart(site);
  const { lines: trimmed, imports } = withoutSurroundings(site, block);
  // A block of imports alone adds those. An empty block deletes the part, for the collateral gate to judge.
  if (trimmed.length === 0) {
    const deletes = block.every(isBlank);
    return { replacements: deletes ? [{ range, lines: [] }] : [], imports, problems: [] };
  }
  const { inner, outer } = splitOffOuter(part, trimmed);
  const lines = restoreIndent(part, inner);
  const headers = enclosingLines(site.lines, range).map((at) => /^\s*(\w+ \w+)/.exec(site.lines[at] ?? '')?.[1]);
  const stray =
    [trimmed[0], ...outer.flat()].find(
      (line = '') =>
        !line.startsWith(' ') &&
        /^(?:class|impl|interface) /.test(line) &&
        headers.includes(/^\w+ \w+/.exec(line)?.[0]),
    ) ?? [trimmed, lines].map((version) => strayLine(site, version)).find(Boolean);
  if (stray !== undefined) {
    const reason = `the line ${JSON.stringify(stray.trim().slice(0, 80))} is outside the part; ${OUTSIDE}`;
    return { replacements: [], imports, problems: [{ path, block: edit.block, reason }] };
  }
  // To the guards against placeholders, fragments and leaks, a part is a small file.
  const result = applyEdits([{ ...edit, lines }], new Map([[path, asLines(part)]]), instruction);
  if (result.kind === 'unusable') {
    const excerpt = outer.length === 0 ? excerptOf(site, trimmed) : undefined;
    if (excerpt) {
      const whole = [...part.slice(0, excerpt[0] - range[0]), ...trimmed, ...part.slice(excerpt[1] - range[0] + 1)];
      const revision = rewritePart(site, whole, edit, instruction);
      return { ...revision, imports: [...imports, ...revision.imports] };
    }
    const advice = `write all ${part.length} lines of the part, starting with ${quoted(part[0] ?? '')}`;
    const problems = result.problems.map((problem) => ({
      ...problem,
      reason: problem.reason.replace(
        /of the file (\(.*?\)); send the whole.*/,
        `of the text $1; ${advice.replaceAll('$', '$$$$')}`,
      ),
    }));
    return { replacements: [], imports, problems };
  }
  const checked = result.kind === 'changes' ? parseDocument(result.changes[0]?.text ?? '').lines : part;
  const definitions = outer.map((definition) => aboveEnclosing(site, definition));
  return { replacements: [...definitions, { range, lines: checked }], imports, problems: [] };
}

/** Applies blocks that each give one or more parts in full. */
export function rewriteParts(file: Parted, edits: readonly Whole[], instruction: string): Revision {
  const { path, lines } = file;
  const sites = [...file.ranges, ...file.readOnlyRanges].map((range) => ({
    path,
    lines,
    range: solidRange(lines, range),
  }));
  const parts = sites.map(linesOfPart);
  const revision: Revision = { replacements: [], imports: [], problems: [] };
  const answered = new Map<number, string[]>();
  for (const edit of edits) {
    const refuse = (reason: string): number => revision.problems.push({ path, block: edit.block, reason });
    // A model may copy the part's line numbers from its tag.
    const isLabel = sites.some(({ range }) => edit.lines[0]?.trim() === range.join('-'));
    const block = withoutBlankEdges(edit.lines.slice(isLabel ? 1 : 0));
    const last = sites[file.ranges.length - 1];
    const head = last && withoutImports(last, block);
    if (head?.imports.length && head.lines.every(isBlank)) {
      revision.imports.push(...head.imports);
      continue;
    }
    const shares = splitAmongParts(block, parts);
    if (!shares)
      refuse('it is unclear which part the block replaces; give each changed part in full, in its own block');
    for (const [index, share] of shares ?? []) {
      const site = sites[index];
      if (!site) continue;
      const { replacements, imports, problems } = rewritePart(site, share, edit, instruction);
      revision.imports.push(...imports);
      revision.problems.push(...problems);
      const text = replacements.at(-1)?.lines;
      if (!text || sameLines(text, parts[index] ?? [])) {
        revision.replacements.push(...replacements.slice(0, -1));
        continue;
      }
      const earlier = answered.get(index);
      if (index >= file.ranges.length) refuse(`lines ${site.range.join('-')} are read-only`);
      else if (!earlier) revision.replacements.push(...replacements);
      else if (!sameLines(earlier, text)) refuse('an earlier block gives this part a different text; send it once');
      answered.set(index, text);
    }
  }
  return revision;
}
